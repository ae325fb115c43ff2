#include "audit/show/formats.h"

#include "audit/show/shorten.h"
#include "audit/show/summary.h"
#include "base/text.h"

#include <string.h>

/* Sentences are wrapped at this column. */
#define WIDTH 116

/* Adds a text that may take several lines. A rule or a name stays on one, so it can be copied. */
static void add_detail(Buffer *out, const char *text, bool is_sentence) {
    enum { INDENT = 6 };
    while (*text) {
        size_t length = strlen(text);
        const char *space =
            is_sentence && length > WIDTH - INDENT ? memrchr(text, ' ', WIDTH - INDENT + 1) : NULL;
        length = space ? (size_t)(space - text) : length;
        buffer_format(out, "%*s%.*s\n", INDENT, "", (int)length, text);
        text += length + (space != NULL);
    }
}

static const char *cell_of(const json_t *row, const Column *column) {
    return row ? tables_cell(row, column) : column->heading;
}

/* A row, or with NULL the headings. */
static void add_row(Buffer *out, const Table *table, const size_t *widths, const json_t *row) {
    for (const Column *column = table->columns; column->key; column++) {
        int width = (int)widths[column - table->columns];
        if (column->kind == CELL_TEXT)
            width = column[1].key ? -width : 0;
        buffer_format(out, "  %*s", width, cell_of(row, column));
    }
    buffer_add_char(out, '\n');
    Strings details = tables_details(row);
    for (size_t i = 0; i < details.count; i++)
        add_detail(out, details.items[i], i == 0);
}

static void add_table(Buffer *out, const Table *table) {
    LIST(size_t) widths = {0};
    for (const Column *column = table->columns; column->key; column++) {
        size_t widest = strlen(column->heading);
        foreach (row, table->rows) {
            size_t width = strlen(cell_of(row, column));
            widest = width > widest ? width : widest;
        }
        *LIST_ADD(widths) = widest;
    }
    buffer_format(out, "%s%s\n", out->length ? "\n" : "",
                  shorten_text(table->title, (size_t)2 * WIDTH));
    add_row(out, table, widths.items, NULL);
    foreach (row, table->rows)
        add_row(out, table, widths.items, row);
    if (table->more)
        buffer_format(out, "  and %s more\n", text_count(table->more));
}

void show_terminal(Buffer *out, const json_t *report, Extent extent) {
    Strings summary = summary_lines(report);
    for (size_t i = 0; i < summary.count; i++)
        buffer_format(out, "%s\n", summary.items[i]);
    Tables tables = tables_of(report, extent);
    for (size_t i = 0; i < tables.count; i++)
        add_table(out, &tables.items[i]);
}
