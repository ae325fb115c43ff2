#include "formats/matrix_record.h"

#include "base/json.h"
#include "base/os.h"
#include "base/text.h"

#include <string.h>

#define RECORD_VERSION 1

bool matrix_record_allows(const char *path) {
    return *path && !os_is_absolute(path) && !text_equal(path, "..") &&
           !text_starts_with(path, "../") && !strstr(path, "/../") && !text_ends_with(path, "/..");
}

MatrixRecord matrix_record_parse(const Source *source) {
    const Node *root = node_parse(source);
    node_check_version(root, "this record of a matrix's files", RECORD_VERSION);
    const Node *files = node_require(root, "files", NODE_OBJECT);
    MatrixRecord record = {0};
    for (const Node *file = files->items; file < files->items + files->count; file++) {
        if (!matrix_record_allows(file->key))
            diag_fatal(file->key_at, "this path leaves the record's folder");
        *LIST_ADD(record) = (RecordedFile){file->key, node_expect(file, NODE_STRING)->string};
    }
    return record;
}

void matrix_record_write(MatrixRecord record, Buffer *out) {
    buffer_format(out, "{\"version\": %d, \"files\": {", RECORD_VERSION);
    for (size_t i = 0; i < record.count; i++) {
        buffer_add(out, i ? ",\n  " : "\n  ");
        buffer_add_json_string(out, record.items[i].path);
        buffer_add(out, ": ");
        buffer_add_json_string(out, record.items[i].hash);
    }
    buffer_add(out, "\n}}\n");
}
