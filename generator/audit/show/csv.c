#include "audit/show/formats.h"

#include "audit/show/shorten.h"
#include "base/hash.h"
#include "base/text.h"

#include <string.h>

/* A spreadsheet's cell holds 32,767 characters. */
#define LONGEST_FIELD 32000

/* The same for every report, so that scripts can rely on them. `table` and `group` come first. */
static const char fields[] =
    "name position kind state architecture factor tied instances kernels copies code_bytes "
    "mean_code_bytes stored_bytes share ptx_bytes lto_bytes uncompressed_bytes findings "
    "saving_kernels saving_code_bytes saving_bytes ms median_ms instances_change kernels_change "
    "code_bytes_change stored_bytes_change limit actual message rule items deferred prelinked "
    "ir_bytes prelinked_bytes data_bytes alone_bytes sources parameter ran";

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
static void add_text(Buffer *out, const char *text) {
    int64_t number;
    if (strlen(text) > LONGEST_FIELD) /* with a hash, so that names stay apart */
        text =
            arena_format("%s %s", shorten_text(text, LONGEST_FIELD), hash_hex(text, strlen(text)));
    char first = text[strspn(text, " ")];
    bool is_formula = first && strchr("=+-@", first) && !text_to_integer(text, &number);
    bool needs_quotes = strpbrk(text, ",;\"");
    buffer_format(out, ",%s%s", needs_quotes ? "\"" : "", is_formula ? "'" : "");
    for (const char *c = text; *c; c++)
        buffer_add_bytes(out, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    buffer_add(out, needs_quotes ? "\"" : "");
}

/* A list of texts as JSON. One that is too long ends with how many are left out. */
static const char *list_text(const json_t *list) {
    enum { ROOM_FOR_LAST = 64 };
    Buffer text = {0};
    foreach (item, list) {
        const char *dumped = document_dump(item, 0);
        if (text.length + strlen(dumped) > LONGEST_FIELD - ROOM_FOR_LAST) {
            buffer_add_item(&text, ", ",
                            arena_format("\"and %zu more\"", json_array_size(list) - item_at));
            break;
        }
        buffer_add_item(&text, ", ", dumped);
    }
    return arena_format("[%s]", buffer_text(&text));
}

static void add_field(Buffer *out, const json_t *value) {
    if (!value || json_is_null(value))
        buffer_add(out, value ? ",unreadable" : ",");
    else if (json_is_number(value))
        buffer_format(out, ",%.15g", json_number_value(value));
    else if (json_is_array(value))
        add_text(out, list_text(value));
    else
        add_text(out, json_is_string(value) ? json_string_value(value) : document_dump(value, 0));
}

void show_csv(Buffer *out, const json_t *report, Extent extent) {
    Strings keys = text_split(fields, " ");
    buffer_format(out, "table,group,%s\n", text_join(keys, ","));
    extent.rows = extent.templates = SIZE_MAX;
    Tables tables = tables_of(report, extent);
    for (size_t t = 0; t < tables.count; t++)
        foreach (row, tables.items[t].rows) {
            buffer_add(out, tables.items[t].key);
            add_text(out, tables.items[t].group);
            for (size_t k = 0; k < keys.count; k++)
                add_field(out, json_object_get(row, keys.items[k]));
            buffer_add_char(out, '\n');
        }
}
