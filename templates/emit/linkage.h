#ifndef INSTGEN_VISIBILITY_hidden
#ifdef _WIN32
#define INSTGEN_VISIBILITY_hidden
#define INSTGEN_VISIBILITY_default __declspec(dllexport)
#else
#define INSTGEN_VISIBILITY_hidden __attribute__((__visibility__("hidden")))
#define INSTGEN_VISIBILITY_default __attribute__((__visibility__("default")))
#endif
#endif
