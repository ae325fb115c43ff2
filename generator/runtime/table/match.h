/* Matches a request against the values of the axes. */
#ifndef INSTGEN_RUNTIME_TABLE_MATCH_H
#define INSTGEN_RUNTIME_TABLE_MATCH_H

#include "runtime/common.h"

#define INSTGEN_MAX_AXES 32
/* No value, or no row. */
#define INSTGEN_NONE UINT32_MAX

typedef enum { INSTGEN_EXACT, INSTGEN_AT_LEAST, INSTGEN_DIVIDES } instgen_match;

/* What callers ask by. */
typedef enum { INSTGEN_BY_CONSTANT, INSTGEN_BY_INTEGER, INSTGEN_BY_BOOLEAN } instgen_asked_by;

/* The best match of every request from `first` on. The last place holds for all larger ones. */
typedef struct {
    const uint16_t *places; /* a value's index + 1, or 0; NULL if the axis has no such map */
    int64_t first;
    uint32_t count;
    bool by_lowest_bit; /* the values are powers of two, so only that bit of a request counts */
} instgen_shortcut;

typedef struct {
    const char *name;
    const char *const *labels; /* NULL for a range */
    const int64_t *values;     /* NULL if they count up from `first` */
    const uint32_t *ascending; /* the indices in order of value; NULL if that is their own order */
    int64_t first;
    uint32_t count;
    uint32_t stride;    /* between rows that are neighbours on this axis */
    uint32_t otherwise; /* a value's index, or INSTGEN_NONE */
    instgen_asked_by asked_by;
    instgen_match match;
    bool skip_invalid, fallback;
    instgen_shortcut shortcut;
} instgen_axis;

/* Whether a row will do. */
typedef bool (*instgen_row_test)(const void *context, uint32_t row);

/* Where a request leads. Both are INSTGEN_NONE if an axis has no match. */
typedef struct {
    uint32_t asked; /* the row that it means in every build, which may be invalid */
    uint32_t taken; /* the same, unless that cannot run and there is one to fall back to */
} instgen_reach;

INSTGEN_INLINE int64_t instgen_value(const instgen_axis *axis, uint32_t index) {
    return axis->values ? axis->values[index] : axis->first + index;
}

/* The index of the value that a row has on an axis. */
INSTGEN_INLINE uint32_t instgen_index(const instgen_axis *axis, uint32_t row) {
    return row / axis->stride % axis->count;
}

INSTGEN_INLINE uint32_t instgen_ranked(const instgen_axis *axis, uint32_t rank) {
    return axis->ascending ? axis->ascending[rank] : rank;
}

/* How many values are less than the request. */
INSTGEN_LOCAL uint32_t instgen_rank(const instgen_axis *axis, int64_t request) {
    uint32_t low = 0, high = axis->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (instgen_value(axis, instgen_ranked(axis, middle)) < request)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The matches of a request, best first, and then INSTGEN_NONE. `*tried` starts at 0. */
INSTGEN_LOCAL uint32_t instgen_next_match(const instgen_axis *axis, int64_t request,
                                          uint32_t *tried) {
    uint32_t rank = instgen_rank(axis, request);
    bool listed = rank < axis->count && instgen_value(axis, instgen_ranked(axis, rank)) == request;
    if (request <= 0)
        return !listed || (*tried)++ ? INSTGEN_NONE : instgen_ranked(axis, rank);
    uint32_t count = axis->match == INSTGEN_AT_LEAST  ? axis->count - rank
                     : axis->match == INSTGEN_DIVIDES ? rank + listed
                                                      : (uint32_t)listed;
    while (*tried < count) {
        uint32_t step = (*tried)++;
        if (axis->match != INSTGEN_DIVIDES)
            return instgen_ranked(axis, rank + step);
        uint32_t index = instgen_ranked(axis, count - 1 - step);
        if (instgen_value(axis, index) > 0 && request % instgen_value(axis, index) == 0)
            return index;
    }
    return (*tried)++ == count ? axis->otherwise : INSTGEN_NONE;
}

/* The index of the best match, or INSTGEN_NONE. */
INSTGEN_INLINE uint32_t instgen_best_match(const instgen_axis *axis, int64_t request) {
    const instgen_shortcut *shortcut = &axis->shortcut;
    if (!axis->values && axis->match == INSTGEN_EXACT) {
        uint64_t index = (uint64_t)request - (uint64_t)axis->first;
        return index < axis->count ? (uint32_t)index : request > 0 ? axis->otherwise : INSTGEN_NONE;
    }
    if (shortcut->places) {
        if (request < shortcut->first)
            return INSTGEN_NONE;
        if (shortcut->by_lowest_bit && request > 0)
            request &= -request;
        uint64_t place = (uint64_t)request - (uint64_t)shortcut->first;
        return shortcut->places[place < shortcut->count ? place : shortcut->count - 1] - 1U;
    }
    uint32_t tried = 0;
    return instgen_next_match(axis, request, &tried);
}

/* An axis's share of the number of the best row. If it has no match, the sum is past every row. */
INSTGEN_INLINE uint64_t instgen_offset(const instgen_axis *axis, int64_t request) {
    return (uint64_t)instgen_best_match(axis, request) * axis->stride;
}

/* The first row to pass the test, of those that these axes add to `row`; or INSTGEN_NONE. Without
 * a row to fall back `from`, the axes with skip_invalid take each of their matches in turn. With
 * one, those with fallback do, and the others keep its values. */
INSTGEN_LOCAL uint32_t instgen_search(const instgen_axis *axes, uint32_t count,
                                      const int64_t *request, uint32_t row, uint32_t from,
                                      instgen_row_test test, const void *context) {
    if (!count)
        return test(context, row) ? row : INSTGEN_NONE;
    bool moves = from == INSTGEN_NONE ? axes->skip_invalid : axes->fallback;
    uint32_t tried = 0, found = INSTGEN_NONE;
    do {
        uint32_t index = moves || from == INSTGEN_NONE ? instgen_next_match(axes, *request, &tried)
                                                       : instgen_index(axes, from);
        if (index == INSTGEN_NONE)
            break;
        found = instgen_search(axes + 1, count - 1, request + 1, row + index * axes->stride, from,
                               test, context);
    } while (found == INSTGEN_NONE && moves);
    return found;
}

/* The row that a request reaches, which may be invalid; INSTGEN_NONE if an axis has no match. */
INSTGEN_LOCAL uint32_t instgen_locate(const instgen_axis *axes, uint32_t count,
                                      const int64_t *request, instgen_row_test is_valid,
                                      const void *context) {
    uint32_t best = 0;
    for (uint32_t a = 0; a < count; a++) {
        uint32_t index = instgen_best_match(&axes[a], request[a]);
        if (index == INSTGEN_NONE)
            return INSTGEN_NONE;
        best += index * axes[a].stride;
    }
    if (is_valid(context, best))
        return best;
    uint32_t other = instgen_search(axes, count, request, 0, INSTGEN_NONE, is_valid, context);
    return other == INSTGEN_NONE ? best : other;
}

/* The row that runs in place of a valid one that cannot; that one itself if there is none. */
INSTGEN_LOCAL uint32_t instgen_fall_back(const instgen_axis *axes, uint32_t count,
                                         const int64_t *request, uint32_t from,
                                         instgen_row_test can_run, const void *context) {
    uint32_t other = instgen_search(axes, count, request, 0, from, can_run, context);
    return other == INSTGEN_NONE ? from : other;
}

#endif
