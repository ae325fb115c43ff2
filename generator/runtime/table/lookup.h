/* From a request to an entry. */
#ifndef INSTGEN_RUNTIME_TABLE_LOOKUP_H
#define INSTGEN_RUNTIME_TABLE_LOOKUP_H

#include "runtime/table/table.h"

#include <string.h>

/* The loader for units that are linked in: the slot holds the address. */
INSTGEN_LOCAL instgen_status instgen_load_linked(const instgen_table *table, uint32_t instance,
                                                 instgen_code *code) {
    const void *slot = table->instances[instance].slot;
    code->address = table; /* without an entry point, any address that is not NULL will do */
    if (slot)
        memcpy(&code->address, slot, sizeof code->address);
    code->lasting = true;
    return INSTGEN_OK;
}

INSTGEN_INLINE void instgen_fill(const instgen_table *table, uint32_t row, const void *address,
                                 instgen_entry *entry) {
    instgen_entry found = {NULL, table->gives_kernel ? address : NULL,
                           table->instances[instgen_instance_of(table, row)].name,
                           (instgen_origin)instgen_state_of(table, row)};
    if (table->gives_function)
        memcpy(&found.function, &address, sizeof found.function);
    *entry = found;
}

/* The quick way: true if the row exists, and an earlier call left its code ready. */
INSTGEN_INLINE bool instgen_find_ready(const instgen_table *table, uint64_t row,
                                       instgen_entry *entry) {
    if (INSTGEN_UNLIKELY(row >= table->row_count))
        return false;
    const void *address = INSTGEN_LOAD(
        const void *, &table->ready[instgen_instance_of(table, (uint32_t)row)], ACQUIRE);
    if (INSTGEN_UNLIKELY(!address))
        return false;
    instgen_fill(table, (uint32_t)row, address, entry);
    return true;
}

INSTGEN_LOCAL bool instgen_row_is_valid(const void *table, uint32_t row) {
    return instgen_state_of((const instgen_table *)table, row) != INSTGEN_ROW_INVALID;
}

/* Whether a row could run. Loads nothing. */
INSTGEN_INLINE instgen_status instgen_judge_row(const instgen_table *table, uint32_t row,
                                                instgen_code *code) {
    code->lasting = true;
    if (row == INSTGEN_NONE)
        return INSTGEN_UNKNOWN_VALUE;
    if (!instgen_is_usable(table, row))
        return instgen_row_is_valid(table, row) ? INSTGEN_OMITTED : INSTGEN_INVALID;
    uint32_t instance = instgen_instance_of(table, row);
    return table->admit ? table->admit(table, instance, code) : INSTGEN_OK;
}

INSTGEN_LOCAL bool instgen_row_can_run(const void *table, uint32_t row) {
    instgen_code code = {true, NULL, false, NULL};
    return instgen_judge_row((const instgen_table *)table, row, &code) == INSTGEN_OK;
}

INSTGEN_LOCAL uint32_t instgen_row_ignores(const void *context, uint32_t row) {
    const instgen_table *table = (const instgen_table *)context;
    return table->ignored ? table->ignored[instgen_reason_of(table, row)] : 0;
}

/* Where a request leads on the current GPU. */
INSTGEN_INLINE instgen_reach instgen_locate(const instgen_table *table, const int64_t *request) {
    instgen_rows rows = {table->axes,         table->axis_count,   instgen_row_is_valid,
                         instgen_row_can_run, instgen_row_ignores, table};
    return instgen_follow(&rows, request);
}

/* Finds where a request leads, and whether it could run. */
INSTGEN_LOCAL instgen_status instgen_judge(const instgen_table *table, const int64_t *request,
                                           instgen_reach *reach, instgen_code *code) {
    *reach = instgen_locate(table, request);
    return instgen_judge_row(table, reach->taken, code);
}

INSTGEN_LOCAL instgen_status instgen_obtain(const instgen_table *table, uint32_t instance,
                                            instgen_code *code) {
    return (instance < table->built_count ? table->load : table->compile)(table, instance, code);
}

/* The whole way, for a first call, a miss or a recorded run. */
INSTGEN_LOCAL instgen_status instgen_find(const instgen_table *table, const int64_t *request,
                                          instgen_entry *entry) {
    instgen_reach reach;
    instgen_code code = {false, NULL, false, NULL};
    instgen_status status = instgen_judge(table, request, &reach, &code);
    bool admitted = code.lasting;
    bool recording = table->record && table->record(table, request, reach.asked);
    memset(entry, 0, sizeof *entry);
    if (status != INSTGEN_OK)
        return status;
    uint32_t instance = instgen_instance_of(table, reach.taken);
    code.lasting = false;
    status = instgen_obtain(table, instance, &code);
    if (status != INSTGEN_OK)
        return status;
    if (admitted && code.lasting && !recording)
        INSTGEN_STORE(&table->ready[instance], code.address, RELEASE);
    instgen_fill(table, reach.taken, code.address, entry);
    if (reach.taken != reach.asked && entry->origin == INSTGEN_ORIGIN_BUILT)
        entry->origin = INSTGEN_ORIGIN_SERVED;
    return INSTGEN_OK;
}

/* Gives the instance that would run. */
INSTGEN_LOCAL instgen_status instgen_resolve(const instgen_table *table, const int64_t *request,
                                             uint32_t *instance) {
    instgen_reach reach;
    instgen_code code = {true, NULL, false, NULL};
    instgen_status status = instgen_judge(table, request, &reach, &code);
    if (status == INSTGEN_OK)
        *instance = instgen_instance_of(table, reach.taken);
    return status;
}

#endif
