#include "audit/report/document.h"

#include "audit/read/printable.h"

#include <math.h>
#include <stdlib.h>

static void *allocate(size_t size) {
    return arena_alloc(size, 1);
}

static void keep(void *block) {
    (void)block;
}

json_t *document_new(void) {
    json_set_alloc_funcs(allocate, keep);
    return json_pack("{si}", "version", REPORT_VERSION);
}

json_t *document_add_named(json_t *list, const char *name) {
    json_t *object = json_object();
    document_set_text(object, "name", name);
    json_array_append_new(list, object);
    return object;
}

json_t *document_list(json_t *object, const char *key) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

void document_set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_string(printable_text(text)));
}

void document_set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key,
                        json_integer(count > INT64_MAX ? INT64_MAX : (json_int_t)count));
}

void document_set_ratio(json_t *object, const char *key, uint64_t dividend, uint64_t divisor) {
    double ratio = divisor ? (double)dividend / (double)divisor : 0;
    json_object_set_new(object, key, json_real(round(ratio * 1e4) / 1e4));
}

void document_set_cost(json_t *object, Cost cost) {
    document_set_count(object, "instances", cost.instances);
    document_set_count(object, "kernels", cost.kernels);
    document_set_count(object, "code_bytes", cost.code_bytes);
    document_set_count(object, "stored_bytes", cost.stored_bytes);
    if (!cost.deferred && !cost.ir_bytes)
        return;
    document_set_count(object, "deferred", cost.deferred);
    document_set_count(object, "prelinked", cost.prelinked);
    document_set_count(object, "ir_bytes", cost.ir_bytes);
    document_set_count(object, "prelinked_bytes", cost.prelinked_bytes);
}

void document_append(json_t *object, const char *key, const char *text) {
    json_array_append_new(document_list(object, key), json_string(printable_text(text)));
}

const char *document_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double document_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

typedef struct {
    double number;
    size_t place;
    json_t *object;
} Ranked;

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    if (a->number != b->number)
        return a->number < b->number ? 1 : -1;
    return a->place > b->place ? 1 : -1;
}

/* By the sum of two members. */
static void rank(json_t *list, const char *key, const char *other) {
    size_t count = json_array_size(list);
    Ranked *ranked = NEW(Ranked, count);
    foreach (object, list)
        ranked[object_at] = (Ranked){document_number(object, key) + document_number(object, other),
                                     object_at, json_incref(object)};
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count; i++)
        json_array_set_new(list, i, ranked[i].object);
}

void document_rank(json_t *list, const char *key) {
    rank(list, key, "");
}

void document_rank_by_size(json_t *list) {
    rank(list, "code_bytes", "ir_bytes");
}

int document_compare_names(const void *left, const void *right) {
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static int collect(const char *piece, size_t length, void *buffer) {
    buffer_add_bytes(buffer, piece, length);
    return 0;
}

const char *document_dump(const json_t *value, size_t flags) {
    Buffer text = {0};
    json_dump_callback(value, collect, &text, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    return buffer_text(&text);
}

const char *document_bytes(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; fabs(bytes) >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    return arena_format("%.*f %s", unit ? 1 : 0, round(bytes * 10) / 10, units[unit]);
}
