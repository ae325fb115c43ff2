/* How the preprocessor can tell that a flag was given. */
#ifndef INSTGEN_TOOLCHAIN_FLAG_CONDITIONS_H
#define INSTGEN_TOOLCHAIN_FLAG_CONDITIONS_H

#include "toolchain/flags.h"

/* What holds in an #if of the predefined macros after a resolved flag; NULL if none shows it. */
const char *flag_conditions_after(Flag flag);

#endif
