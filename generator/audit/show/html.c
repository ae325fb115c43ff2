#include "audit/show/formats.h"

#include "base/template.h"
#include "base/text.h"

#include <string.h>

/* A page can be scrolled and searched, so it shows at least this much. */
#define LEAST_ROWS 25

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
    scope_set(cell, "class",
              column->kind != CELL_TEXT ? "number"
                                        : (text_equal(column->key, "name") ? "name" : "word"));
}

static void add_table(Scope *page, const Table *table) {
    Scope *scope = scope_add(page, "tables");
    scope_set(scope, "title", escape(table->title, false));
    scope_set(scope, "more", table->more ? text_count(table->more) : NULL);
    for (const Column *column = table->columns; column->key; column++)
        add_cell(scope, "headings", column, column->heading);
    foreach (row, table->rows) {
        Scope *line = scope_add(scope, "rows");
        for (const Column *column = table->columns; column->key; column++)
            add_cell(line, "cells", column, tables_cell(row, column));
        set_texts(line, "details", tables_details(row));
    }
}

void show_html(Buffer *out, const json_t *report, Extent extent) {
    static const char *const drawn[] = {"version", "templates", "host_templates", "specs",
                                        "builds"};
    Scope *page = scope_new(NULL);
    set_texts(page, "summary", tables_summary(report));
    extent.rows = extent.rows > LEAST_ROWS ? extent.rows : LEAST_ROWS;
    Tables tables = tables_of(report, extent);
    scope_set(page, "tables", NULL);
    for (size_t i = 0; i < tables.count; i++)
        add_table(page, &tables.items[i]);
    json_t *data = json_object();
    for (size_t i = 0; i < COUNT_OF(drawn); i++)
        json_object_set(data, drawn[i], json_object_get(report, drawn[i]));
    scope_set(page, "data", escape(document_dump(data, JSON_COMPACT), true));
    scope_set(page, "style", template_text("audit.css"));
    scope_set(page, "script", template_text("audit.js"));
    template_render(out, "audit.html", page);
}
