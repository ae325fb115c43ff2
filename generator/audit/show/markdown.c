#include "audit/show/formats.h"

#include "audit/show/summary.h"
#include "base/text.h"

#include <string.h>

static void add_text(Buffer *out, const char *before, const char *text, const char *after) {
    buffer_add(out, before);
    for (const char *c = text; *c; c++) {
        /* An underscore inside a word starts no emphasis. */
        bool is_inside = *c == '_' && c > text && c[-1] != '_' && text_is_word_char(c[-1]) &&
                         c[1] != '_' && text_is_word_char(c[1]);
        if (strchr("\\`*_[]<>|&~$#", *c) && !is_inside)
            buffer_add_char(out, '\\');
        buffer_add_char(out, *c);
    }
    buffer_add(out, after);
}

static void add_table(Buffer *out, const Table *table) {
    add_text(out, "\n## ", table->title, "\n\n|");
    for (const Column *column = table->columns; column->key; column++)
        add_text(out, " ", column->heading, " |");
    buffer_add(out, "\n|");
    for (const Column *column = table->columns; column->key; column++)
        buffer_add(out, column->kind == CELL_TEXT ? "---|" : "--:|");
    foreach (row, table->rows) {
        buffer_add_char(out, '\n');
        for (const Column *column = table->columns; column->key; column++)
            add_text(out, column == table->columns ? "| " : " | ", tables_cell(row, column), "");
        Strings details = tables_details(row);
        for (size_t i = 0; i < details.count; i++)
            add_text(out, "<br>", details.items[i], "");
        buffer_add(out, " |");
    }
    buffer_add_char(out, '\n');
    if (table->more)
        buffer_format(out, "\nAnd %s more.\n", text_count(table->more));
}

void show_markdown(Buffer *out, const json_t *report, Extent extent) {
    buffer_add(out, "# instgen audit\n\n");
    Strings summary = summary_lines(report);
    for (size_t i = 0; i < summary.count; i++)
        add_text(out, "- ", summary.items[i], "\n");
    Tables tables = tables_of(report, extent);
    for (size_t i = 0; i < tables.count; i++)
        add_table(out, &tables.items[i]);
}
