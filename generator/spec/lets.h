/* Variables that follow from others: the members of `let`. */
#ifndef INSTGEN_SPEC_LETS_H
#define INSTGEN_SPEC_LETS_H

#include "base/json.h"
#include "spec/expr.h"

/* Adds them to a spec that has its axes. Those that need no fact get their values. */
void lets_load(Spec *spec, const Node *members);
/* Gives those that need a fact a cell for each value of more axes, along which facts may differ. */
void lets_widen(const Spec *spec, uint32_t axes);
/* Gives each its value on a valid row. If one has none, that is fatal. */
void lets_settle(const Environment *environment);

#endif
