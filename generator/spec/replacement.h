/* What a `use` rule puts in the place of a row's value. */
#ifndef INSTGEN_SPEC_REPLACEMENT_H
#define INSTGEN_SPEC_REPLACEMENT_H

#include "base/json.h"
#include "spec/expr.h"

/* Reads one member of `use`: a value, an expression, or a map from values to values. `*words` gets
 * it for a message. */
Replacement replacement_read(Spec *spec, const Node *member, const char **words);
/* The index of the value that a row gets. An expression that gives no value of the axis is fatal.
 */
uint32_t replacement_apply(const Replacement *replacement, const Environment *environment);

#endif
