#include "formats/costs.h"

#include "base/json.h"
#include "base/source.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

/* Version 2 adds "deferred". A file without that is written as version 1. */
#define COSTS_VERSION 2
#define LARGEST_FILE ((size_t)256 << 20)
/* Eleven days, or a terabyte. */
#define LARGEST_FIGURE 1e6
#define MOST_JOBS 1000000
#define MOST_DECIMALS 4
/* Anything less, and -0, would be written as a zero that reads back otherwise. */
#define SMALLEST_FIGURE 0.00005

static double read_number(const Node *node) {
    if (node->kind != NODE_INTEGER && node->kind != NODE_REAL)
        diag_fatal(node->at, "expected a number, saw %s", node_kind_name(node->kind));
    if (node->real < 0 || node->real > LARGEST_FIGURE)
        diag_fatal(node->at, "expected a number from 0 to %.0f", LARGEST_FIGURE);
    return node->real;
}

static Figures read_figures(const Node *object) {
    Figures figures = {0};
    for (size_t i = 0; object && i < object->count; i++)
        *LIST_ADD(figures) = (Figure){object->items[i].key, read_number(&object->items[i])};
    return figures;
}

static CostTable read_table(const Node *node) {
    if (!text_equal(node->key, COSTS_HOST) && !text_equal(node->key, COSTS_MEMORY) &&
        !text_starts_with(node->key, "sm_") && !text_starts_with(node->key, "compute_"))
        diag_fatal(node->key_at,
                   "expected " COSTS_HOST ", " COSTS_MEMORY
                   " or an architecture such as sm_90, saw '%s'",
                   node->key);
    node_check_keys(node_expect(node, NODE_OBJECT), "units row factors rows");
    const Node *units = node_require(node, "units", NODE_OBJECT), *row = node_get(node, "row");
    if (!units->count)
        diag_fatal(units->at, "expected the cost of at least one unit");
    if (!row)
        diag_fatal(node->at, "expected \"row\", the cost of a typical row");
    CostTable table = {.name = node->key,
                       .units = read_figures(units),
                       .row = read_number(row),
                       .rows = read_figures(node_optional(node, "rows", NODE_OBJECT))};
    const Node *factors = node_optional(node, "factors", NODE_OBJECT);
    for (size_t i = 0; factors && i < factors->count; i++)
        *LIST_ADD(table.factors) = (Factors){
            factors->items[i].key, read_figures(node_expect(&factors->items[i], NODE_OBJECT))};
    return table;
}

static int compare_jobs(const void *a, const void *b) {
    uint32_t first = ((const Slowdown *)a)->jobs, second = ((const Slowdown *)b)->jobs;
    return (first > second) - (first < second);
}

static Slowdowns read_slowdowns(const Node *object) {
    Slowdowns slowdowns = {0};
    for (size_t i = 0; object && i < object->count; i++) {
        const Node *node = &object->items[i];
        int64_t jobs = 0;
        if (!text_to_integer(node->key, &jobs) || jobs < 2 || jobs > MOST_JOBS)
            diag_fatal(node->key_at, "expected a number of jobs from 2 to %d", MOST_JOBS);
        if (read_number(node) < 1)
            diag_fatal(node->at, "a slowdown is at least 1");
        *LIST_ADD(slowdowns) = (Slowdown){(uint32_t)jobs, node->real};
    }
    if (slowdowns.count)
        qsort(slowdowns.items, slowdowns.count, sizeof(Slowdown), compare_jobs);
    return slowdowns;
}

static CostTables read_tables(const Node *object) {
    CostTables tables = {0};
    bool has_times = false;
    for (size_t i = 0; object && i < object->count; i++) {
        *LIST_ADD(tables) = read_table(&object->items[i]);
        has_times |= !text_equal(object->items[i].key, COSTS_MEMORY);
    }
    if (object && !has_times)
        diag_fatal(object->at, "expected the times of " COSTS_HOST " or of an architecture");
    return tables;
}

const Costs *costs_parse(const Source *source) {
    const Node *root = node_parse(source);
    node_check_keys(root, node_check_version(root, "this cost file", COSTS_VERSION) == 1
                              ? "version name fingerprint slowdown costs"
                              : "version name fingerprint slowdown costs deferred");
    const Node *fingerprint = node_optional(root, "fingerprint", NODE_STRING);
    const Node *deferred = node_optional(root, "deferred", NODE_OBJECT);
    const Node *tables = (deferred ? node_optional : node_require)(root, "costs", NODE_OBJECT);
    Costs *costs = NEW(Costs, 1);
    costs->name = node_require(root, "name", NODE_STRING)->string;
    costs->fingerprint = fingerprint ? fingerprint->string : NULL;
    costs->slowdowns = read_slowdowns(node_optional(root, "slowdown", NODE_OBJECT));
    costs->tables = read_tables(tables);
    costs->others = read_tables(deferred);
    return costs;
}

const Costs *costs_load(const char *path, Mode mode) {
    const Costs *stored = costs_parse(source_read(path, LARGEST_FILE, NOWHERE));
    if (mode != MODE_DEFERRED)
        return stored;
    Costs *costs = NEW(Costs, 1);
    *costs = *stored;
    costs->tables = stored->others;
    costs->others = stored->tables;
    costs->is_deferred = true;
    return costs;
}

static void add_number(Buffer *out, double value) {
    int decimals = 0;
    value = value < SMALLEST_FIGURE ? 0 : value;
    double scaled = value;
    for (; scaled > 0 && scaled < 99.95 && decimals < MOST_DECIMALS; decimals++)
        scaled *= 10;
    buffer_format(out, "%.*f", decimals, fmin(value, LARGEST_FIGURE));
}

/* Appends `"name": `, after a comma unless it is the first, and after `space`. */
static void add_key(Buffer *out, size_t index, const char *space, const char *name) {
    buffer_format(out, "%s%s", index ? "," : "", index || *space == '\n' ? space : "");
    buffer_add_json_string(out, name);
    buffer_add(out, ": ");
}

static void add_figures(Buffer *out, Figures figures, const char *space) {
    buffer_add_char(out, '{');
    for (size_t i = 0; i < figures.count; i++) {
        add_key(out, i, space, figures.items[i].name);
        add_number(out, figures.items[i].value);
    }
    buffer_add(out, figures.count && *space == '\n' ? "\n      }" : "}");
}

static void add_table(Buffer *out, const CostTable *table) {
    const char *line = "\n        ";
    buffer_add(out, "{\n      \"units\": ");
    add_figures(out, table->units, line);
    buffer_add(out, ",\n      \"row\": ");
    add_number(out, table->row);
    buffer_add(out, ",\n      \"factors\": {");
    for (size_t i = 0; i < table->factors.count; i++) {
        add_key(out, i, line, table->factors.items[i].axis);
        add_figures(out, table->factors.items[i].labels, " ");
    }
    buffer_format(out, "%s},\n      \"rows\": ", table->factors.count ? "\n      " : "");
    add_figures(out, table->rows, line);
    buffer_add(out, "\n    }");
}

static void add_tables(Buffer *out, const char *key, CostTables tables) {
    if (!tables.count)
        return;
    buffer_format(out, ",\n  \"%s\": {", key);
    for (size_t i = 0; i < tables.count; i++) {
        add_key(out, i, "\n    ", tables.items[i].name);
        add_table(out, &tables.items[i]);
    }
    buffer_add(out, "\n  }");
}

void costs_write(const Costs *costs, Buffer *out) {
    CostTables deferred = costs->is_deferred ? costs->tables : costs->others;
    buffer_format(out, "{\n  \"version\": %d,\n  \"name\": ", deferred.count ? COSTS_VERSION : 1);
    buffer_add_json_string(out, costs->name);
    if (costs->fingerprint) {
        add_key(out, 1, "\n  ", "fingerprint");
        buffer_add_json_string(out, costs->fingerprint);
    }
    buffer_add(out, ",\n  \"slowdown\": {");
    for (size_t i = 0; i < costs->slowdowns.count; i++) {
        add_key(out, i, " ", arena_format("%u", (unsigned)costs->slowdowns.items[i].jobs));
        add_number(out, costs->slowdowns.items[i].factor);
    }
    buffer_add_char(out, '}');
    add_tables(out, "costs", costs->is_deferred ? costs->others : costs->tables);
    add_tables(out, "deferred", deferred);
    buffer_add(out, "\n}\n");
}

const CostTable *costs_table(const Costs *costs, const char *name) {
    for (size_t i = 0; costs && i < costs->tables.count; i++)
        if (text_equal(costs->tables.items[i].name, name))
            return &costs->tables.items[i];
    return NULL;
}

const Figure *costs_figure(Figures figures, const char *name) {
    for (size_t i = 0; i < figures.count; i++)
        if (text_equal(figures.items[i].name, name))
            return &figures.items[i];
    return NULL;
}

double costs_slowdown(Slowdowns slowdowns, double jobs) {
    Slowdown below = {1, 1};
    for (size_t i = 0; i < slowdowns.count && jobs > below.jobs; i++) {
        Slowdown above = slowdowns.items[i];
        if (jobs < above.jobs)
            return below.factor + ((above.factor - below.factor) * (jobs - below.jobs) /
                                   (above.jobs - below.jobs));
        below = above;
    }
    return below.factor;
}
