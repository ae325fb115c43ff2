#include "fragments/headers.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/os.h"
#include "base/text.h"
#include "probe/absent_headers.h"
#include "toolchain/toolkit.h"

#include <string.h>

#define LARGEST_HEADER ((size_t)256 << 20)
#define DIGEST_LENGTH 32

void fragment_headers_add(Map *headers, const char *preprocessed, const char *scratch) {
    Map seen = {0};
    Buffer path = {0};
    for (const char *line = preprocessed; (line = strstr(line, "\n# ")); line++) {
        const char *c = line + 3 + strspn(line + 3, "0123456789 ");
        buffer_clear(&path);
        for (bool is_name = *c++ == '"'; is_name && *c && *c != '"' && *c != '\n'; c++)
            buffer_add_char(&path, *(c += *c == '\\' && c[1]));
        if (path.length && map_add(&seen, path.text) && !text_starts_with(path.text, scratch) &&
            os_stat(path.text).kind == OS_FILE)
            map_add(headers, path.text);
    }
}

static const char *digest_of(HeaderDigests *known, const char *path) {
    size_t number = map_intern(&known->paths, path);
    if (number == known->digests.count) {
        Buffer text = {0};
        file_read(path, LARGEST_HEADER, &text);
        buffer_add_char(&text, file_exists(path) ? '+' : '-');
        *LIST_ADD(known->digests) = hash_hex(text.text, text.length);
    }
    return known->digests.items[number];
}

const char *fragment_headers_record(HeaderDigests *known, Strings headers, const char *source,
                                    Flags flags) {
    HeaderSearch search = absent_headers_search(cache_open(NULL, source), flags);
    absent_headers_of_text(&search, NULL, source);
    for (size_t i = 0; i < headers.count; i++) {
        cache_depend(search.cache, headers.items[i]);
        absent_headers_of_file(&search, headers.items[i]);
    }
    Strings paths = cache_dependencies(search.cache);
    Buffer record = {0};
    for (size_t i = 0; i < paths.count; i++)
        buffer_format(&record, "%s%s\n", digest_of(known, paths.items[i]), paths.items[i]);
    return buffer_text(&record);
}

bool fragment_headers_are_current(HeaderDigests *known, const char *record) {
    Strings lines = text_split(record, "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (!text_starts_with(lines.items[i], digest_of(known, lines.items[i] + DIGEST_LENGTH)))
            return false;
    return lines.count > 0;
}

Strings fragment_headers_paths(const char *record) {
    Strings paths = text_split(record, "\n");
    const char *here = file_resolve(".");
    for (size_t i = 0; i < paths.count; i++)
        paths.items[i] = file_join(here, paths.items[i] + DIGEST_LENGTH);
    return paths;
}

Strings fragment_headers_folders(Flags flags) {
    return absent_headers_search(NULL, flags).folders;
}

bool fragment_header_is_installed(const char *toolkit, const char *path) {
    return toolkit_header_name(toolkit, path) || text_starts_with(path, "/usr/");
}
