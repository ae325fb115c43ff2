/* A spec's axes as the run-time lookup sees them. */
#ifndef INSTGEN_EMIT_AXES_H
#define INSTGEN_EMIT_AXES_H

#include "base/template.h"
#include "runtime/match.h"
#include "spec/spec.h"

/* One descriptor for each axis. */
const instgen_axis *axes_describe(const Spec *spec);
/* Sets the lists `axes` and `variables`, for header.h and table.c. */
void axes_fill_scope(const Spec *spec, Scope *scope);

#endif
