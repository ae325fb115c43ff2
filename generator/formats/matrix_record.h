/* The files that one `instgen matrix` wrote. They carry no mark, so only this says which are stale.
 */
#ifndef INSTGEN_FORMATS_MATRIX_RECORD_H
#define INSTGEN_FORMATS_MATRIX_RECORD_H

#include "base/buffer.h"
#include "base/diag.h"

typedef struct {
    const char *path; /* inside the record's folder */
    const char *hash; /* of its content, from hash_hex */
} RecordedFile;

typedef LIST(RecordedFile) MatrixRecord;

/* Whether a path leads from a folder to a file inside it: relative, with no ".." in it. */
bool matrix_record_allows(const char *path);
/* Reads a record. Damage is fatal. */
MatrixRecord matrix_record_parse(const Source *source);
/* Appends the file's text. */
void matrix_record_write(MatrixRecord record, Buffer *out);

#endif
