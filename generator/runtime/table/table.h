/* The shape of a generated table. */
#ifndef INSTGEN_RUNTIME_TABLE_TABLE_H
#define INSTGEN_RUNTIME_TABLE_TABLE_H

#include "runtime/table/match.h"

/* The state of a row. A usable one has the number of its instgen_origin. */
typedef enum {
    INSTGEN_ROW_INVALID = 0,
    INSTGEN_ROW_BUILT = 1,
    INSTGEN_ROW_SERVED = 2,
    INSTGEN_ROW_JIT = 3,
    INSTGEN_ROW_OMITTED = 4
} instgen_state;

#define INSTGEN_STATE_BITS 3

/* An element of U"...", as which a large table is written. */
#ifdef __cplusplus
typedef char32_t instgen_cell;
#else
typedef uint32_t instgen_cell;
#endif

/* Code that can be called. */
typedef struct {
    const void *slot; /* what its unit defines for the loader; NULL if there is nothing */
    const char *name;
    uint32_t row;
    uint32_t group; /* instances of one group run on the same GPUs */
} instgen_instance;

typedef struct instgen_table instgen_table;

/* One step towards an instance's code. Any thread may call it. */
typedef instgen_status (*instgen_loader)(const instgen_table *table, uint32_t instance,
                                         instgen_code *code);

struct instgen_table {
    const char *name;
    const instgen_axis *axes;
    uint32_t axis_count;
    const instgen_field *fields;
    uint32_t field_count;
    const instgen_cell *cells; /* per row, from the low bits up: its state, reason and instance */
    uint32_t row_count;
    uint32_t reason_bits;
    const char *const *reasons;
    const uint32_t *ignored; /* per reason, a bit for each axis that does not apply; or NULL */
    const instgen_instance *instances; /* in row order: the built ones, then the others */
    uint32_t instance_count, built_count;
    const void **ready; /* per instance: its address, once a call has nothing else to do */
    bool gives_function, gives_kernel; /* which fields of an entry are set */
    instgen_loader admit;              /* checks an instance against the GPU; or NULL */
    instgen_loader load;               /* gets the code of a built instance */
    instgen_loader compile;            /* gets that of any other; or NULL */
    /* Notes a request and its row, which may be INSTGEN_NONE. False if nothing is being noted. */
    bool (*record)(const instgen_table *table, const int64_t *request, uint32_t row);
};

INSTGEN_INLINE instgen_state instgen_state_of(const instgen_table *table, uint32_t row) {
    return (instgen_state)(table->cells[row] & ((1U << INSTGEN_STATE_BITS) - 1));
}

INSTGEN_INLINE uint32_t instgen_reason_of(const instgen_table *table, uint32_t row) {
    return table->cells[row] >> INSTGEN_STATE_BITS & ((1U << table->reason_bits) - 1);
}

/* For a row that is not usable this is `instance_count`, which is never ready. */
INSTGEN_INLINE uint32_t instgen_instance_of(const instgen_table *table, uint32_t row) {
    return table->cells[row] >> INSTGEN_STATE_BITS >> table->reason_bits;
}

INSTGEN_INLINE bool instgen_is_usable(const instgen_table *table, uint32_t row) {
    return instgen_instance_of(table, row) < table->instance_count;
}

#endif
