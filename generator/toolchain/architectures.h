/* The list of --arch, whose keywords only the toolkit can spell out. */
#ifndef INSTGEN_TOOLCHAIN_ARCHITECTURES_H
#define INSTGEN_TOOLCHAIN_ARCHITECTURES_H

#include "toolchain/arch.h"

/* Reads a list as in CMAKE_CUDA_ARCHITECTURES; `native`, `all` and `all-major` ask the toolkit. */
Archs architectures_read(const char *given_toolkit, const char *list);

#endif
