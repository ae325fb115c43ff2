/* The architectures that nvcc's own flags ask for: -gencode, -arch and -code. */
#ifndef INSTGEN_TOOLCHAIN_FLAG_ARCHITECTURES_H
#define INSTGEN_TOOLCHAIN_FLAG_ARCHITECTURES_H

#include "toolchain/arch.h"

typedef struct {
    Archs images; /* the code that is embedded */
    Archs passes; /* what the source is compiled as: 80 for arch=compute_80,code=sm_86 */
} FlagArchs;

/* Asks `nvcc`, if these arguments or its environment have such a flag. It and the host's `compiler`
 * may be NULL. */
FlagArchs flag_architectures_ask(const char *nvcc, Strings arguments, const char *compiler);

#endif
