/* A factored matrix, written as a spec's `axes` and `rules`. */
#ifndef INSTGEN_MATRIX_MATRIX_AXES_H
#define INSTGEN_MATRIX_MATRIX_AXES_H

#include "base/template.h"
#include "matrix/matrix_factor.h"

/* What the axes are for. */
typedef struct {
    const char *patterns; /* all text with holes */
    const Map *aliased; /* the variables that a file takes for types; NULL for a template's name */
    bool has_headers;   /* the spec includes some */
} MatrixUse;

/* Sets the lists `axes` and `rules` of converted_spec.json, without the variables that fill no
 * hole. To lose several values so is a warning. Returns holes that give each row a word of its own.
 */
const char *matrix_axes_describe(const Factoring *factoring, const MatrixUse *use, Scope *scope);

#endif
