#include "audit/report/blame.h"

#include "base/text.h"

#define MOST_BLAMED 3

/* The changes of one kind that explain the most, down to half of what the first does. */
static const char *blame_growth(const json_t *changes, const char *kind) {
    json_t *grown = json_array();
    foreach (change, changes)
        if (text_equal(document_text(change, "kind"), kind) &&
            document_number(change, "own_growth_bytes") > 0)
            json_array_append(grown, change);
    document_rank(grown, "own_growth_bytes");
    Buffer text = {0};
    double first = document_number(json_array_get(grown, 0), "own_growth_bytes");
    foreach (change, grown)
        if (change_at < MOST_BLAMED && document_number(change, "own_growth_bytes") >= first / 2)
            buffer_add_item(
                &text, "; ",
                arena_format("%s (%s+%s of code)", document_text(change, "name"),
                             *document_text(change, "state") ? "new, " : "",
                             document_bytes(document_number(change, "code_bytes_change") +
                                            document_number(change, "ir_bytes_change"))));
    return text.text;
}

static const char *blame_largest(const json_t *report) {
    Buffer text = {0};
    json_t *spec = json_array_get(json_object_get(report, "specs"), 0),
           *largest = json_array_get(json_object_get(report, "templates"), 0);
    foreach (axis, json_object_get(spec, "axes")) {
        json_t *values = json_object_get(axis, "values"), *value = json_array_get(values, 0);
        if (json_array_size(values) > 1)
            buffer_add_item(&text, ", ",
                            arena_format("%s=%s (%.0f%%)", document_text(axis, "name"),
                                         document_text(value, "name"),
                                         100 * document_number(value, "share")));
    }
    if (text.length)
        return arena_format("the largest values in %s: %s", document_text(spec, "name"), text.text);
    return largest ? arena_format("the largest template: %s", document_text(largest, "name"))
                   : NULL;
}

const char *blame_sizes(const json_t *report) {
    static const char *const kinds[][2] = {
        {"axis", "spec"}, {"argument", "template"}, {"host argument", "host template"}};
    const json_t *changes = json_object_get(report, "changes");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *values = blame_growth(changes, kinds[i][0]),
                   *wholes = blame_growth(changes, kinds[i][1]);
        const char *architectures = blame_growth(changes, "architecture");
        if (wholes)
            return arena_format("what grew: %s%s%s%s%s", values ? values : "",
                                values ? ", in " : "", wholes, architectures ? ", on " : "",
                                architectures ? architectures : "");
    }
    return blame_largest(report);
}
