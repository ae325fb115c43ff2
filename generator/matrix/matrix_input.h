/* What a file that was written to stand alone needs, if many rows of it are to share a unit. */
#ifndef INSTGEN_MATRIX_MATRIX_INPUT_H
#define INSTGEN_MATRIX_MATRIX_INPUT_H

#include "matrix/matrix_factor.h"

typedef struct {
    const char *text; /* with `suffix` after each name that only the file sees */
    bool has_suffix;  /* whether there is such a name */
    const char
        *clash; /* why the rows cannot share a unit even so, and `text` has no suffix; or NULL */
    Strings includes; /* the headers that it starts with */
    Map aliased;      /* the variables that it takes for types which those headers declare */
} MatrixInput;

/* Reads the file. A clash is a warning. */
MatrixInput matrix_input_read(const Factoring *factoring, const Source *source, const char *suffix);

#endif
