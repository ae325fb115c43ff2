/* From a request, which has a number for each field, to a row. */
#ifndef INSTGEN_RUNTIME_TABLE_MATCH_H
#define INSTGEN_RUNTIME_TABLE_MATCH_H

#include "runtime/table/field.h"

/* The most axes, and the most fields. */
#define INSTGEN_MAX_AXES 32

/* The ways to ask for an axis's values, where those are not just the values of one field: it has
 * several keys, or candidates for one key, or several enumerators for one value. */
typedef struct {
    const int64_t *keys;     /* per choice, a number for each field; NULL if there are no choices */
    const uint32_t *indices; /* per choice, the index of its value; the choices are best first */
    const uint32_t *starts;  /* per value of the first field, the first choice that has it */
    const uint32_t *own;     /* per value of the axis, its first choice */
    uint32_t count;
    uint32_t otherwise, otherwise_count; /* the choices that take a request with no match */
} instgen_choices;

typedef struct {
    const char *name;
    const char *const *labels; /* NULL for a range */
    uint32_t count;
    uint32_t stride; /* between rows that are neighbours on this axis */
    const instgen_field *fields;
    uint32_t place, width; /* where its fields are in a request, and how many */
    bool skip_invalid, fallback;
    bool may_be_ignored; /* it does not apply to some rows */
    instgen_choices choices;
} instgen_axis;

/* Whether a row will do. */
typedef bool (*instgen_row_test)(const void *context, uint32_t row);

/* The rows that a request may lead to. */
typedef struct {
    const instgen_axis *axes;
    uint32_t axis_count;
    instgen_row_test is_valid, can_run;
    uint32_t (*ignored)(const void *context, uint32_t row); /* a bit for each such axis */
    const void *context;
} instgen_rows;

/* Where a request leads. Both are INSTGEN_NONE if an axis that applies has no match. */
typedef struct {
    uint32_t asked; /* the row that it means in every build, which may be invalid */
    uint32_t taken; /* the same, unless that cannot run and there is one to fall back to */
} instgen_reach;

/* The index of the value that a row has on an axis. */
INSTGEN_INLINE uint32_t instgen_index(const instgen_axis *axis, uint32_t row) {
    return row / axis->stride % axis->count;
}

/* What one of an axis's fields holds in a request for just the value with this index. */
INSTGEN_INLINE int64_t instgen_key(const instgen_axis *axis, uint32_t index, uint32_t field) {
    const instgen_choices *choices = &axis->choices;
    return choices->keys ? choices->keys[(size_t)choices->own[index] * axis->width + field]
                         : instgen_value(axis->fields, index);
}

/* As instgen_next_match, for an axis. `request` starts at the axis's own fields. */
INSTGEN_LOCAL uint32_t instgen_next_choice(const instgen_axis *axis, const int64_t *request,
                                           uint32_t *tried) {
    const instgen_choices *choices = &axis->choices;
    const instgen_field *fields = axis->fields;
    if (!choices->keys)
        return instgen_next_match(fields, *request, tried);
    if (!*tried) {
        uint32_t best = instgen_best_match(fields, *request);
        *tried = best == INSTGEN_NONE ? choices->count : choices->starts[best];
    }
    while (*tried < choices->count) {
        uint32_t choice = (*tried)++, k = 0;
        const int64_t *keys = choices->keys + (size_t)choice * axis->width;
        while (k < axis->width && instgen_suits(fields[k].match, keys[k], request[k]))
            k++;
        if (k == axis->width)
            return choices->indices[choice];
        if (!k && fields->match == INSTGEN_EXACT)
            *tried = choices->count;
    }
    for (uint32_t k = 0; k < axis->width; k++)
        if (request[k] <= 0 &&
            (axis->width == 1 || instgen_listed(&fields[k], request[k]) == INSTGEN_NONE))
            return INSTGEN_NONE;
    uint32_t step = (*tried)++ - choices->count;
    return step < choices->otherwise_count ? choices->indices[choices->otherwise + step]
                                           : INSTGEN_NONE;
}

/* The index of an axis's best match, or INSTGEN_NONE. */
INSTGEN_INLINE uint32_t instgen_best_choice(const instgen_axis *axis, const int64_t *request) {
    uint32_t tried = 0;
    return axis->choices.keys ? instgen_next_choice(axis, request + axis->place, &tried)
                              : instgen_best_match(axis->fields, request[axis->place]);
}

/* An axis's share of the number of the best row. If it has no match, the sum is past every row. */
INSTGEN_INLINE uint64_t instgen_offset(const instgen_axis *axis, const int64_t *request) {
    return (uint64_t)instgen_best_choice(axis, request) * axis->stride;
}

/* The first row that will do, of those that the axes from `a` on add to `row`; or INSTGEN_NONE.
 * Without a row to fall back `from`, it must be valid, and the axes with skip_invalid take each of
 * their matches in turn. With one, it must be able to run, the axes with fallback take theirs, and
 * the others keep its values. */
INSTGEN_LOCAL uint32_t instgen_search(const instgen_rows *rows, const int64_t *request, uint32_t a,
                                      uint32_t row, uint32_t from) {
    if (a == rows->axis_count)
        return (from == INSTGEN_NONE ? rows->is_valid : rows->can_run)(rows->context, row)
                   ? row
                   : INSTGEN_NONE;
    const instgen_axis *axis = &rows->axes[a];
    bool moves = from == INSTGEN_NONE ? axis->skip_invalid : axis->fallback;
    uint32_t tried = 0, found = INSTGEN_NONE;
    do {
        uint32_t index = moves || from == INSTGEN_NONE
                             ? instgen_next_choice(axis, request + axis->place, &tried)
                             : instgen_index(axis, from);
        if (index == INSTGEN_NONE)
            break;
        found = instgen_search(rows, request, a + 1, row + index * axis->stride, from);
    } while (found == INSTGEN_NONE && moves);
    return found;
}

INSTGEN_LOCAL instgen_reach instgen_follow(const instgen_rows *rows, const int64_t *request);

/* Follows a request with the first value in place of what an axis cannot match. That stands only if
 * the axis does not apply to the row. */
INSTGEN_RARE instgen_reach instgen_follow_without(const instgen_rows *rows, const int64_t *request,
                                                  uint32_t a) {
    const instgen_axis *axis = &rows->axes[a], *last = &rows->axes[rows->axis_count - 1];
    instgen_reach none = {INSTGEN_NONE, INSTGEN_NONE};
    int64_t filled[INSTGEN_MAX_AXES] = {0};
    if (!axis->may_be_ignored)
        return none;
    for (uint32_t f = 0; f < last->place + last->width; f++)
        filled[f] =
            f - axis->place < axis->width ? instgen_key(axis, 0, f - axis->place) : request[f];
    instgen_reach reach = instgen_follow(rows, filled);
    if (reach.asked == INSTGEN_NONE || !(rows->ignored(rows->context, reach.asked) >> a & 1))
        return none;
    if (!(rows->ignored(rows->context, reach.taken) >> a & 1))
        reach.taken = reach.asked;
    return reach;
}

INSTGEN_LOCAL instgen_reach instgen_follow(const instgen_rows *rows, const int64_t *request) {
    instgen_reach reach = {0, 0};
    bool falls_back = false;
    for (uint32_t a = 0; a < rows->axis_count; a++) {
        uint32_t index = instgen_best_choice(&rows->axes[a], request);
        if (index == INSTGEN_NONE)
            return instgen_follow_without(rows, request, a);
        reach.asked += index * rows->axes[a].stride;
        falls_back |= rows->axes[a].fallback;
    }
    uint32_t row = rows->is_valid(rows->context, reach.asked)
                       ? reach.asked
                       : instgen_search(rows, request, 0, 0, INSTGEN_NONE);
    if (row != INSTGEN_NONE)
        reach.asked = row;
    if (row != INSTGEN_NONE && falls_back && !rows->can_run(rows->context, row))
        row = instgen_search(rows, request, 0, 0, row);
    reach.taken = row == INSTGEN_NONE ? reach.asked : row;
    return reach;
}

#endif
