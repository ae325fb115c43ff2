/* The list of --arch, whose keywords only the toolkit can spell out. */
#ifndef INSTGEN_TOOLCHAIN_ARCHITECTURES_H
#define INSTGEN_TOOLCHAIN_ARCHITECTURES_H

#include "toolchain/arch.h"

/* In a compile command, the architectures after this flag replace those before it. */
#define ARCHITECTURES_MARK "-DINSTGEN_NARROW"

/* A list as in CMAKE_CUDA_ARCHITECTURES, CMAKE_HIP_ARCHITECTURES or TORCH_CUDA_ARCH_LIST. */
typedef struct {
    Archs named;
    Strings keywords; /* `native`, `all` and `all-major` */
} ArchRequest;

/* Reads a list, and starts no program. An item that is no architecture or keyword is fatal. */
ArchRequest architectures_parse(const char *list);
/* Stops at an item that is not AMD's for HIP, or not NVIDIA's for CUDA. */
void architectures_check_vendor(ArchRequest request, bool is_hip);
/* The named architectures, and those that the toolkit gives for the keywords. */
Archs architectures_resolve(ArchRequest request, const char *given_toolkit);
/* An nvcc command without the architectures before ARCHITECTURES_MARK, if it has that flag. */
Strings architectures_narrow(Strings command);

#endif
