/* Reads a spec's `axes`. */
#ifndef INSTGEN_SPEC_AXES_H
#define INSTGEN_SPEC_AXES_H

#include "base/json.h"
#include "spec/spec.h"

/* Adds the axes of a list, and their variables, to the spec. */
void axes_load(Spec *spec, const Node *list);

#endif
