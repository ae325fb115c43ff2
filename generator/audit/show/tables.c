#include "audit/show/tables.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

#define MOST_ITEMS 4

// clang-format off
#define INSTANCES {"instances", "instances", CELL_COUNT, false}
#define KERNELS {"kernels", "kernels", CELL_COUNT, false}
#define CODE {"code_bytes", "code", CELL_BYTES, false}
#define MEAN {"mean_code_bytes", "mean", CELL_BYTES, false}
#define STORED {"stored_bytes", "stored", CELL_BYTES, false}
#define SHARE {"share", "share", CELL_SHARE, false}
#define TIME {"ms", "time", CELL_TIME, false}
#define DEFERRED {"deferred", "deferred", CELL_COUNT, true}, {"prelinked", "prelinked", CELL_COUNT, true}
#define DEFERRED_BYTES {"ir_bytes", "IR", CELL_BYTES, true}, {"prelinked_bytes", "linked", CELL_BYTES, true}
#define NAME(heading) {"name", heading, CELL_TEXT, false}

static const Column architecture_columns[] = {
    NAME("architecture"), KERNELS, DEFERRED, CODE, MEAN, STORED, {"data_bytes", "as data", CELL_BYTES, true},
    {"ptx_bytes", "of it PTX", CELL_BYTES, false},
    {"lto_bytes", "LTO", CELL_BYTES, false},
    {"uncompressed_bytes", "uncompressed", CELL_BYTES, false}, {0}};
static const Column template_columns[] = {
    INSTANCES, KERNELS, DEFERRED, CODE, SHARE, MEAN, STORED, DEFERRED_BYTES, NAME("template"), {0}};
static const Column host_columns[] = {
    INSTANCES, {"copies", "copies", CELL_COUNT, false}, CODE, SHARE, MEAN, NAME("template"), {0}};
static const Column value_columns[] = {
    {"position", "position", CELL_TEXT, false}, {"factor", "costs", CELL_FACTOR, false}, INSTANCES,
    DEFERRED, CODE, SHARE, STORED, DEFERRED_BYTES, NAME("value"), {0}};
static const Column finding_columns[] = {
    {"saving_bytes", "saves", CELL_BYTES, false}, {"saving_code_bytes", "code", CELL_BYTES, false},
    {"kind", "kind", CELL_TEXT, false}, NAME("about"), {0}};
static const Column kind_columns[] = {
    NAME("kind"), {"findings", "findings", CELL_COUNT, false}, {"saving_kernels", "kernels", CELL_COUNT, false},
    {"saving_bytes", "saves", CELL_BYTES, false}, {"saving_code_bytes", "code", CELL_BYTES, false}, {0}};
static const Column command_columns[] = {TIME, NAME("output"), {0}};
static const Column outlier_columns[] = {
    TIME, {"median_ms", "median", CELL_TIME, false}, NAME("output"), {0}};
static const Column phase_columns[] = {
    {"architecture", "architecture", CELL_TEXT, false}, TIME, SHARE, NAME("phase"), {0}};
static const Column compile_columns[] = {TIME, NAME("source"), {0}};
static const Column change_columns[] = {
    {"instances_change", "instances", CELL_COUNT_CHANGE, false},
    {"kernels_change", "kernels", CELL_COUNT_CHANGE, false},
    {"code_bytes_change", "code", CELL_BYTES_CHANGE, false},
    {"stored_bytes_change", "stored", CELL_BYTES_CHANGE, false}, {"state", "state", CELL_TEXT, false},
    {"kind", "kind", CELL_TEXT, false}, NAME("name"), {0}};
static const Column budget_columns[] = {
    NAME("budget"), {"limit", "limit", CELL_COUNT, false}, {"actual", "actual", CELL_COUNT, false},
    {"state", "state", CELL_TEXT, false}, {0}};
// clang-format on

static const char *format_number(double number, CellKind kind) {
    const char *sign = number > 0 ? "+" : (number < 0 ? "-" : "");
    switch (kind) {
    case CELL_BYTES:
        return document_bytes(number);
    case CELL_SHARE:
        return arena_format("%.0f%%", 100 * number);
    case CELL_FACTOR:
        return arena_format("%.*f times", number == round(number) && number > 1 ? 0 : 1, number);
    case CELL_TIME:
        return arena_format("%.2f s", number / 1e3);
    case CELL_COUNT_CHANGE:
        return arena_format("%s%s", sign, text_count((uint64_t)fabs(number)));
    case CELL_BYTES_CHANGE:
        return arena_format("%s%s", sign, document_bytes(fabs(number)));
    default:
        return text_count(number > 0 ? (uint64_t)number : 0);
    }
}

const char *tables_cell(const json_t *row, const Column *column) {
    const json_t *value = json_object_get(row, column->key);
    bool is_position = text_equal(column->key, "position") || text_equal(column->key, "factor");
    if (!value || (is_position && json_object_get(row, "continues")))
        return "";
    if (json_is_null(value))
        return "unreadable";
    if (column->kind == CELL_FACTOR && json_object_get(row, "tied"))
        return arena_format("with %s", document_text(row, "tied"));
    return json_is_string(value) ? json_string_value(value)
                                 : format_number(json_number_value(value), column->kind);
}

Strings tables_details(const json_t *row) {
    Strings lines = {0};
    const json_t *items = json_object_get(row, "items"), *rule = json_object_get(row, "rule");
    if (json_object_get(row, "message"))
        *LIST_ADD(lines) = document_text(row, "message");
    if (rule)
        *LIST_ADD(lines) = arena_format("consider: %s", document_dump(rule, 0));
    for (size_t i = 0; i < json_array_size(items) && i < MOST_ITEMS; i++)
        *LIST_ADD(lines) = arena_format("- %s", json_string_value(json_array_get(items, i)));
    if (json_array_size(items) > MOST_ITEMS)
        *LIST_ADD(lines) =
            arena_format("- and %s more", text_count(json_array_size(items) - MOST_ITEMS));
    return lines;
}

static const char *plural(const json_t *object, const char *key, const char *noun) {
    return text_plural((uint64_t)document_number(object, key), noun);
}

static const char *shown(const json_t *object, const char *key, CellKind kind) {
    return format_number(document_number(object, key), kind);
}

/* The axis that multiplies the most, and the value that is furthest above its even share. */
static const char *describe_axes(const json_t *spec) {
    const json_t *dearest = NULL, *axis_of_value = NULL, *largest = NULL;
    double most = 0;
    foreach (axis, json_object_get(spec, "axes")) {
        const json_t *values = json_object_get(axis, "values"), *first = json_array_get(values, 0);
        double excess = document_number(first, "share") * (double)json_array_size(values);
        if (document_number(axis, "factor") > document_number(dearest, "factor"))
            dearest = axis;
        if (json_array_size(values) > 1 && excess > most) {
            most = excess;
            axis_of_value = axis;
            largest = first;
        }
    }
    if (!largest)
        return "";
    return arena_format(" %s costs %s; %s=%s is %s of the bytes.", document_text(dearest, "name"),
                        shown(dearest, "factor", CELL_FACTOR), document_text(axis_of_value, "name"),
                        document_text(largest, "name"), shown(largest, "share", CELL_SHARE));
}

static const char *describe_device_code(const json_t *report) {
    const json_t *totals = json_object_get(report, "totals");
    const char *stored = shown(totals, "stored_bytes", CELL_BYTES);
    if (json_is_null(json_object_get(totals, "kernels")))
        return arena_format("%s unreadable; %s stored.", plural(totals, "unreadable", "image"),
                            stored);
    if (document_number(totals, "kernels") == 0)
        return arena_format("%s of device code is stored, with no kernel in machine code.", stored);
    return arena_format(
        "%s of %s for %s: %s of code, %s stored%s.", plural(totals, "kernels", "kernel"),
        text_plural(json_array_size(json_object_get(report, "templates")), "template"),
        text_plural(json_array_size(json_object_get(report, "architectures")), "architecture"),
        shown(totals, "code_bytes", CELL_BYTES), stored,
        document_number(totals, "unreadable") > 0
            ? arena_format("; %s unreadable", plural(totals, "unreadable", "more image"))
            : "");
}

Strings tables_summary(const json_t *report) {
    Strings lines = {0};
    const json_t *totals = json_object_get(report, "totals");
    if (json_array_size(json_object_get(report, "architectures")))
        *LIST_ADD(lines) = describe_device_code(report);
    if (document_number(totals, "deferred") > 0)
        *LIST_ADD(lines) = arena_format(
            "Deferred: %s, with %s of IR and names. Of those, prelinked: %s, in %s.",
            plural(totals, "deferred", "kernel"), shown(totals, "ir_bytes", CELL_BYTES),
            shown(totals, "prelinked", CELL_COUNT), shown(totals, "prelinked_bytes", CELL_BYTES));
    if (document_number(totals, "host_instances") > 0)
        *LIST_ADD(lines) =
            arena_format("%s: %s of code.", plural(totals, "host_instances", "host instance"),
                         shown(totals, "host_code_bytes", CELL_BYTES));
    foreach (spec, json_object_get(report, "specs"))
        *LIST_ADD(lines) =
            arena_format("%s: found %s of %s, from a product of %s; %s of code%s.%s",
                         document_text(spec, "name"), shown(spec, "instances", CELL_COUNT),
                         plural(spec, "rows", "built row"),
                         shown(json_object_get(spec, "counts"), "product", CELL_COUNT),
                         shown(spec, "code_bytes", CELL_BYTES),
                         json_object_get(spec, "deferred")
                             ? arena_format(" and %s of IR", shown(spec, "ir_bytes", CELL_BYTES))
                             : "",
                         describe_axes(spec));
    foreach (build, json_object_get(report, "builds"))
        *LIST_ADD(lines) =
            arena_format("%s: %s of commands in %s, a parallelism of %.1f with at most %s%s.",
                         document_text(build, "name"), shown(build, "ms", CELL_TIME),
                         shown(build, "wall_ms", CELL_TIME), document_number(build, "parallelism"),
                         plural(build, "peak_jobs", "job"),
                         document_number(build, "runs") > 1
                             ? arena_format(" (the largest of %s)", plural(build, "runs", "run"))
                             : "");
    foreach (note, json_object_get(report, "notes"))
        *LIST_ADD(lines) = json_string_value(note);
    return lines;
}

static const Column *columns_in_use(const Table *table) {
    LIST(Column) used = {0};
    for (const Column *column = table->columns; column->key; column++) {
        bool is_used = !column->is_optional;
        foreach (row, is_used ? NULL : table->rows)
            is_used |= document_number(row, column->key) > 0;
        if (is_used)
            *LIST_ADD(used) = *column;
    }
    LIST_ADD(used)->key = NULL;
    return used.items;
}

static void add_table(Tables *tables, Table table, size_t limit) {
    json_t *all = table.rows;
    table.rows = json_array();
    foreach (row, all)
        if (row_at < limit)
            json_array_append(table.rows, row);
    table.more += json_array_size(all) - json_array_size(table.rows);
    table.columns = columns_in_use(&table);
    if (json_array_size(table.rows))
        *LIST_ADD(*tables) = table;
}

/* A list of the report, or of one of its parts, that is a table as it stands. */
static void add_list(Tables *tables, const json_t *owner, const char *key, const char *title,
                     const Column *columns, size_t limit) {
    add_table(
        tables,
        (Table){key, document_text(owner, "name"), title, columns, json_object_get(owner, key), 0},
        limit);
}

/* The values of the axes or arguments that have more than one. */
static void add_values(Tables *tables, const json_t *owner, const char *key, size_t limit) {
    const char *name = document_text(owner, "name");
    Table table = {key,           name,         arena_format("The %s of %s", key, name),
                   value_columns, json_array(), 0};
    foreach (position, json_object_get(owner, key)) {
        json_t *values = json_object_get(position, "values");
        foreach (value, json_array_size(values) > 1 ? values : NULL) {
            table.more += value_at >= limit;
            if (value_at >= limit)
                continue;
            json_t *row = json_copy(value);
            json_object_set(row, "position", json_object_get(position, "name"));
            json_object_set(row, "factor", json_object_get(position, "factor"));
            if (json_object_get(position, "tied"))
                json_object_set(row, "tied", json_object_get(position, "tied"));
            if (value_at)
                json_object_set_new(row, "continues", json_true());
            json_array_append_new(table.rows, row);
        }
    }
    add_table(tables, table, SIZE_MAX);
}

static void add_arguments(Tables *tables, const json_t *templates, Extent extent) {
    size_t before = tables->count;
    foreach (template, templates)
        if (tables->count - before < extent.templates &&
            (!extent.filter || strstr(document_text(template, "name"), extent.filter)))
            add_values(tables, template, "arguments", extent.rows);
}

/* The sums of each kind of finding, and the largest findings. Every kind has at least one. */
static void add_findings(Tables *tables, const json_t *report, size_t limit) {
    static const char *const sums[] = {"saving_kernels", "saving_bytes", "saving_code_bytes"};
    Table kinds = {"savings", "", "Savings, which may overlap", kind_columns, json_array(), 0};
    Table findings = {"findings", "", "Findings", finding_columns, json_array(), 0};
    Map seen = {0};
    foreach (finding, json_object_get(report, "findings")) {
        const char *name = document_text(finding, "kind");
        bool is_first = map_add(&seen, name);
        json_t *kind = is_first ? document_add_named(kinds.rows, name)
                                : json_array_get(kinds.rows, map_find(&seen, name));
        document_set_count(kind, "findings", (uint64_t)document_number(kind, "findings") + 1);
        for (size_t i = 0; i < COUNT_OF(sums); i++)
            document_set_count(
                kind, sums[i],
                (uint64_t)(document_number(kind, sums[i]) + document_number(finding, sums[i])));
        if (is_first || finding_at < limit)
            json_array_append(findings.rows, finding);
        else
            findings.more++;
    }
    document_rank(kinds.rows, "saving_bytes");
    /* People need the sums only where findings are left out; an output without limits has all. */
    add_table(tables, kinds, findings.more || limit == SIZE_MAX ? SIZE_MAX : 0);
    add_table(tables, findings, SIZE_MAX);
}

/* The largest changes of each kind, whether up or down. With a spec's axes, the arguments would
 * only say the same again. */
static void add_changes(Tables *tables, const json_t *report, size_t limit) {
    static const char *const kinds[] = {"total",    "data",          "architecture",
                                        "spec",     "axis",          "template",
                                        "argument", "host template", "host argument"};
    Table table = {"changes", "", "Changes from the baseline", change_columns, json_array(), 0};
    bool has_specs = json_array_size(json_object_get(report, "specs"));
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        json_t *rows = json_array();
        foreach (change, json_object_get(report, "changes"))
            if (text_equal(document_text(change, "kind"), kinds[k]) &&
                (k != 1 || document_number(change, "stored_bytes_change") != 0)) {
                json_t *row = json_copy(change);
                json_object_set_new(row, "rank",
                                    json_real(fabs(document_number(row, "code_bytes_change")) +
                                              document_number(row, "own_growth_bytes")));
                json_array_append_new(rows, row);
            }
        document_rank(rows, "rank");
        bool is_repeat = has_specs && limit < SIZE_MAX && text_ends_with(kinds[k], "argument");
        foreach (row, rows)
            if (!is_repeat && (row_at < limit || k == 0))
                json_array_append(table.rows, row);
            else
                table.more++;
    }
    add_table(tables, table, SIZE_MAX);
}

Tables tables_of(const json_t *report, Extent extent) {
    Tables tables = {0};
    const json_t *templates = json_object_get(report, "templates");
    add_list(&tables, report, "architectures", "Architectures", architecture_columns, SIZE_MAX);
    add_list(&tables, report, "templates", "Kernel templates", template_columns, extent.rows);
    foreach (spec, json_object_get(report, "specs"))
        add_values(&tables, spec, "axes", extent.rows);
    /* Unless asked for, arguments stand in for axes, and the host's for those of kernels. */
    bool is_asked = extent.filter || extent.templates == SIZE_MAX;
    bool has_specs = json_array_size(json_object_get(report, "specs"));
    if (is_asked || !has_specs)
        add_arguments(&tables, templates, extent);
    add_list(&tables, report, "host_templates", "Host templates", host_columns, extent.rows);
    if (is_asked || (!has_specs && !json_array_size(templates)))
        add_arguments(&tables, json_object_get(report, "host_templates"), extent);
    add_findings(&tables, report, extent.rows);
    foreach (build, json_object_get(report, "builds")) {
        const char *name = document_text(build, "name");
        add_list(&tables, build, "commands", arena_format("The slowest commands of %s", name),
                 command_columns, extent.rows);
        add_list(&tables, build, "outliers", "Outliers among the compiles", outlier_columns,
                 extent.rows);
    }
    add_list(&tables, report, "phases", "Phases of nvcc", phase_columns, SIZE_MAX);
    add_list(&tables, report, "compiles", "The slowest sources, by nvcc", compile_columns,
             extent.rows);
    add_changes(&tables, report, extent.rows);
    add_list(&tables, report, "budgets", "Budgets", budget_columns, SIZE_MAX);
    return tables;
}
