/* cuVS's matrices. A scalar is one row, named by the nearest key above it; a list gives the rows of
 * its elements in turn; an object gives the product of its members, in the byte order of their
 * keys, the first slowest. Of two values for one name, the later wins. */
#ifndef INSTGEN_MATRIX_MATRIX_H
#define INSTGEN_MATRIX_MATRIX_H

#include "base/buffer.h"
#include "base/json.h"
#include "base/map.h"

/* A JSON value of the matrix, and the rows that it gives. */
typedef struct MatrixTerm {
    const Node *node;
    const Node *member;       /* the nearest member of an object, at or above it; or NULL */
    uint32_t rows;            /* how many; more than MAX_ROWS counts as one more */
    uint32_t first;           /* in a list: the rows of the elements before it */
    uint32_t name;            /* a scalar's, in Matrix.names */
    const char *text;         /* a scalar, as CMake's string(JSON) gives it */
    struct MatrixTerm *parts; /* node->count of them, in the order that rows take */
} MatrixTerm;

typedef struct {
    MatrixTerm root;
    Map names;      /* of the variables, in the order that the terms first set them */
    size_t *sorted; /* their numbers, in the byte order of the names */
} Matrix;

/* A scalar for each of Matrix.names; NULL where the row has none. */
typedef const MatrixTerm **MatrixRow;

/* Reads a matrix. It has root.rows rows. */
const Matrix *matrix_parse(const Source *source);
/* Reads a matrix file; "-" is standard input. */
const Matrix *matrix_load(const char *path);
/* Room for one row. */
MatrixRow matrix_new_row(const Matrix *matrix);
/* Fills `row` with the row of this number. */
void matrix_get_row(const Matrix *matrix, uint32_t number, MatrixRow row);
/* Appends a row as a JSON object on one line. */
void matrix_add_row_json(const Matrix *matrix, MatrixRow row, Buffer *out);

#endif
