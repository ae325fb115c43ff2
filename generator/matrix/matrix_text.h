/* Text that a matrix's rows fill, as CMake's configure_file(@ONLY) would: @name@, #cmakedefine and
 * #cmakedefine01. Unlike there, a hole with no value is an error. */
#ifndef INSTGEN_MATRIX_MATRIX_TEXT_H
#define INSTGEN_MATRIX_MATRIX_TEXT_H

#include "matrix/matrix.h"

/* Values for the names that a row does not have. Empty when zeroed. */
typedef struct {
    Map names;
    Strings values;
} MatrixDefaults;

typedef struct MatrixText MatrixText;

/* Sets a default, or replaces it. */
void matrix_text_define(MatrixDefaults *defaults, const char *name, const char *value);
/* Reads a file as configure_file does: any bytes but NUL, and an LF at the end of every line. */
const Source *matrix_text_read(const char *path);
/* Finds the holes and directives of a text. */
const MatrixText *matrix_text_parse(const Matrix *matrix, const MatrixDefaults *defaults,
                                    const Source *source);
/* Appends the text for a row. */
void matrix_text_fill(const MatrixText *text, MatrixRow row, Buffer *out);
/* The start of the text, up to the first place where rows may differ. */
const char *matrix_text_prefix(const MatrixText *text);
/* The prefix and all that follows it, with the defaults filled in and the rows' holes left open. */
const char *matrix_text_shape(const MatrixText *text);

#endif
