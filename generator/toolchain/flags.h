/* Compiler flags, read as the compiler reads them, so that libclang and NVRTC see the same. */
#ifndef INSTGEN_TOOLCHAIN_FLAGS_H
#define INSTGEN_TOOLCHAIN_FLAGS_H

#include "base/arena.h"

#include <stdbool.h>

/* The preprocessor's flags, for text_is_among. Flag.name has no other spelling of them. */
#define FLAGS_OF_PREPROCESSOR " D U I isystem include "
/* nvcc's flags that take a value and leave device code as it is, likewise. */
#define FLAGS_BESIDE_DEVICE_CODE                                                                   \
    " Xcompiler compiler-options Xfatbin fatbin-options Xcudafe Xlinker Werror t threads "         \
    "compress-mode default-stream optimize "

typedef struct {
    const char *word;  /* the argument that it starts with */
    const char *name;  /* without dashes */
    const char *value; /* or NULL */
} Flag;

typedef LIST(Flag) Flags;

/* Appends the flags in the arguments of GCC or Clang. */
void flags_read_host(Flags *flags, Strings words);
/* Of those, only the preprocessor's. */
void flags_read_preprocessors(Flags *flags, Strings host_words);
/* Appends those in nvcc's: a flag for each item of a list, and the preprocessor's flags from inside
 * -Xcompiler, which reach device code too. */
void flags_read_nvcc(Flags *flags, Strings words);

#endif
