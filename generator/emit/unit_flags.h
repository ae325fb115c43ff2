/* The flags that a unit must be compiled with, and how it notices that it was not. */
#ifndef INSTGEN_EMIT_UNIT_FLAGS_H
#define INSTGEN_EMIT_UNIT_FLAGS_H

#include "emit/output.h"

/* The rules' flags. If the preprocessor could not tell whether they were given, a macro that stands
 * for them follows. */
Strings unit_flags_of(const Context *context);
/* The inverse: a unit's flags without that macro. */
Strings unit_flags_of_rules(Strings flags);
/* Sets what unit_head.hpp says and checks of the unit's command. */
void unit_flags_fill_scope(const Output *output, const Context *context, Scope *scope);

#endif
