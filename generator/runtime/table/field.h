/* Matches one field of a request against the values that the field has. */
#ifndef INSTGEN_RUNTIME_TABLE_FIELD_H
#define INSTGEN_RUNTIME_TABLE_FIELD_H

#include "runtime/common.h"

/* No value, or no row. */
#define INSTGEN_NONE UINT32_MAX

typedef enum { INSTGEN_EXACT, INSTGEN_AT_LEAST, INSTGEN_DIVIDES, INSTGEN_AT_MOST } instgen_match;

/* What callers ask by. */
typedef enum {
    INSTGEN_BY_CONSTANT,
    INSTGEN_BY_INTEGER,
    INSTGEN_BY_BOOLEAN,
    INSTGEN_BY_ENUMERATOR
} instgen_asked_by;

/* The best match of every request from `first` on. The last place holds for all larger ones. */
typedef struct {
    const uint16_t *places; /* a value's index + 1, or 0; NULL if the field has no such map */
    int64_t first;
    uint32_t count;
    bool by_lowest_bit; /* the values are powers of two, so only that bit of a request counts */
} instgen_shortcut;

typedef struct {
    const char *name;
    const char *const *labels; /* NULL if the values have none */
    const int64_t *values;     /* each once; NULL if they count up from `first` */
    const uint32_t *ascending; /* the indices in order of value; NULL if that is their own order */
    int64_t first;
    uint32_t count;
    uint32_t otherwise; /* a value's index, or INSTGEN_NONE */
    instgen_asked_by asked_by;
    instgen_match match;
    instgen_shortcut shortcut;
} instgen_field;

/* Whether a request may take a value. */
INSTGEN_INLINE bool instgen_suits(instgen_match match, int64_t value, int64_t request) {
    if (value == request || request <= 0 || match == INSTGEN_EXACT)
        return value == request;
    if (match == INSTGEN_DIVIDES)
        return value > 0 && request % value == 0;
    return (value > request) == (match == INSTGEN_AT_LEAST);
}

INSTGEN_INLINE int64_t instgen_value(const instgen_field *field, uint32_t index) {
    return field->values ? field->values[index] : field->first + index;
}

INSTGEN_INLINE uint32_t instgen_ranked(const instgen_field *field, uint32_t rank) {
    return field->ascending ? field->ascending[rank] : rank;
}

/* How many values are less than the request. */
INSTGEN_LOCAL uint32_t instgen_rank(const instgen_field *field, int64_t request) {
    uint32_t low = 0, high = field->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (instgen_value(field, instgen_ranked(field, middle)) < request)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The index of the value that equals a request, or INSTGEN_NONE. */
INSTGEN_LOCAL uint32_t instgen_listed(const instgen_field *field, int64_t request) {
    uint32_t rank = instgen_rank(field, request);
    uint32_t index = rank < field->count ? instgen_ranked(field, rank) : INSTGEN_NONE;
    return index != INSTGEN_NONE && instgen_value(field, index) == request ? index : INSTGEN_NONE;
}

/* The matches of a request, best first, and then INSTGEN_NONE. `*tried` starts at 0. */
INSTGEN_LOCAL uint32_t instgen_next_match(const instgen_field *field, int64_t request,
                                          uint32_t *tried) {
    uint32_t rank = instgen_rank(field, request);
    bool listed =
        rank < field->count && instgen_value(field, instgen_ranked(field, rank)) == request;
    if (request <= 0)
        return !listed || (*tried)++ ? INSTGEN_NONE : instgen_ranked(field, rank);
    bool rises = field->match == INSTGEN_AT_LEAST;
    uint32_t count =
        rises ? field->count - rank : (field->match == INSTGEN_EXACT ? 0 : rank) + listed;
    while (*tried < count) {
        uint32_t step = (*tried)++;
        uint32_t index = instgen_ranked(field, rises ? rank + step : rank + listed - 1 - step);
        if (instgen_suits(field->match, instgen_value(field, index), request))
            return index;
    }
    return (*tried)++ == count ? field->otherwise : INSTGEN_NONE;
}

/* The index of the best match, or INSTGEN_NONE. */
INSTGEN_INLINE uint32_t instgen_best_match(const instgen_field *field, int64_t request) {
    const instgen_shortcut *shortcut = &field->shortcut;
    if (!field->values && field->match == INSTGEN_EXACT) {
        uint64_t index = (uint64_t)request - (uint64_t)field->first;
        return index < field->count ? (uint32_t)index
               : request > 0        ? field->otherwise
                                    : INSTGEN_NONE;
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
    return instgen_next_match(field, request, &tried);
}

#endif
