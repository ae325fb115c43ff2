/* Included by the parts that have no Windows port, before the headers that Windows lacks. */
#ifndef INSTGEN_RUNTIME_LOAD_LINUX_H
#define INSTGEN_RUNTIME_LOAD_LINUX_H

#ifdef _WIN32
#error instgen: device mode, deferred kernels, linked axes and run-time compilation work on Linux only.
#endif

#endif
