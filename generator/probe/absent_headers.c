#include "probe/absent_headers.h"

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define LARGEST_HEADER ((size_t)256 << 20)

typedef enum {
    FIRST_MATCH, /* #include */
    ANY_MATCH,   /* #include_next */
    PRESENCE     /* __has_include, which depends on a file that it does not read */
} Lookup;

static void add_variable(Strings *folders, const char *name) {
    const char *value = getenv(name);
    text_append(folders, text_split(value ? value : "", ":"));
}

Strings absent_headers_folders(Flags flags) {
    Strings folders = {0};
    text_append(&folders, flags_values(flags, "-iquote"));
    text_append(&folders, flags_values(flags, "-I"));
    add_variable(&folders, "CPATH");
    text_append(&folders, flags_values(flags, "-isystem"));
    add_variable(&folders, "CPLUS_INCLUDE_PATH");
    return folders;
}

/* Whether the folder has this header. If not, the cache depends on the topmost folder of its
 * path that is missing: one entry then covers many headers, and the cache opens faster. */
static bool look_in(Cache *cache, const char *folder, const char *name, Lookup lookup) {
    const char *path = file_join(folder, name);
    OsKind kind = os_stat(path).kind;
    if (kind != OS_ABSENT) {
        if (lookup == PRESENCE && kind == OS_FILE)
            cache_depend(cache, path);
        return kind == OS_FILE;
    }
    for (const char *above; !file_exists(above = file_folder(path)) && !text_equal(above, path);)
        path = above;
    cache_depend(cache, path);
    return false;
}

static void look_up(Cache *cache, Strings folders, const char *folder, const char *header,
                    Lookup lookup) {
    static const char *const system_folders[] = {"/usr/local/include", "/usr/include"};
    const char *name = arena_copy(header + 1, strlen(header) - 2);
    bool found = folder && *header == '"' && look_in(cache, folder, name, lookup);
    for (size_t i = 0; i < folders.count && (!found || lookup != FIRST_MATCH); i++)
        found = look_in(cache, folders.items[i], name, lookup);
    for (size_t i = 0; i < COUNT_OF(system_folders) && lookup == PRESENCE; i++)
        look_in(cache, system_folders[i], name, lookup);
}

void absent_headers_of_text(Cache *cache, Strings folders, const char *folder, const char *text) {
    for (const char *c = text; (c = strstr(c, "include"));) {
        bool asks = c > text && c[-1] == '_', next = text_starts_with(c, "include_next");
        c += text_word_length(c);
        c += strspn(c, " \t(");
        size_t length = *c == '<' || *c == '"' ? strcspn(c + 1, "\">\n") : 0;
        if (length && c[length + 1] == (*c == '<' ? '>' : '"'))
            look_up(cache, folders, folder, arena_copy(c, length + 2),
                    asks   ? PRESENCE
                    : next ? ANY_MATCH
                           : FIRST_MATCH);
    }
}

void absent_headers_of_file(Cache *cache, Strings folders, const char *path) {
    static Buffer text; /* reused, since headers add up to many megabytes */
    buffer_clear(&text);
    file_read(path, LARGEST_HEADER, &text);
    absent_headers_of_text(cache, folders, file_folder(path), buffer_text(&text));
}
