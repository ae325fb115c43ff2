/* Asks the CUDA runtime about the GPUs. Its functions are declared under other names, so that a
 * table needs no toolkit header and clashes with none. */
#ifndef INSTGEN_RUNTIME_LOAD_DEVICE_H
#define INSTGEN_RUNTIME_LOAD_DEVICE_H

#include "runtime/common.h"

#ifndef _WIN32
#define INSTGEN_CUDA(name) __asm__(#name) __attribute__((visibility("default")))
#endif

INSTGEN_IMPORT(int, instgen_cuda_device_count, (int *count), cudaGetDeviceCount,
               visibility("default"));
INSTGEN_IMPORT(int, instgen_cuda_device, (int *device), cudaGetDevice, visibility("default"));
INSTGEN_IMPORT(int, instgen_cuda_attribute, (int *value, int attribute, int device),
               cudaDeviceGetAttribute, visibility("default"));

/* How many GPUs there are; 0 if there is no driver. */
INSTGEN_LOCAL int instgen_device_count(void) {
    int count = 0;
    return instgen_cuda_device_count(&count) == 0 ? count : 0;
}

INSTGEN_LOCAL int instgen_ask_capability(int device) {
    enum { MAJOR = 75, MINOR = 76 }; /* cudaDevAttrComputeCapabilityMajor and Minor */
    int major = 0, minor = 0;
    bool known = instgen_cuda_attribute(&major, MAJOR, device) == 0 &&
                 instgen_cuda_attribute(&minor, MINOR, device) == 0;
    return known ? major * 10 + minor : 0;
}

/* A GPU's compute capability, as 90 for 9.0; 0 if it is not known. */
INSTGEN_LOCAL int instgen_capability(int device) {
    static int known[64];
    if ((size_t)device >= sizeof known / sizeof *known)
        return instgen_ask_capability(device);
    int capability = INSTGEN_LOAD(int, &known[device], RELAXED);
    if (!capability) {
        capability = instgen_ask_capability(device);
        INSTGEN_STORE(&known[device], capability, RELAXED);
    }
    return capability;
}

/* That of this thread's current GPU. */
INSTGEN_LOCAL int instgen_current_capability(void) {
    int device = 0;
    return instgen_cuda_device(&device) == 0 ? instgen_capability(device) : 0;
}

#endif
