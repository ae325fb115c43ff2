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
    const char
        *instance;       /* with holes; NULL for `input`, or a text that only lists the variables */
    const Source *input; /* a file with the text, or NULL */
    const char *file;    /* its path from the spec */
    const char *copy; /* the name of a file beside the spec, for a changed text; NULL to put it in
                         the spec */
} MatrixSpecOptions;

typedef struct {
    Buffer spec;
    const char *copy; /* what the file MatrixSpecOptions.copy must hold; NULL if it is not needed */
    Buffer whole;     /* the same spec, but with that text inside it */
} MatrixDraft;

/* Drafts the spec. */
MatrixDraft matrix_spec_write(const Matrix *matrix, const MatrixSpecOptions *options);

#endif
