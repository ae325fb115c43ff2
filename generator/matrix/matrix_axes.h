/* A factored matrix, written as a spec's `axes` and `rules`. */
#ifndef INSTGEN_MATRIX_MATRIX_AXES_H
#define INSTGEN_MATRIX_MATRIX_AXES_H

#include "base/template.h"
#include "matrix/matrix_factor.h"

/* Sets the lists `axes` and `rules` of converted_spec.json. An axis is marked unused unless
 * `patterns` has a hole for one of its variables; with several values, that is a warning. */
void matrix_axes_describe(const Factoring *factoring, const char *patterns, Scope *scope);

#endif
