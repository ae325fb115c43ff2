#include "audit/show/formats.h"

#include "audit/show/shorten.h"
#include "audit/show/summary.h"
#include "base/template.h"
#include "base/text.h"

#include <string.h>

/* A page can be searched, so it holds at least this many rows, of which it shows the first. */
#define LEAST_ROWS 2000
#define LONGEST_TOOLTIP 1500
/* The values of one position that get tiles, and the width of a tile's label. */
#define MOST_VALUES 60
#define WIDEST_LABEL 30

/* `text` with the characters that could be markup written by their numbers. */
static const char *escape(const char *text, bool in_script) {
    Buffer out = {0};
    for (const char *c = text; *c; c++) {
        if (in_script && strchr("<>&", *c))
            buffer_format(&out, "\\u%04x", (unsigned)*c);
        else if (!in_script && strchr("<>&\"'", *c))
            buffer_format(&out, "&#%d;", *c);
        else
            buffer_add_char(&out, *c);
    }
    return buffer_text(&out);
}

static void set_texts(Scope *scope, const char *name, Strings texts) {
    for (size_t i = 0; i < texts.count; i++)
        texts.items[i] = escape(texts.items[i], false);
    scope_set_strings(scope, name, texts);
}

static void add_cell(Scope *scope, const char *list, const Column *column, const char *text) {
    Scope *cell = scope_add(scope, list);
    scope_set(cell, "text", escape(text, false));
    scope_set(cell, "heading", column->heading);
    scope_set(cell, "class",
              column->kind != CELL_TEXT ? "number"
                                        : (text_equal(column->key, "name") ? "name" : "word"));
}

/* Every source of a finding, if the row names only some. */
static const char *all_sources(const json_t *row) {
    enum { SHOWN = 3 };
    Buffer text = {0};
    foreach (source, json_array_size(json_object_get(row, "sources")) > SHOWN
                         ? json_object_get(row, "sources")
                         : NULL)
        buffer_add_item(&text, ", ", json_string_value(source));
    return escape(buffer_text(&text), false);
}

static void add_table(Scope *page, const Table *table) {
    Scope *scope = scope_add(page, "tables");
    scope_set(scope, "key", table->key);
    scope_set(scope, "title", escape(shorten_text(table->title, LONGEST_TOOLTIP), false));
    scope_set(scope, "more", table->more ? text_count(table->more) : NULL);
    for (const Column *column = table->columns; column->key; column++)
        add_cell(scope, "headings", column, column->heading);
    foreach (row, table->rows) {
        Scope *line = scope_add(scope, "rows");
        const char *name = json_object_get(row, "short") ? document_text(row, "name") : "";
        scope_set(line, "name", escape(shorten_text(name, LONGEST_TOOLTIP), false));
        scope_set_flag(line, "folded", json_object_get(row, "folded"));
        for (const Column *column = table->columns; column->key; column++)
            add_cell(line, "cells", column, tables_cell(row, column));
        set_texts(line, "details", tables_details(row));
        scope_set(line, "sources", all_sources(row));
    }
}

/* Copies of the first things in a list, each with a "label" that tells it from the others. */
static json_t *label_things(const json_t *things, size_t limit) {
    Strings names = {0};
    json_t *copies = json_array();
    foreach (thing, things)
        if (thing_at < limit) {
            *LIST_ADD(names) = document_text(thing, "name");
            json_array_append_new(copies, json_copy(thing));
        }
    Strings labels = shorten_names(names, WIDEST_LABEL);
    for (size_t i = 0; i < names.count; i++) {
        document_set_text(json_array_get(copies, i), "label", labels.items[i]);
        document_set_text(json_array_get(copies, i), "name",
                          shorten_text(names.items[i], LONGEST_TOOLTIP));
    }
    return copies;
}

/* Templates or specs as the treemap needs them, with the positions that have several values. */
static json_t *tiles_of(const json_t *things, const char *key) {
    json_t *tiles = label_things(things, SIZE_MAX);
    foreach (tile, tiles) {
        json_t *positions = json_array();
        foreach (position, json_object_get(tile, key)) {
            const json_t *values = json_object_get(position, "values");
            if (json_array_size(values) < 2)
                continue;
            json_t *copy = json_copy(position);
            json_object_set_new(copy, "values", label_things(values, MOST_VALUES));
            document_set_count(copy, "count", json_array_size(values));
            json_array_append_new(positions, copy);
        }
        json_object_del(tile, key);
        json_object_del(tile, "architectures");
        json_object_set_new(tile, "positions", positions);
    }
    return tiles;
}

void show_html(Buffer *out, const json_t *report, Extent extent) {
    Scope *page = scope_new(NULL);
    set_texts(page, "summary", summary_lines(report));
    extent.unfolded = extent.rows;
    extent.rows = extent.rows > LEAST_ROWS ? extent.rows : LEAST_ROWS;
    Tables tables = tables_of(report, extent);
    scope_set(page, "tables", NULL);
    for (size_t i = 0; i < tables.count; i++)
        add_table(page, &tables.items[i]);
    json_t *data = json_pack(
        "{so so so sO}", "templates", tiles_of(json_object_get(report, "templates"), "arguments"),
        "host_templates", tiles_of(json_object_get(report, "host_templates"), "arguments"), "specs",
        tiles_of(json_object_get(report, "specs"), "axes"), "builds",
        json_object_get(report, "builds"));
    scope_set(page, "data", escape(document_dump(data, JSON_COMPACT), true));
    scope_set(page, "style", template_text("audit.css"));
    scope_set(page, "script", template_text("audit.js"));
    template_render(out, "audit.html", page);
}
