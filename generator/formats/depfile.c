#include "formats/depfile.h"

#include "base/file.h"
#include "base/os.h"

#include <string.h>

void depfile_add_path(Buffer *rule, const char *path) {
    for (const char *c = path; *c; c++) {
        if (strchr(" #:$", *c))
            buffer_add_char(rule, *c == '$' ? '$' : '\\');
        buffer_add_char(rule, *c);
    }
}

const char *depfile_input(const char *path) {
    const char *resolved = os_is_absolute(path) && strstr(path, "/../") ? file_resolve(path) : NULL;
    return resolved ? resolved : path;
}

Buffer depfile_with_inputs(const char *text, Strings inputs) {
    const char *end = text;
    while (*end && (*end != '\n' || (end > text && end[-1] == '\\')))
        end++;
    Buffer file = {0};
    buffer_add_bytes(&file, text, (size_t)(end - text));
    for (size_t i = 0; i < inputs.count; i++) {
        buffer_add(&file, " \\\n  ");
        depfile_add_path(&file, inputs.items[i]);
    }
    buffer_add(&file, end);
    return file;
}
