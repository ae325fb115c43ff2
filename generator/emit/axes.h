/* A spec's axes as the run-time lookup sees them. */
#ifndef INSTGEN_EMIT_AXES_H
#define INSTGEN_EMIT_AXES_H

#include "base/template.h"
#include "runtime/table/match.h"
#include "spec/spec.h"

/* One descriptor for each axis. */
const instgen_axis *axes_describe(const Spec *spec);
/* The type of a variable's field in a key. An axis's field is that of Axis.self. */
const char *axes_field_type(const Variable *variable);
/* An integer as C spells it. */
const char *axes_literal(int64_t value);
/* Sets the lists `axes` and `variables`, for header.h and table.c. */
void axes_fill_scope(const Spec *spec, Scope *scope);

#endif
