/* The matrix reader, the filling of texts, and the conversion to a spec. A text to fill may follow
 * the matrix, after a form feed. */
#include "harness.h"

#include "base/source.h"
#include "base/text.h"
#include "matrix/matrix_spec.h"
#include "matrix/matrix_text.h"

#include <string.h>

/* Keeps each input quick. */
#define MOST_ROWS 512

static void parse_row(void *json) {
    node_expect(node_parse(source_start("row", json).source), NODE_OBJECT);
}

static void parse_spec(void *text) {
    spec_parse(source_start("spec", text).source);
}

static void read_matrix(const Source *source) {
    size_t length = strcspn(source->text, "\f");
    const Matrix *matrix = matrix_parse(source_decode("matrix", source->text, length));
    MatrixDefaults defaults = {0};
    matrix_text_define(&defaults, "outer", "1");
    const MatrixText *text =
        matrix_text_parse(matrix, &defaults, source_start("text", source->text + length).source);
    fuzz_require(text_starts_with(matrix_text_shape(text), matrix_text_prefix(text)),
                 "the shape starts with the prefix");
    MatrixRow row = matrix_new_row(matrix);
    for (uint32_t number = 0; number < matrix->root.rows && number < MOST_ROWS; number++) {
        Buffer json = {0}, filled = {0};
        matrix_get_row(matrix, number, row);
        matrix_add_row_json(matrix, row, &json);
        fuzz_require(!diag_catch(parse_row, json.text), "a row prints as a JSON object");
        matrix_text_fill(text, row, &filled);
        const char *prefix = matrix_text_prefix(text);
        fuzz_require(strncmp(buffer_text(&filled), prefix, strlen(prefix)) == 0,
                     "every row's text starts with the prefix");
    }
    if (matrix->root.rows > MOST_ROWS)
        return;
    Buffer spec =
        matrix_spec_write(matrix, &(MatrixSpecOptions){.name = "x", .kind = KIND_TEXT}).spec;
    const char *error = diag_catch(parse_spec, spec.text);
    /* The axes a and a_b can both have a constant x_a_b_c; the message says so. */
    fuzz_require(!error || strstr(error, "collide"), error);
    const Source *input = source_start("text", source->text + length).source;
    matrix_spec_write(matrix, &(MatrixSpecOptions){.name = "x", .kind = KIND_TEXT, .input = input});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_text(data, size, read_matrix);
}
