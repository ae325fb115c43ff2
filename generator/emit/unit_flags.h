/* The flags that a unit must be compiled with, and how it notices that it was not. */
#ifndef INSTGEN_EMIT_UNIT_FLAGS_H
#define INSTGEN_EMIT_UNIT_FLAGS_H

#include "emit/output.h"

/* The rules' flags. Unless they only set macros to numbers, a macro that stands for them follows. A
 * unit does without it where each of the flags shows in the unit's own macros. */
Strings unit_flags_of(const Context *context);
/* The inverse: a unit's flags without that macro. */
Strings unit_flags_of_rules(Strings flags);
/* Sets what unit_head.hpp says and checks of the unit's command. */
void unit_flags_fill_scope(const Output *output, const Context *context, Scope *scope);

#endif
