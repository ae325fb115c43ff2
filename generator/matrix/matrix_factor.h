/* Finds axes whose product holds a matrix's rows, and what to take out of it to leave just those.
 */
#ifndef INSTGEN_MATRIX_MATRIX_FACTOR_H
#define INSTGEN_MATRIX_MATRIX_FACTOR_H

#include "matrix/matrix.h"
#include "spec/spec.h"

/* Variables that go together, and the cases that they have. */
typedef struct {
    LIST(uint32_t) names; /* in Matrix.names */
    const char *group;    /* the key under which the matrix sets them, or NULL */
    uint32_t count;       /* of cases, in the order that the rows first have them */
    uint32_t *cases;      /* per row of the matrix */
} Factor;

/* A block of the factors' product that the matrix lacks, which becomes a rule. A combination is in
 * it if `admits` has its case of every factor. */
typedef struct {
    bool *admits[MAX_AXES]; /* per factor and case; NULL for all of a factor's cases */
} Gap;

typedef struct {
    const Matrix *matrix;
    LIST(Factor) factors; /* at most MAX_AXES, with a product of at most MAX_ROWS */
    LIST(Gap) gaps;
    uint32_t distinct; /* rows */
} Factoring;

/* Factors a matrix that has rows. A variable that a row lacks counts as the empty string. */
const Factoring *matrix_factor(const Matrix *matrix);
/* A value's text in C++: true and false in place of CMake's ON and OFF. `value` may be NULL. */
const char *matrix_factor_spelling(const MatrixTerm *value);

#endif
