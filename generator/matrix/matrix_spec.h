/* Writes a spec that has the same rows as a matrix. */
#ifndef INSTGEN_MATRIX_MATRIX_SPEC_H
#define INSTGEN_MATRIX_MATRIX_SPEC_H

#include "matrix/matrix.h"
#include "spec/spec.h"

/* What a spec has and a matrix has not. */
typedef struct {
    const char *name;
    const char *language; /* or NULL */
    Strings includes;
    Kind kind;
    const char *instance; /* with holes; NULL for a text that only lists the variables */
    const char *file;     /* the path, from the spec, of the file that holds `instance`; or NULL */
} MatrixSpecOptions;

/* The spec's text. */
Buffer matrix_spec_write(const Matrix *matrix, const MatrixSpecOptions *options);

#endif
