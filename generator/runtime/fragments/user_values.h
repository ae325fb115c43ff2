/* Values that a program gives to a linked axis, as source. The constant of one is negative, so it
 * matches nothing in the table. A request that has one is judged as if it had the axis's first. */
#ifndef INSTGEN_RUNTIME_FRAGMENTS_USER_VALUES_H
#define INSTGEN_RUNTIME_FRAGMENTS_USER_VALUES_H

#include "runtime/fragments/maker.h"
#include "runtime/nvrtc/loader.h"
#include "runtime/table/failure.h"

typedef struct instgen_user_value {
    const struct instgen_user_value *earlier;
    int32_t constant;
    uint32_t place; /* of its axis's field, in a request */
    char *source, *name;
} instgen_user_value;

/* A table's values, the latest first. They last as long as the process. */
static const instgen_user_value *instgen_user_values;

/* The value that a request has in a place; NULL if it is not a user's. */
INSTGEN_RARE const instgen_user_value *instgen_user_value_at(const int64_t *request,
                                                             uint32_t place) {
    const instgen_user_value *value =
        request[place] < 0 ? __atomic_load_n(&instgen_user_values, __ATOMIC_ACQUIRE) : NULL;
    while (value && (value->constant != request[place] || value->place != place))
        value = value->earlier;
    return value;
}

/* Copies a request with first values in place of users'. Returns whether it has any of those. */
INSTGEN_LOCAL bool instgen_stand_in(const instgen_table *table, const int64_t *request,
                                    int64_t *plain) {
    bool any = false;
    for (uint32_t f = 0; f < table->field_count; f++) {
        bool is_users = request[f] < 0 && instgen_user_value_at(request, f);
        plain[f] = is_users ? instgen_value(&table->fields[f], 0) : request[f];
        any = any || is_users;
    }
    return any;
}

INSTGEN_RARE void instgen_append_source(char **text, const char *source) {
    instgen_append_all(text, "\n#line 1 \"source\"\n");
    instgen_append_all(text, source);
    instgen_append_all(text, "\n");
}

/* Runs NVRTC on a source alone. Where it may not or cannot run, the cache may still have rows. */
INSTGEN_RARE instgen_status instgen_check_source(instgen_jit *jit, const instgen_table *table,
                                                 const char *source) {
    const instgen_jit_state *state = instgen_open_jit(jit);
    instgen_linked_rows *rows = state ? instgen_rows_of(state) : NULL;
    if (!rows || !rows->bundle.index.order_count || instgen_allowed(jit) != INSTGEN_JIT_ON)
        return INSTGEN_OK;
    instgen_linked_row row = instgen_row_of(state, rows->bundle.items);
    char *text = instgen_format("%s", ""), *error = NULL;
    instgen_append_source(&text, source);
    instgen_binary ir = {NULL, 0};
    bool is_bad = text && instgen_compile_source(&rows->compiler, row.order->recipe,
                                                 row.skeleton->images->ir_name, text, &ir,
                                                 &error) == INSTGEN_JIT_FAILED;
    if (is_bad) {
        instgen_text out = instgen_fail(table);
        instgen_say(&out, "%s", error ? error : "NVRTC failed");
    }
    free(ir.bytes);
    free(error);
    free(text);
    return is_bad ? INSTGEN_JIT_FAILED : INSTGEN_OK;
}

INSTGEN_RARE const instgen_user_value *instgen_known_value(uint32_t place, const char *source,
                                                           const char *name) {
    const instgen_user_value *value = __atomic_load_n(&instgen_user_values, __ATOMIC_ACQUIRE);
    while (value && (value->place != place || strcmp(value->source, source) != 0 ||
                     strcmp(value->name, name) != 0))
        value = value->earlier;
    return value;
}

/* NULL if there is no memory. */
INSTGEN_RARE const instgen_user_value *instgen_add_value(uint32_t place, const char *source,
                                                         const char *name) {
    size_t size = strlen(source) + 1;
    instgen_user_value *value =
        (instgen_user_value *)malloc(sizeof *value + size + strlen(name) + 1);
    if (!value)
        return NULL;
    value->earlier = instgen_user_values;
    value->constant = value->earlier ? value->earlier->constant - 1 : -2; /* -1 is too common */
    value->place = place;
    value->source = (char *)memcpy(value + 1, source, size);
    value->name = (char *)memcpy(value->source + size, name, strlen(name) + 1);
    __atomic_store_n(&instgen_user_values, value, __ATOMIC_RELEASE);
    return value;
}

INSTGEN_RARE instgen_status instgen_define(instgen_jit *jit, const instgen_table *table,
                                           uint32_t place, const char *source, const char *name,
                                           int32_t *constant) {
    if (!source || !name || !*name || !constant) {
        instgen_text out = instgen_fail(table);
        instgen_say(&out, "a value of %s needs a source, a name and a place for its constant",
                    table->fields[place].name);
        return INSTGEN_BAD_ARGUMENT;
    }
    if (!instgen_known_value(place, source, name) &&
        instgen_check_source(jit, table, source) != INSTGEN_OK)
        return INSTGEN_JIT_FAILED;
    pthread_mutex_lock(&jit->lock);
    const instgen_user_value *value = instgen_known_value(place, source, name);
    value = value ? value : instgen_add_value(place, source, name);
    pthread_mutex_unlock(&jit->lock);
    if (value)
        *constant = value->constant;
    return value ? INSTGEN_OK : INSTGEN_JIT_UNAVAILABLE;
}

/* Fills a row's source and name. All of its users' sources are one program, since between two
 * programs the linker would silently keep one of two inline functions with the same name. */
INSTGEN_RARE void instgen_spell_user_row(const instgen_linked_rows *rows,
                                         const instgen_table *table, const int64_t *request,
                                         instgen_user_row *row) {
    row->source = instgen_format("%s", "");
    row->name = instgen_format("%s", rows->bundle.index.orders[row->order].address);
    for (uint32_t f = 0; f < table->field_count; f++) {
        const instgen_user_value *value = instgen_user_value_at(request, f);
        bool is_new = value != NULL;
        for (uint32_t before = 0; is_new && before < f; before++) {
            const instgen_user_value *other = instgen_user_value_at(request, before);
            is_new = !other || strcmp(other->source, value->source) != 0;
        }
        if (is_new)
            instgen_append_source(&row->source, value->source);
        const char *words[] = {", with ", value ? value->name : "", " as ", table->fields[f].name};
        for (size_t i = 0; value && i < sizeof words / sizeof *words; i++)
            instgen_append_all(&row->name, words[i]);
    }
    const char *numbers = rows->bundle.index.orders[row->order].prologue;
    for (uint32_t p = 0; p < rows->fragments.width; p++) {
        const char *text = instgen_next_part(&rows->fragments, &numbers).text;
        const instgen_user_value *value =
            text ? instgen_user_value_at(request, rows->fragments.places[p]) : NULL;
        row->replaced[p] = value != NULL;
        if (value)
            instgen_append_filled(&row->source, text, value->name);
    }
}

/* The row for an order and a request's users' values. Call it with the lock held. */
INSTGEN_RARE instgen_user_row *instgen_user_row_of(instgen_linked_rows *rows,
                                                   const instgen_table *table,
                                                   const int64_t *request, uint32_t order) {
    int32_t constants[INSTGEN_MAX_AXES] = {0};
    for (uint32_t f = 0; f < table->field_count; f++)
        constants[f] = instgen_user_value_at(request, f) ? (int32_t)request[f] : 0;
    instgen_user_row *row = rows->user_rows;
    while (row && (row->order != order || memcmp(row + 1, constants, sizeof constants) != 0))
        row = row->next;
    if (row)
        return row;
    row = (instgen_user_row *)calloc(1, sizeof *row + sizeof constants + rows->fragments.width);
    if (!row)
        return NULL;
    row->order = order;
    row->replaced = (bool *)memcpy(row + 1, constants, sizeof constants) + sizeof constants;
    instgen_spell_user_row(rows, table, request, row);
    if (!row->source || !row->name) {
        free(row->source);
        free(row->name);
        free(row);
        return NULL;
    }
    row->next = rows->user_rows;
    return rows->user_rows = row;
}

/* The whole way, for a request with users' values. `plain` is what instgen_stand_in made of it.
 * The bundle has the instances that are not built, and then the built ones. */
INSTGEN_LOCAL instgen_status instgen_obtain_user_row(instgen_jit *jit, const instgen_table *table,
                                                     const int64_t *request, const int64_t *plain,
                                                     instgen_code *code, const char **name) {
    instgen_reach reach;
    instgen_status status = instgen_judge(table, plain, &reach, code);
    const instgen_jit_state *state = status == INSTGEN_OK ? instgen_open_jit(jit) : NULL;
    if (!state)
        return status == INSTGEN_OK ? INSTGEN_JIT_UNAVAILABLE : status;
    uint32_t order =
        (instgen_instance_of(table, reach.taken) + table->instance_count - table->built_count) %
        table->instance_count;
    pthread_mutex_lock(&jit->lock);
    instgen_user_row *row = instgen_user_row_of(instgen_rows_of(state), table, request, order);
    pthread_mutex_unlock(&jit->lock);
    *name = row ? row->name : NULL;
    return instgen_load_item(jit, row ? &row->item : NULL, code);
}

/* As instgen_find. A profile does not count a row with users' values, which no build could use. */
INSTGEN_LOCAL instgen_status instgen_find_user_row(instgen_jit *jit, const instgen_table *table,
                                                   const int64_t *request, instgen_entry *entry) {
    int64_t plain[INSTGEN_MAX_AXES];
    if (!instgen_stand_in(table, request, plain))
        return instgen_find(table, request, entry);
    instgen_code code = {false, NULL, false, NULL};
    const char *name = NULL;
    instgen_status status = instgen_obtain_user_row(jit, table, request, plain, &code, &name);
    instgen_entry found = {NULL, code.address, name, INSTGEN_ORIGIN_JIT};
    memset(entry, 0, sizeof *entry);
    if (status == INSTGEN_OK)
        *entry = found;
    return status;
}

/* As instgen_explain. */
INSTGEN_RARE size_t instgen_explain_user_row(instgen_jit *jit, const instgen_table *table,
                                             const int64_t *request, char *text, size_t size) {
    int64_t plain[INSTGEN_MAX_AXES];
    instgen_code code = {true, NULL, false, NULL};
    const char *name = NULL;
    instgen_status status = instgen_stand_in(table, request, plain)
                                ? instgen_obtain_user_row(jit, table, request, plain, &code, &name)
                                : INSTGEN_OK;
    if (!name)
        return instgen_explain(table, plain, text, size);
    instgen_text out = {text, text ? size : 0, 0};
    instgen_say(&out, "%s: linked at run time as %s", table->name, name);
    if (status != INSTGEN_OK && code.error)
        instgen_say(&out, "; but %s", code.error);
    return out.length;
}

#endif
