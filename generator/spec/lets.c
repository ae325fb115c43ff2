#include "spec/lets.h"

#include "base/text.h"
#include "spec/imports.h"
#include "spec/names.h"
#include "spec/row.h"

#include <string.h>

/* The cells of all lets together, and the text in them. */
#define MAX_LET_BYTES ((size_t)256 << 20)

typedef struct {
    Spec *spec;
    const Node **texts; /* per let: its expression; NULL once its reading has begun */
    size_t bytes;
} Loader;

/* One cell, for diag_catch. */
typedef struct {
    const Variable *let;
    const Environment *environment;
} Cell;

static void fill_cell(void *context) {
    const Cell *cell = context;
    const Variable *let = cell->let;
    uint32_t number = variable_cell(let, cell->environment->row);
    if (let->integers)
        let->integers[number] = expr_evaluate(let->derivation, cell->environment);
    else
        let->spellings[number] = expr_evaluate_text(let->derivation, cell->environment);
    let->unknown[number] = false;
}

static void charge(size_t *bytes, size_t more, const Variable *let) {
    *bytes += more;
    if (*bytes > MAX_LET_BYTES)
        diag_fatal(let->derivation->at,
                   "with %s, the values of the lets are past the limit of 256 MiB", let->name);
}

static void lay_out(const Spec *spec, Variable *let, size_t *bytes) {
    variable_lay_out(spec, let);
    charge(bytes, let->cell_count * (sizeof(int64_t) + 1), let);
    let->unknown = memset(NEW(bool, let->cell_count), true, let->cell_count);
    if (let->kind == VALUE_TEXT)
        let->spellings = NEW(const char *, let->cell_count);
    else
        let->integers = NEW(int64_t, let->cell_count);
}

/* A cell with no value, as after a division by zero, is no error unless a valid row has it. */
static void fill(Loader *loader, const Variable *let) {
    Row row = {{0}};
    Cell cell = {let, &(Environment){.spec = loader->spec, .row = &row}};
    do {
        bool failed = diag_catch(fill_cell, &cell) != NULL;
        const char **text = let->spellings ? &let->spellings[variable_cell(let, &row)] : NULL;
        if (text && failed)
            *text = "";
        charge(&loader->bytes, text ? strlen(*text) : 0, let);
    } while (row_step(loader->spec, &row, let->axes));
}

/* Reads a let, after those whose names its text has. */
static void read_let(Loader *loader, size_t index, int depth) {
    Spec *spec = loader->spec;
    const Node *text = loader->texts[index];
    if (!text)
        return;
    loader->texts[index] = NULL;
    if (depth > MAX_NESTING)
        diag_fatal(text->at, "lets name each other deeper than the limit of %d", MAX_NESTING);
    for (const char *c = text->string; *c;) {
        size_t length = text_word_length(c);
        size_t other = length ? map_find(&spec->let_names, arena_copy(c, length)) : NOT_FOUND;
        if (other != NOT_FOUND)
            read_let(loader, other, depth + 1);
        c += length ? length : 1;
    }
    Variable *let = spec->lets.items[index];
    const Expr *expr = expr_parse_value(spec, text->string, node_text_start(text));
    if (expr_is_text(expr) && expr_needs_fact(expr))
        diag_fatal(
            text->at,
            "a let that gives text cannot ask the compiler; compare labels, as in T == 'f16'");
    let->derivation = expr;
    let->kind = expr_is_text(expr) ? VALUE_TEXT : expr->is_boolean ? VALUE_BOOLEAN : VALUE_INTEGER;
    let->axes = expr_axes(spec, expr);
    lay_out(spec, let, &loader->bytes);
    if (!expr_needs_fact(expr))
        fill(loader, let);
}

void lets_load(Spec *spec, const Node *members) {
    Loader loader = {spec, NEW(const Node *, members->count), 0};
    const Node **ordered = node_ordered(members);
    for (size_t i = 0; i < members->count; i++) {
        const Node *member = ordered[i];
        names_check_field(member->key, member->key_at);
        if (variable_find(spec, member->key))
            diag_fatal(member->key_at, "there is already an axis or a variable called '%s'",
                       member->key);
        map_add(&spec->let_names, member->key);
        Variable *let = NEW(Variable, 1);
        *let = (Variable){.name = member->key, .axis = NONE, .index = NONE};
        *LIST_ADD(spec->lets) = let;
        loader.texts[i] = imports_expression(spec, member);
    }
    for (size_t i = 0; i < members->count; i++)
        read_let(&loader, i, 0);
}

void lets_widen(const Spec *spec, uint32_t axes) {
    size_t bytes = 0;
    for (size_t i = 0; i < spec->lets.count; i++) {
        Variable *let = spec->lets.items[i];
        if (variable_needs_fact(let)) {
            let->axes |= axes;
            lay_out(spec, let, &bytes);
        }
    }
}

void lets_settle(const Environment *environment) {
    for (size_t i = 0; i < environment->spec->lets.count; i++) {
        const Variable *let = environment->spec->lets.items[i];
        if (let->unknown[variable_cell(let, environment->row)])
            fill_cell(&(Cell){let, environment});
    }
}
