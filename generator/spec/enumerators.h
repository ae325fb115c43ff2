/* The caller's enum as the key of an axis. */
#ifndef INSTGEN_SPEC_ENUMERATORS_H
#define INSTGEN_SPEC_ENUMERATORS_H

#include "base/json.h"
#include "spec/spec.h"

/* Reads `enum` and `enumerators` of the axis `node`, whose values are in `form`. Each enumerator
 * joins Spec.facts. */
void enumerators_load(Spec *spec, Axis *axis, const Node *node, const Node *form);

#endif
