/* Finds the CUDA toolkit, and asks the host compiler what it compiles for. */
#ifndef INSTGEN_PROBE_TOOLKIT_H
#define INSTGEN_PROBE_TOOLKIT_H

#include "spec/arch.h"

/* The folder whose include/ has the CUDA headers, or NULL. Tries `given`, or if that is NULL the
 * nvcc on PATH, CUDA_PATH, CUDA_HOME and /usr/local/cuda. It follows a folder of links into the
 * toolkit behind it, and starts no program. */
const char *toolkit_find(const char *given);
/* The name by which the toolkit offers the header at `path`, or NULL if it is not the toolkit's. */
const char *toolkit_header_name(const char *toolkit, const char *path);
/* The toolkit's version: 13000 for 13.0. */
int toolkit_version(const char *toolkit);
/* The toolkit's nvcc, or NULL. */
const char *toolkit_nvcc(const char *toolkit);
/* Reads a list as in CMAKE_CUDA_ARCHITECTURES; `native`, `all` and `all-major` ask the toolkit. */
Archs toolkit_architectures(const char *given_toolkit, const char *list);
/* The omp.h among a host compiler's own headers, or NULL. */
const char *toolkit_openmp_header(const char *compiler);
/* The clang flags that give a host compiler's target and standard headers. */
Strings toolkit_compiler_flags(const char *compiler, Strings clang_arguments);

#endif
