#include "matrix/matrix.h"

#include "base/source.h"
#include "base/text.h"
#include "spec/spec.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Matrix *matrix;
    Map warned; /* keys */
} Reader;

static const char *cmake_text(const Node *scalar) {
    switch (scalar->kind) {
    case NODE_STRING:
        return scalar->string;
    case NODE_BOOLEAN:
        return scalar->integer ? "ON" : "OFF";
    case NODE_INTEGER:
        return arena_format("%" PRId64, scalar->integer);
    case NODE_REAL: {
        const char *digits = arena_format("%.17g", scalar->real);
        return strpbrk(digits, ".e") ? digits : arena_format("%s.0", digits);
    }
    default:
        return "";
    }
}

/* Whether a scalar lies at `node`, or below it with only lists in between. */
static bool holds_scalar(const Node *node) {
    for (size_t i = 0; node->kind == NODE_ARRAY && i < node->count; i++)
        if (holds_scalar(&node->items[i]))
            return true;
    return node->kind != NODE_ARRAY && node->kind != NODE_OBJECT;
}

/* By convention, the keys that only group others are those with a leading underscore. */
static void check_key(Reader *reader, const MatrixTerm *term) {
    const Node *member = term->node;
    bool is_variable = holds_scalar(member);
    if (is_variable != (member->key[0] == '_') || !map_add(&reader->warned, member->key))
        return;
    if (is_variable)
        diag_warn(member->key_at, "'%s' is a variable of the rows, but its '_' marks a group",
                  member->key);
    else if (!term->rows)
        diag_warn(member->key_at, "'%s' has no values, so its object gives no rows", member->key);
    else
        diag_warn(member->key_at, "'%s' only groups other keys; call it '_%s' to say so",
                  member->key, member->key);
}

static void read_term(Reader *reader, MatrixTerm *term, const Node *node, const Node *member) {
    *term = (MatrixTerm){.node = node, .member = member, .rows = node->kind != NODE_ARRAY};
    if (node->kind != NODE_ARRAY && node->kind != NODE_OBJECT) {
        if (!member)
            diag_fatal(node->at, "this value has no key above it to name it");
        term->name = (uint32_t)map_intern(&reader->matrix->names, member->key);
        term->text = cmake_text(node);
        return;
    }
    const Node **items = node_ordered(node);
    term->parts = NEW(MatrixTerm, node->count);
    for (size_t i = 0; i < node->count; i++) {
        MatrixTerm *part = &term->parts[i];
        uint64_t rows = term->rows;
        read_term(reader, part, items[i], node->kind == NODE_OBJECT ? items[i] : member);
        if (node->kind == NODE_OBJECT) {
            check_key(reader, part);
            rows *= part->rows;
        } else {
            part->first = term->rows;
            rows += part->rows;
        }
        term->rows = rows > MAX_ROWS ? MAX_ROWS + 1 : (uint32_t)rows;
    }
}

const Matrix *matrix_parse(const Source *source) {
    Matrix *matrix = NEW(Matrix, 1);
    read_term(&(Reader){.matrix = matrix}, &matrix->root, node_parse(source), NULL);
    if (matrix->root.rows > MAX_ROWS)
        diag_fatal(matrix->root.node->at, "this matrix has more rows than the limit of %s (2^24)",
                   text_count(MAX_ROWS));
    Strings names = {0};
    text_append(&names, matrix->names.keys);
    text_sort(names);
    matrix->sorted = NEW(size_t, names.count);
    for (size_t i = 0; i < names.count; i++)
        matrix->sorted[i] = map_find(&matrix->names, names.items[i]);
    return matrix;
}

const Matrix *matrix_load(const char *path) {
    return matrix_parse(
        source_read(text_equal(path, "-") ? "/dev/stdin" : path, MAX_SPEC_BYTES, NOWHERE));
}

MatrixRow matrix_new_row(const Matrix *matrix) {
    return NEW(const MatrixTerm *, matrix->names.keys.count);
}

/* The element of a list that gives the row of this number. */
static const MatrixTerm *element_of(const MatrixTerm *list, uint32_t number) {
    size_t low = 0, high = list->node->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(list->parts[middle].first <= number ? &low : &high) = middle;
    }
    return &list->parts[low];
}

static void assign(const MatrixTerm *term, uint32_t number, MatrixRow row) {
    if (term->text) {
        row[term->name] = term;
    } else if (term->node->kind == NODE_ARRAY) {
        const MatrixTerm *element = element_of(term, number);
        assign(element, number - element->first, row);
    } else {
        uint32_t stride = term->rows;
        for (const MatrixTerm *part = term->parts; part < term->parts + term->node->count; part++) {
            stride /= part->rows;
            assign(part, number / stride % part->rows, row);
        }
    }
}

void matrix_get_row(const Matrix *matrix, uint32_t number, MatrixRow row) {
    memset((void *)row, 0, matrix->names.keys.count * sizeof *row);
    assign(&matrix->root, number, row);
}

void matrix_add_row_json(const Matrix *matrix, MatrixRow row, Buffer *out) {
    const char *separator = "";
    buffer_add_char(out, '{');
    for (size_t i = 0; i < matrix->names.keys.count; i++) {
        const MatrixTerm *value = row[matrix->sorted[i]];
        if (!value)
            continue;
        buffer_add(out, separator);
        buffer_add_json_string(out, value->member->key);
        buffer_add(out, ": ");
        if (value->node->kind == NODE_STRING) {
            buffer_add_json_string(out, value->text);
        } else { /* as it was written */
            const char *token = value->node->at.source->text + value->node->at.offset;
            buffer_add_bytes(out, token, strcspn(token, " \t\n,]}/"));
        }
        separator = ", ";
    }
    buffer_add_char(out, '}');
}
