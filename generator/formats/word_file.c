#include "formats/word_file.h"

#include <string.h>

#define LARGEST_FILE ((size_t)256 << 20)

Strings word_file_read(const char *path) {
    Buffer text = {0};
    int error = file_read(path, LARGEST_FILE, &text);
    if (error)
        diag_fatal(NOWHERE, "cannot read %s: %s", path, strerror(error));
    Strings words = {0};
    for (const char *c = buffer_text(&text); *c; c += *c == '\n') {
        Buffer word = {0};
        for (; *c && *c != '\n'; c++) {
            bool is_escape = *c == '\\' && (c[1] == 'n' || c[1] == '\\');
            c += is_escape;
            if (is_escape || *c != '\r' || c[1] != '\n')
                buffer_add_bytes(&word, is_escape && *c == 'n' ? "\n" : c, 1);
        }
        *LIST_ADD(words) = buffer_text(&word);
    }
    return words;
}

File word_file_of(const char *path, Strings words) {
    File file = {.path = path};
    for (size_t i = 0; i < words.count; i++) {
        for (const char *c = words.items[i]; *c; c++) {
            if (*c == '\\' || *c == '\n')
                buffer_add_char(&file.content, '\\');
            buffer_add_bytes(&file.content, *c == '\n' ? "n" : c, 1);
        }
        buffer_add_char(&file.content, '\n');
    }
    return file;
}
