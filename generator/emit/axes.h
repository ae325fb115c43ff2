/* A spec's axes as the run-time lookup sees them. */
#ifndef INSTGEN_EMIT_AXES_H
#define INSTGEN_EMIT_AXES_H

#include "runtime/table/match.h"
#include "spec/spec.h"

/* One descriptor for each axis. The first one's `fields` are followed by those of the others. */
const instgen_axis *axes_describe(const Spec *spec);
/* The enumerator that a number stands for, on an axis that has it. */
const Enumerator *axes_enumerator(const Axis *axis, int64_t number);

#endif
