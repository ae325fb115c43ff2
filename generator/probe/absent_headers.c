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

HeaderSearch absent_headers_search(Cache *cache, Flags flags) {
    Strings folders = {0};
    text_append(&folders, flags_values(flags, "-iquote"));
    text_append(&folders, flags_values(flags, "-I"));
    add_variable(&folders, "CPATH");
    text_append(&folders, flags_values(flags, "-isystem"));
    add_variable(&folders, "CPLUS_INCLUDE_PATH");
    return (HeaderSearch){.cache = cache, .folders = folders};
}

/* Whether something exists at a folder's path. Most headers are looked for in most folders, so the
 * answers are kept. */
static bool folder_exists(HeaderSearch *search, const char *path) {
    size_t index = map_intern(&search->parents, path);
    if (index == search->parent_exists.count)
        *LIST_ADD(search->parent_exists) = file_exists(path);
    return search->parent_exists.items[index];
}

/* Whether the folder has this header. If not, the cache depends on the topmost folder of its
 * path that is missing: one entry then covers many headers, and the cache opens faster. */
static bool look_in(HeaderSearch *search, const char *folder, const char *name, Lookup lookup) {
    const char *path = file_join(folder, name);
    OsKind kind = folder_exists(search, file_folder(path)) ? os_stat(path).kind : OS_ABSENT;
    if (kind != OS_ABSENT) {
        if (lookup == PRESENCE && kind == OS_FILE)
            cache_depend(search->cache, path);
        return kind == OS_FILE;
    }
    for (const char *above;
         !folder_exists(search, above = file_folder(path)) && !text_equal(above, path);)
        path = above;
    cache_depend(search->cache, path);
    return false;
}

static void look_up(HeaderSearch *search, const char *folder, const char *header, Lookup lookup) {
    static const char *const system_folders[] = {"/usr/local/include", "/usr/include"};
    const char *name = arena_copy(header + 1, strlen(header) - 2);
    bool found = folder && *header == '"' && look_in(search, folder, name, lookup);
    if ((found && lookup == FIRST_MATCH) ||
        !map_add(&search->done, arena_format("%d%s", (int)lookup, name)))
        return;
    for (size_t i = 0; i < search->folders.count && (!found || lookup != FIRST_MATCH); i++)
        found = look_in(search, search->folders.items[i], name, lookup);
    for (size_t i = 0; i < COUNT_OF(system_folders) && lookup == PRESENCE; i++)
        look_in(search, system_folders[i], name, lookup);
}

void absent_headers_of_text(HeaderSearch *search, const char *folder, const char *text) {
    for (const char *c = text; (c = strstr(c, "include"));) {
        bool asks = c > text && c[-1] == '_', next = text_starts_with(c, "include_next");
        c += text_word_length(c);
        c += strspn(c, " \t(");
        size_t length = *c == '<' || *c == '"' ? strcspn(c + 1, "\">\n") : 0;
        if (length && c[length + 1] == (*c == '<' ? '>' : '"'))
            look_up(search, folder, arena_copy(c, length + 2),
                    asks   ? PRESENCE
                    : next ? ANY_MATCH
                           : FIRST_MATCH);
    }
}

void absent_headers_of_file(HeaderSearch *search, const char *path) {
    static Buffer text; /* reused, since headers add up to many megabytes */
    buffer_clear(&text);
    file_read(path, LARGEST_HEADER, &text);
    absent_headers_of_text(search, file_folder(path), buffer_text(&text));
    /* An #include MACRO may have named this file, and the scan of the texts cannot see that. */
    for (size_t i = 1; i < search->folders.count; i++) {
        const char *prefix = file_join(search->folders.items[i], "");
        if (text_starts_with(path, prefix))
            look_up(search, NULL, arena_format("<%s>", path + strlen(prefix)), FIRST_MATCH);
    }
}
