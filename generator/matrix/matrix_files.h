/* A file for each row of a matrix: their names, their writing, and the removal of stale ones. */
#ifndef INSTGEN_MATRIX_MATRIX_FILES_H
#define INSTGEN_MATRIX_MATRIX_FILES_H

#include "matrix/matrix_text.h"

typedef struct {
    const char *matrix_path; /* as given */
    const char *input;       /* the file to fill */
    const char *format;      /* of the files' paths */
    const char *base;        /* where a relative format starts */
    bool keep_stale;         /* remove nothing, and keep no record */
} MatrixFilesOptions;

/* Writes the files that changed, or none if any row is at fault. Returns every row's path. */
Strings matrix_files_write(const Matrix *matrix, const MatrixDefaults *defaults,
                           const MatrixFilesOptions *options);

#endif
