#include "audit/show/formats.h"

#include "base/text.h"

#include <string.h>

/* A longer name loses its middle. */
#define WIDEST 180

static const char *shorten(const char *text) {
    size_t length = strlen(text), head = WIDEST * 2 / 3, tail = length - WIDEST / 3;
    if (length <= WIDEST + 3)
        return text;
    while ((text[head] & 0xC0) == 0x80)
        head--;
    while ((text[tail] & 0xC0) == 0x80)
        tail++;
    return arena_format("%.*s...%s", (int)head, text, text + tail);
}

static const char *cell_of(const json_t *row, const Column *column) {
    return row ? shorten(tables_cell(row, column)) : column->heading;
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
        buffer_format(out, "      %s\n",
                      details.items[i][0] == '-' ? shorten(details.items[i]) : details.items[i]);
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
    buffer_format(out, "%s%s\n", out->length ? "\n" : "", shorten(table->title));
    add_row(out, table, widths.items, NULL);
    foreach (row, table->rows)
        add_row(out, table, widths.items, row);
    if (table->more)
        buffer_format(out, "  and %s more\n", text_count(table->more));
}

void show_terminal(Buffer *out, const json_t *report, Extent extent) {
    Strings summary = tables_summary(report);
    for (size_t i = 0; i < summary.count; i++)
        buffer_format(out, "%s\n", summary.items[i]);
    Tables tables = tables_of(report, extent);
    for (size_t i = 0; i < tables.count; i++)
        add_table(out, &tables.items[i]);
}
