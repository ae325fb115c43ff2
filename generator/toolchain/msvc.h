/* Compilers that take MSVC's flags. */
#ifndef INSTGEN_TOOLCHAIN_MSVC_H
#define INSTGEN_TOOLCHAIN_MSVC_H

#include "base/buffer.h"

#include <stdbool.h>

/* Whether a compiler is cl or clang-cl. */
bool msvc_is_compiler(const char *path);
/* The flags of such a command that give macros, headers or the standard, as GCC spells them. */
Strings msvc_flags_for_gcc(Strings words);

#endif
