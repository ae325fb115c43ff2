/* What a rule's compiler flags can do to the meaning of the headers. */
#ifndef INSTGEN_TOOLCHAIN_FLAG_EFFECTS_H
#define INSTGEN_TOOLCHAIN_FLAG_EFFECTS_H

#include "base/arena.h"

#include <stdbool.h>

/* The flags without those that only steer warnings, debug information or the code generator. */
Strings flag_effects_on_headers(Strings flags);
/* Whether the flags may define or undefine a macro. */
bool flag_effects_reach_macro(Strings flags, const char *macro);

#endif
