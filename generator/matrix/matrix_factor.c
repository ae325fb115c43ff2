/* Starts from the variables that the matrix always sets side by side, and joins factors until few
 * gaps are left. At worst one factor remains, with a case for each row and no gap. */
#include "matrix/matrix_factor.h"

#include "base/text.h"

#include <string.h>

/* More rules than this are harder to read than a longer list of cases. */
#define MAX_GAPS 24
/* So is a product with more combinations than this to each row. */
#define MAX_SPARSENESS 32
/* Rows times variables. */
#define MAX_CELLS ((size_t)1 << 24)

const char *matrix_factor_spelling(const MatrixTerm *value) {
    if (value && value->node->kind == NODE_BOOLEAN)
        return value->node->integer ? "true" : "false";
    return value ? value->text : "";
}

static uint32_t row_count(const Factoring *f) {
    return f->matrix->root.rows;
}

/* Room for numbering the pairs of two factors' cases; each array has an element per row. */
typedef struct {
    uint32_t *head, *next, *first, *pairs;
} Scratch;

/* Numbers each row's pair of cases in scratch->pairs, by first appearance. Returns how many. */
static uint32_t number_pairs(const Factoring *f, const Factor *a, const Factor *b, Scratch *s) {
    memset(s->head, 0xFF, a->count * sizeof *s->head);
    memset(s->first, 0xFF, b->count * sizeof *s->first);
    for (uint32_t row = row_count(f); row-- > 0;) {
        s->next[row] = s->head[a->cases[row]];
        s->head[a->cases[row]] = row;
    }
    for (uint32_t c = 0; c < a->count; c++) {
        for (uint32_t row = s->head[c]; row != NONE; row = s->next[row]) {
            uint32_t *first = &s->first[b->cases[row]];
            if (*first == NONE || a->cases[*first] != c)
                *first = row;
            s->pairs[row] = *first;
        }
    }
    uint32_t count = 0;
    for (uint32_t row = 0; row < row_count(f); row++)
        s->pairs[row] = s->pairs[row] == row ? count++ : s->pairs[s->pairs[row]];
    return count;
}

/* Makes `from` a part of `into`. */
static void absorb(const Factoring *f, Factor *into, const Factor *from, Scratch *scratch) {
    into->count = number_pairs(f, into, from, scratch);
    memcpy(into->cases, scratch->pairs, row_count(f) * sizeof *into->cases);
    for (size_t i = 0; i < from->names.count; i++)
        *LIST_ADD(into->names) = from->names.items[i];
}

static void join(Factoring *f, size_t into, size_t from, Scratch *scratch) {
    Factor *factors = f->factors.items;
    absorb(f, &factors[into], &factors[from], scratch);
    memmove(&factors[from], &factors[from + 1], (--f->factors.count - from) * sizeof *factors);
}

/* A factor for each variable. */
static Factor *read_columns(const Factoring *f) {
    size_t width = f->matrix->names.keys.count;
    Factor *columns = NEW(Factor, width);
    Map *values = NEW(Map, width);
    MatrixRow row = matrix_new_row(f->matrix);
    for (size_t name = 0; name < width; name++) {
        columns[name].cases = NEW(uint32_t, row_count(f));
        *LIST_ADD(columns[name].names) = (uint32_t)name;
    }
    for (uint32_t number = 0; number < row_count(f); number++) {
        matrix_get_row(f->matrix, number, row);
        for (size_t name = 0; name < width; name++) {
            const char *spelling = matrix_factor_spelling(row[name]);
            columns[name].cases[number] = (uint32_t)map_intern(&values[name], spelling);
            columns[name].count = (uint32_t)values[name].keys.count;
        }
    }
    return columns;
}

/* Appends to each variable's `places` where it is set: in which object, or in a list of its own. */
static void find_places(const MatrixTerm *term, Buffer *places, Factor *columns) {
    for (size_t i = 0; term->rows && i < term->node->count; i++) {
        const MatrixTerm *part = &term->parts[i];
        if (!part->text) {
            find_places(part, places, columns);
            continue;
        }
        if (!places[part->name].length && term->member)
            columns[part->name].group = term->member->key;
        buffer_format(&places[part->name], "%zu ", term->node->at.offset);
    }
}

/* Ties the variables that are set in the same places. One that no row has is left out. */
static void tie_neighbours(Factoring *f, Scratch *scratch) {
    size_t width = f->matrix->names.keys.count;
    Factor *columns = read_columns(f);
    Buffer *places = NEW(Buffer, width);
    Map ties = {0};
    find_places(&f->matrix->root, places, columns);
    for (size_t name = 0; name < width; name++) {
        if (!places[name].length)
            continue;
        /* All the constants share one factor, if they would not fit otherwise. */
        bool spills = columns[name].count == 1 && ties.keys.count >= MAX_AXES / 2;
        size_t tie = map_intern(&ties, spills ? "" : places[name].text);
        if (tie == f->factors.count)
            *LIST_ADD(f->factors) = columns[name];
        else
            absorb(f, &f->factors.items[tie], &columns[name], scratch);
    }
    while (f->factors.count > MAX_AXES)
        join(f, f->factors.count - 2, f->factors.count - 1, scratch);
}

/* Joins one factor to another that determines it, so that callers need not give both. */
static bool join_dependent(Factoring *f, Scratch *scratch) {
    const Factor *factors = f->factors.items;
    for (size_t a = 0; a < f->factors.count; a++) {
        for (size_t b = 0; b < f->factors.count; b++) {
            if (a != b && factors[b].count > 1 && factors[b].count <= factors[a].count &&
                number_pairs(f, &factors[a], &factors[b], scratch) == factors[a].count) {
                join(f, a, b, scratch);
                return true;
            }
        }
    }
    return false;
}

/* Joins the two factors whose own product is the emptiest, or else the smallest. */
static void join_closest(Factoring *f, Scratch *scratch) {
    const Factor *factors = f->factors.items;
    size_t into = 0, from = 1;
    double least_fill = 2, least_size = 0;
    for (size_t a = 0; a < f->factors.count; a++) {
        for (size_t b = a + 1; b < f->factors.count; b++) {
            if (factors[a].count == 1 || factors[b].count == 1)
                continue;
            double size = (double)factors[a].count * factors[b].count;
            double fill = number_pairs(f, &factors[a], &factors[b], scratch) / size;
            if (fill < least_fill || (fill == least_fill && size < least_size)) {
                least_fill = fill;
                least_size = size;
                into = a;
                from = b;
            }
        }
    }
    join(f, into, from, scratch);
}

static bool admits(const Gap *gap, size_t factor, uint32_t value) {
    return !gap->admits[factor] || gap->admits[factor][value];
}

/* The cases of one factor that a gap could admit without touching a row; NULL for all. */
static bool *widest(const Factoring *f, const Gap *gap, size_t factor) {
    const Factor *factors = f->factors.items;
    bool *cases = NEW(bool, factors[factor].count), all = true;
    memset(cases, true, factors[factor].count);
    for (uint32_t row = 0; row < row_count(f); row++) {
        size_t a = 0;
        while (a < f->factors.count && (a == factor || admits(gap, a, factors[a].cases[row])))
            a++;
        if (a == f->factors.count)
            all = cases[factors[factor].cases[row]] = false;
    }
    return all ? NULL : cases;
}

/* Grows a gap around a combination that is no row. It first drops every factor that it can, and
 * then admits more cases of the others. */
static Gap grow_gap(const Factoring *f, size_t combination) {
    Gap gap = {{0}};
    for (size_t a = f->factors.count; a-- > 0;) {
        gap.admits[a] = NEW(bool, f->factors.items[a].count);
        gap.admits[a][combination % f->factors.items[a].count] = true;
        combination /= f->factors.items[a].count;
    }
    for (size_t a = 0; a < f->factors.count; a++)
        if (!widest(f, &gap, a))
            gap.admits[a] = NULL;
    for (size_t a = 0; a < f->factors.count; a++)
        if (gap.admits[a])
            gap.admits[a] = widest(f, &gap, a);
    return gap;
}

/* Marks a gap's combinations that start with `prefix`, which has the factors before `factor`. */
static void mark_gap(const Factoring *f, const Gap *gap, size_t factor, size_t prefix,
                     bool *known) {
    if (factor == f->factors.count) {
        known[prefix] = true;
        return;
    }
    uint32_t count = f->factors.items[factor].count;
    for (uint32_t value = 0; value < count; value++)
        if (admits(gap, factor, value))
            mark_gap(f, gap, factor + 1, prefix * count + value, known);
}

/* Covers what is no row with gaps. False if the product or the gaps would be too many. */
static bool find_gaps(Factoring *f) {
    size_t product = 1;
    for (size_t a = 0; a < f->factors.count; a++)
        if ((product *= f->factors.items[a].count) > (size_t)row_count(f) * MAX_SPARSENESS)
            return false;
    bool *known = NEW(bool, product);
    f->distinct = 0;
    for (uint32_t row = 0; row < row_count(f); row++) {
        size_t combination = 0;
        for (size_t a = 0; a < f->factors.count; a++)
            combination = combination * f->factors.items[a].count + f->factors.items[a].cases[row];
        f->distinct += !known[combination];
        known[combination] = true;
    }
    f->gaps.count = 0;
    for (size_t combination = 0; combination < product; combination++) {
        if (known[combination])
            continue;
        if (f->gaps.count == MAX_GAPS)
            return false;
        Gap gap = grow_gap(f, combination);
        mark_gap(f, &gap, 0, 0, known);
        *LIST_ADD(f->gaps) = gap;
    }
    return true;
}

const Factoring *matrix_factor(const Matrix *matrix) {
    _Static_assert(MAX_BUILT_ROWS * MAX_SPARSENESS <= MAX_ROWS, "the product fits a spec");
    uint32_t rows = matrix->root.rows;
    if (!rows)
        diag_fatal(matrix->root.node->at, "this matrix has no rows, and a spec needs one");
    if (rows > MAX_BUILT_ROWS || rows * matrix->names.keys.count > MAX_CELLS)
        diag_fatal(matrix->root.node->at,
                   "%s of %s are too many to convert; the limits are 2^17 rows and 2^24 values",
                   text_plural(rows, "row"), text_plural(matrix->names.keys.count, "variable"));
    Factoring *f = NEW(Factoring, 1);
    f->matrix = matrix;
    Scratch scratch = {NEW(uint32_t, rows), NEW(uint32_t, rows), NEW(uint32_t, rows),
                       NEW(uint32_t, rows)};
    tie_neighbours(f, &scratch);
    for (;;) {
        if (join_dependent(f, &scratch))
            continue;
        if (find_gaps(f))
            return f;
        join_closest(f, &scratch);
    }
}
