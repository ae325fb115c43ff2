#include "audit/report/compare.h"

#include "base/json.h"
#include "base/source.h"
#include "base/text.h"

#include <string.h>

/* One thing whose size can change. */
typedef struct {
    const char *kind; /* "total", "architecture", "template", "argument", "axis"... */
    const char *name;
    size_t parent; /* the template or spec of a value; otherwise NOT_FOUND */
    Cost sides[2]; /* before and after */
} Measure;

typedef struct {
    Map keys;
    LIST(Measure) list;
    int side;
    bool has_data; /* the baseline has measured what is kept as data, unlike those of release 0.1 */
} Measures;

/* Objects keep only what a comparison reads. */
static json_t *copy_sizes(json_t *value) {
    static const char *const kept[] = {
        "version",       "name",         "totals",         "instances",      "kernels",
        "code_bytes",    "stored_bytes", "duplicates",     "host_instances", "host_code_bytes",
        "architectures", "templates",    "host_templates", "specs",          "arguments",
        "axes",          "values",       "ir_bytes",       "data_bytes"};
    if (json_is_array(value)) {
        json_t *list = json_array();
        foreach (item, value)
            json_array_append_new(list, copy_sizes(item));
        return list;
    }
    if (!json_is_object(value))
        return json_incref(value);
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (json_object_get(value, kept[i]))
            json_object_set_new(object, kept[i], copy_sizes(json_object_get(value, kept[i])));
    return object;
}

json_t *compare_baseline(const json_t *report) {
    return copy_sizes((json_t *)report);
}

static uint64_t read_count(const Node *object, const char *key) {
    const Node *node = node_require(object, key, NODE_INTEGER);
    if (node->integer < 0)
        diag_fatal(node->at, "a count cannot be negative");
    return (uint64_t)node->integer;
}

static const char *read_name(const Node *object) {
    return node_require(object, "name", NODE_STRING)->string;
}

static Cost read_cost(const Node *object) {
    Cost cost = {.instances = read_count(object, "instances")};
    cost.kernels = read_count(object, "kernels");
    cost.code_bytes = read_count(object, "code_bytes");
    cost.stored_bytes = read_count(object, "stored_bytes");
    cost.ir_bytes = node_get(object, "ir_bytes") ? read_count(object, "ir_bytes") : 0;
    return cost;
}

static size_t add_measure(Measures *measures, const char *kind, const char *name, size_t parent,
                          Cost cost) {
    size_t place = map_intern(&measures->keys, arena_format("%s %zu %s", kind, parent, name));
    if (place == measures->list.count)
        *LIST_ADD(measures->list) = (Measure){.kind = kind, .name = name, .parent = parent};
    cost_add(&measures->list.items[place].sides[measures->side], cost);
    return place;
}

static void add_values(Measures *measures, const Node *positions, const char *kind, size_t parent) {
    const char *owner = measures->list.items[parent].name;
    for (size_t p = 0; p < positions->count; p++) {
        const Node *values = node_require(&positions->items[p], "values", NODE_ARRAY);
        for (size_t v = 0; v < values->count; v++)
            add_measure(measures, kind,
                        arena_format("%s: %s=%s", owner, read_name(&positions->items[p]),
                                     read_name(&values->items[v])),
                        parent, read_cost(&values->items[v]));
    }
}

/* What --arch leaves unread would pass for a saving, and hide as much growth. */
static void check_architectures(const Node *root, Strings wanted) {
    const Node *list = node_require(root, "architectures", NODE_ARRAY);
    for (size_t i = 0; i < list->count && wanted.count; i++) {
        const char *name = read_name(&list->items[i]), *number = strchr(name, '_');
        if (!number || text_index(wanted, number + 1) == NOT_FOUND)
            diag_fatal(NOWHERE,
                       "the baseline has %s, which --arch %s leaves out; save and compare with the "
                       "same --arch",
                       name, text_join(wanted, ","));
    }
}

static void add_side(Measures *measures, const Source *source, int side, Strings wanted) {
    static const struct {
        const char *key, *kind, *positions, *value_kind;
    } lists[] = {{"architectures", "architecture", NULL, NULL},
                 {"specs", "spec", "axes", "axis"},
                 {"templates", "template", "arguments", "argument"},
                 {"host_templates", "host template", "arguments", "host argument"}};
    const Node *root = node_parse(source);
    node_check_version(root, "this baseline", REPORT_VERSION);
    const Node *totals = node_require(root, "totals", NODE_OBJECT);
    const Node *unreadable = node_get(totals, "unreadable");
    if (unreadable && read_count(totals, "unreadable"))
        diag_fatal(unreadable->at, "a report with unreadable entries cannot be compared");
    check_architectures(root, wanted);
    measures->side = side;
    add_measure(measures, "total", "device code", NOT_FOUND, read_cost(totals));
    uint64_t host_bytes = read_count(totals, "host_code_bytes");
    add_measure(measures, "total", "host templates", NOT_FOUND,
                (Cost){.instances = read_count(totals, "host_instances"),
                       .code_bytes = host_bytes,
                       .stored_bytes = host_bytes});
    /* Release 0.1 did not measure data, which must not pass for growth. */
    measures->has_data |= !side && node_get(totals, "data_bytes");
    if (measures->has_data)
        add_measure(measures, "data", "code kept as data", NOT_FOUND,
                    (Cost){.stored_bytes = read_count(totals, "data_bytes")});
    for (size_t l = 0; l < COUNT_OF(lists); l++) {
        const Node *list = node_require(root, lists[l].key, NODE_ARRAY);
        for (size_t i = 0; i < list->count; i++) {
            const Node *item = &list->items[i];
            size_t place =
                add_measure(measures, lists[l].kind, read_name(item), NOT_FOUND, read_cost(item));
            if (lists[l].positions)
                add_values(measures, node_require(item, lists[l].positions, NODE_ARRAY),
                           lists[l].value_kind, place);
        }
    }
}

static void set_change(json_t *change, const char *key, uint64_t before, uint64_t after) {
    document_set_count(change, key, after);
    json_object_set_new(change, arena_format("%s_change", key),
                        json_integer((json_int_t)(after - before)));
}

/* A new value of one axis adds to every value of the others. So what a value itself added is its
 * growth beyond that of the whole. */
static double excess_of(const Measures *measures, const Measure *measure) {
    double expected = (double)cost_size(measure->sides[0]);
    if (measure->parent != NOT_FOUND) {
        const Cost *whole = measures->list.items[measure->parent].sides;
        if (!cost_size(whole[0]) || cost_size(whole[1]) <= cost_size(whole[0]))
            return 0;
        expected *= (double)cost_size(whole[1]) / (double)cost_size(whole[0]);
    }
    return (double)cost_size(measure->sides[1]) - expected;
}

void compare_report(json_t *report, const Source *baseline, json_t *own_specs, Strings wanted) {
    Measures measures = {0};
    add_side(&measures, baseline, 0, wanted);
    json_t *sizes = compare_baseline(report);
    if (!measures.has_data)
        json_object_set_new(sizes, "specs", copy_sizes(own_specs));
    add_side(&measures, source_start("the report", document_dump(sizes, JSON_COMPACT)).source, 1,
             wanted);
    json_t *changes = document_list(report, "changes");
    for (size_t i = 0; i < measures.list.count; i++) {
        const Measure *measure = &measures.list.items[i];
        Cost before = measure->sides[0], after = measure->sides[1];
        bool is_same = before.instances == after.instances && before.kernels == after.kernels &&
                       before.code_bytes == after.code_bytes;
        /* A share of the stored bytes moves whenever a neighbour in the entry does. */
        bool is_whole = text_equal(measure->kind, "architecture");
        if (!text_is_among(measure->kind, " total data ") && is_same &&
            (!is_whole || before.stored_bytes == after.stored_bytes))
            continue;
        json_t *change = document_add_named(changes, measure->name);
        document_set_text(change, "kind", measure->kind);
        bool was = before.instances || before.stored_bytes,
             is = after.instances || after.stored_bytes;
        document_set_text(change, "state", was == is ? "" : (is ? "new" : "gone"));
        set_change(change, "instances", before.instances, after.instances);
        set_change(change, "kernels", before.kernels, after.kernels);
        set_change(change, "code_bytes", before.code_bytes, after.code_bytes);
        set_change(change, "stored_bytes", before.stored_bytes, after.stored_bytes);
        if (before.ir_bytes || after.ir_bytes)
            set_change(change, "ir_bytes", before.ir_bytes, after.ir_bytes);
        double excess = excess_of(&measures, measure);
        document_set_count(change, "own_growth_bytes",
                           excess > 0 && excess < 0x1p62 ? (uint64_t)excess : 0);
    }
    document_rank(changes, "code_bytes_change");
}
