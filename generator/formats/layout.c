#include "formats/layout.h"

#include "base/file.h"
#include "base/json.h"
#include "base/map.h"
#include "base/source.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>

#define LAYOUT_VERSION 1
#define LARGEST_FILE ((size_t)256 << 20)
#define LARGEST_NUMBER 99999999

static uint32_t read_number(const Node *node) {
    if (node && (node->integer < 0 || node->integer > LARGEST_NUMBER))
        diag_fatal(node->at, "expected a number from 0 to %d", LARGEST_NUMBER);
    return node ? (uint32_t)node->integer : 0;
}

const Layout *layout_parse(const Source *source) {
    const Node *root = node_parse(source);
    node_check_version(root, "this layout", LAYOUT_VERSION);
    node_check_keys(root, "version name max_units jobs split units");
    Layout *layout = NEW(Layout, 1);
    layout->name = node_require(root, "name", NODE_STRING)->string;
    layout->max_units = read_number(node_optional(root, "max_units", NODE_INTEGER));
    layout->jobs = read_number(node_optional(root, "jobs", NODE_INTEGER));
    const Node *split = node_optional(root, "split", NODE_STRING);
    layout->split = split ? split->string : "";
    const Node *units = node_require(root, "units", NODE_ARRAY);
    Map numbers = {0};
    for (const Node *node = units->items; node < units->items + units->count; node++) {
        node_check_keys(node, "number rows");
        LayoutUnit unit = {.number = read_number(node_require(node, "number", NODE_INTEGER))};
        if (!map_add(&numbers, text_count(unit.number)))
            diag_fatal(node->at, "there are two units with the number %u", (unsigned)unit.number);
        const Node *rows = node_require(node, "rows", NODE_ARRAY);
        for (size_t i = 0; i < rows->count; i++)
            *LIST_ADD(unit.rows) = node_expect(&rows->items[i], NODE_STRING)->string;
        *LIST_ADD(layout->units) = unit;
    }
    return layout;
}

const Layout *layout_load(const char *path, const char *name) {
    if (!file_exists(path))
        return NULL;
    const Layout *layout = layout_parse(source_read(path, LARGEST_FILE, NOWHERE));
    if (!text_equal(layout->name, name))
        diag_fatal(NOWHERE, "%s is the layout of %s, not of %s; each spec needs its own", path,
                   layout->name, name);
    return layout;
}

void layout_check_replaceable(const char *path, const char *name) {
    Buffer content = {0};
    int error = file_read(path, LARGEST_FILE, &content);
    if (error == ENOENT || (!error && !content.length))
        return;
    if (error || !strstr(content.text, "\"max_units\":") ||
        !strstr(content.text, arena_format("\"name\": \"%s\"", name)))
        layout_load(path, name);
}

void layout_write(const Layout *layout, Buffer *out) {
    buffer_format(out, "{\n  \"version\": %d,\n  \"name\": %s,\n", LAYOUT_VERSION,
                  buffer_json_string(layout->name));
    buffer_format(out, "  \"max_units\": %u,\n  \"jobs\": %u,\n", (unsigned)layout->max_units,
                  (unsigned)layout->jobs);
    if (*layout->split)
        buffer_format(out, "  \"split\": %s,\n", buffer_json_string(layout->split));
    buffer_add(out, "  \"units\": [");
    for (size_t u = 0; u < layout->units.count; u++) {
        const LayoutUnit *unit = &layout->units.items[u];
        buffer_format(out, "%s\n    {\"number\": %u, \"rows\": [", u ? "," : "",
                      (unsigned)unit->number);
        for (size_t i = 0; i < unit->rows.count; i++) {
            buffer_add(out, i ? ",\n      " : "\n      ");
            buffer_add_json_string(out, unit->rows.items[i]);
        }
        buffer_add(out, "\n    ]}");
    }
    buffer_add(out, "\n  ]\n}\n");
}
