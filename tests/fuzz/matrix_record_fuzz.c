/* The reader and writer of the record of a matrix's files. */
#include "harness.h"

#include "formats/matrix_record.h"

static void rewrite(const Source *source, Buffer *out) {
    matrix_record_write(matrix_record_parse(source), out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_format(data, size, rewrite);
}
