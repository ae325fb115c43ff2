#include "audit/show/tables.h"

#include "audit/show/shorten.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define MOST_ITEMS 3
#define WIDEST_NAME 90
#define WIDEST_SOURCE 60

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
    {"saving_bytes", "saves", CELL_BYTES, false}, {"alone_bytes", "alone", CELL_BYTES, false},
    {"kind", "kind", CELL_TEXT, false}, NAME("about"), {0}};
static const Column kind_columns[] = {
    NAME("kind"), {"findings", "findings", CELL_COUNT, false}, {"saving_kernels", "kernels", CELL_COUNT, false},
    {"saving_bytes", "saves", CELL_BYTES, false}, {"saving_code_bytes", "code", CELL_BYTES, false}, {0}};
static const Column part_columns[] = {STORED, SHARE, NAME("part"), {0}};
static const Column unused_columns[] = {
    {"ran", "ran", CELL_COUNT, false}, {"instances", "never ran", CELL_COUNT, false}, CODE,
    {"stored_bytes", "saves", CELL_BYTES, false}, {"ms", "time", CELL_TIME, true}, NAME("template"), {0}};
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

const char *tables_number(double number, CellKind kind) {
    const char *sign = number > 0 ? "+" : (number < 0 ? "-" : "");
    switch (kind) {
    case CELL_BYTES:
        return document_bytes(number);
    case CELL_SHARE:
        return arena_format("%.0f%%", 100 * number);
    case CELL_FACTOR:
        return arena_format("%.*f times", number == round(number) && number > 1 ? 0 : 1, number);
    case CELL_TIME:
        return number < 6e5 ? arena_format("%.2f s", number / 1e3)
                            : arena_format("%.1f min", number / 6e4);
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
    if (text_equal(column->key, "name") && json_object_get(row, "short"))
        return document_text(row, "short");
    bool is_position = text_equal(column->key, "position") || text_equal(column->key, "factor");
    if (!value || (is_position && json_object_get(row, "continues")))
        return "";
    if (json_is_null(value))
        return "unreadable";
    if (text_equal(column->key, "position") && json_object_get(row, "parameter"))
        return document_text(row, "parameter");
    if (column->kind == CELL_FACTOR && json_object_get(row, "tied"))
        return arena_format("with %s", document_text(row, "leader"));
    return json_is_string(value) ? json_string_value(value)
                                 : tables_number(json_number_value(value), column->kind);
}

static Strings first_of(const json_t *list) {
    Strings texts = {0};
    foreach (item, list)
        if (item_at < MOST_ITEMS)
            *LIST_ADD(texts) = json_string_value(item);
    return texts;
}

static const char *and_more(const json_t *list) {
    size_t count = json_array_size(list);
    return count > MOST_ITEMS ? arena_format("and %s more", text_count(count - MOST_ITEMS)) : NULL;
}

/* An item is a name, or two with " = " between them. */
static void add_items(Strings *lines, const json_t *list) {
    Strings items = first_of(list), names = {0};
    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.items[i], *sign = strstr(item, " = ");
        *LIST_ADD(names) = sign ? arena_copy(item, (size_t)(sign - item)) : item;
        if (sign)
            *LIST_ADD(names) = sign + strlen(" = ");
    }
    names = shorten_names(names, WIDEST_NAME);
    for (size_t i = 0, next = 0; i < items.count; i++) {
        *LIST_ADD(*lines) = arena_format("- %s", names.items[next++]);
        if (strstr(items.items[i], " = "))
            *LIST_ADD(*lines) = arena_format("  = %s", names.items[next++]);
    }
    if (and_more(list))
        *LIST_ADD(*lines) = arena_format("- %s", and_more(list));
}

Strings tables_details(const json_t *row) {
    Strings lines = {0};
    const json_t *rule = json_object_get(row, "rule"), *sources = json_object_get(row, "sources");
    if (json_object_get(row, "message"))
        *LIST_ADD(lines) = document_text(row, "message");
    if (rule)
        *LIST_ADD(lines) = arena_format("consider: %s", document_dump(rule, 0));
    if (json_array_size(sources))
        *LIST_ADD(lines) = arena_format(
            "in %s%s%s", text_join(shorten_names(first_of(sources), WIDEST_SOURCE), ", "),
            and_more(sources) ? " " : "", and_more(sources) ? and_more(sources) : "");
    /* The items of these are their sources again. */
    if (!text_is_among(document_text(row, "kind"), " duplicate compression "))
        add_items(&lines, json_object_get(row, "items"));
    return lines;
}

/* Shortens the names of the rows from `first` on, which are the table's own copies. */
static void shorten_rows(json_t *rows, size_t first) {
    Strings names = {0};
    for (size_t i = first; i < json_array_size(rows); i++)
        *LIST_ADD(names) = document_text(json_array_get(rows, i), "name");
    Strings shortened = shorten_names(names, WIDEST_NAME);
    for (size_t i = 0; i < names.count; i++)
        if (shortened.items[i] != names.items[i])
            document_set_text(json_array_get(rows, first + i), "short", shortened.items[i]);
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

/* Adds the first rows of a ranking to a table, as copies. */
static void add_rows(Table *table, const json_t *ranking, Extent extent) {
    size_t first = json_array_size(table->rows);
    foreach (row, ranking) {
        if (row_at >= extent.rows) {
            table->more++;
            continue;
        }
        json_t *copy = json_copy(row);
        if (row_at >= extent.unfolded)
            json_object_set_new(copy, "folded", json_true());
        json_array_append_new(table->rows, copy);
    }
    if (extent.rows != SIZE_MAX)
        shorten_rows(table->rows, first);
}

static void add_table(Tables *tables, Table table) {
    table.columns = columns_in_use(&table);
    if (json_array_size(table.rows))
        *LIST_ADD(*tables) = table;
}

/* A list of the report, or of one of its parts, that is a table as it stands. */
static void add_list(Tables *tables, const json_t *owner, const char *key, const char *title,
                     const Column *columns, Extent extent) {
    Table table = {key, document_text(owner, "name"), title, columns, json_array(), 0};
    add_rows(&table, json_object_get(owner, key), extent);
    add_table(tables, table);
}

/* What people call the position with this name. */
static const char *label_of(const json_t *positions, const char *name) {
    foreach (position, positions)
        if (text_equal(document_text(position, "name"), name) &&
            json_object_get(position, "parameter"))
            return document_text(position, "parameter");
    return name;
}

/* The values of the axes or arguments that have more than one. */
static void add_values(Tables *tables, const json_t *owner, const char *key, Extent extent) {
    const char *name = document_text(owner, "name");
    Table table = {key,           name,         arena_format("The %s of %s", key, name),
                   value_columns, json_array(), 0};
    foreach (position, json_object_get(owner, key)) {
        json_t *values = json_object_get(position, "values");
        size_t first = json_array_size(table.rows);
        add_rows(&table, json_array_size(values) > 1 ? values : NULL, extent);
        for (size_t i = first; i < json_array_size(table.rows); i++) {
            json_t *row = json_array_get(table.rows, i);
            json_object_set(row, "position", json_object_get(position, "name"));
            json_object_set(row, "parameter", json_object_get(position, "parameter"));
            json_object_set(row, "factor", json_object_get(position, "factor"));
            json_object_set(row, "tied", json_object_get(position, "tied"));
            if (json_object_get(position, "tied"))
                document_set_text(
                    row, "leader",
                    label_of(json_object_get(owner, key), document_text(position, "tied")));
            if (i > first)
                json_object_set_new(row, "continues", json_true());
        }
    }
    add_table(tables, table);
}

static void add_arguments(Tables *tables, const json_t *templates, Extent extent) {
    size_t before = tables->count;
    foreach (template, templates)
        if (tables->count - before < extent.templates &&
            (!extent.filter || strstr(document_text(template, "name"), extent.filter)))
            add_values(tables, template, "arguments", extent);
}

/* The sums of each kind of finding, and the largest findings. Every kind has at least one. */
static void add_findings(Tables *tables, const json_t *report, Extent extent) {
    static const char *const sums[] = {"saving_kernels", "saving_bytes", "saving_code_bytes"};
    Table kinds = {"savings", "", "Savings by kind", kind_columns, json_array(), 0};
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
        if (!is_first && finding_at >= extent.rows) {
            findings.more++;
            continue;
        }
        json_t *row = json_copy(finding);
        if (!is_first && finding_at >= extent.unfolded)
            json_object_set_new(row, "folded", json_true());
        json_array_append_new(findings.rows, row);
    }
    document_rank(kinds.rows, "saving_bytes");
    if (extent.rows != SIZE_MAX)
        shorten_rows(findings.rows, 0);
    /* People need the sums only of many findings; an output without limits has all. */
    if (json_array_size(findings.rows) + findings.more > MOST_ITEMS || extent.rows == SIZE_MAX)
        add_table(tables, kinds);
    add_table(tables, findings);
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
    if (limit != SIZE_MAX)
        shorten_rows(table.rows, 0);
    add_table(tables, table);
}

Tables tables_of(const json_t *report, Extent extent) {
    Tables tables = {0};
    const json_t *templates = json_object_get(report, "templates");
    Extent whole = {.rows = SIZE_MAX, .unfolded = SIZE_MAX};
    add_findings(&tables, report, extent);
    Table unused = {"unused", "", "Kernels that never ran", unused_columns, json_array(), 0};
    add_rows(&unused, json_object_get(json_object_get(report, "profile"), "templates"), extent);
    add_table(&tables, unused);
    add_list(&tables, report, "parts", "What is stored", part_columns, whole);
    add_list(&tables, report, "architectures", "Architectures", architecture_columns, whole);
    add_list(&tables, report, "templates", "Kernel templates", template_columns, extent);
    foreach (spec, json_object_get(report, "specs"))
        add_values(&tables, spec, "axes", extent);
    /* Unless asked for, arguments stand in for axes, and the host's for those of kernels. */
    bool is_asked = extent.filter || extent.templates == SIZE_MAX;
    bool has_specs = json_array_size(json_object_get(report, "specs"));
    if (is_asked || !has_specs)
        add_arguments(&tables, templates, extent);
    add_list(&tables, report, "host_templates", "Host templates", host_columns, extent);
    if (is_asked || (!has_specs && !json_array_size(templates)))
        add_arguments(&tables, json_object_get(report, "host_templates"), extent);
    foreach (build, json_object_get(report, "builds")) {
        const char *name = document_text(build, "name");
        add_list(&tables, build, "commands", arena_format("The slowest commands of %s", name),
                 command_columns, extent);
        add_list(&tables, build, "outliers", "Outliers among the compiles", outlier_columns,
                 extent);
    }
    add_list(&tables, report, "phases", "Phases of nvcc", phase_columns, whole);
    add_list(&tables, report, "compiles", "The slowest sources, by nvcc", compile_columns, extent);
    add_changes(&tables, report, extent.unfolded < extent.rows ? extent.unfolded : extent.rows);
    add_list(&tables, report, "budgets", "Budgets", budget_columns, whole);
    return tables;
}
