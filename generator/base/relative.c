#include "base/relative.h"

#include "base/file.h"
#include "base/text.h"

const char *relative_path(const char *folder, const char *path) {
    const char *start = file_resolve(folder), *end = file_resolve(path);
    if (!start || !end)
        return NULL;
    Strings from = text_split(start, "/"), to = text_split(end, "/");
    size_t shared = 0;
    while (shared < from.count && shared < to.count &&
           text_equal(from.items[shared], to.items[shared]))
        shared++;
    if (!shared && *end != '/') /* on another drive */
        return end;
    Buffer way = {0};
    for (size_t i = shared; i < from.count; i++)
        buffer_add_item(&way, "/", "..");
    for (size_t i = shared; i < to.count; i++)
        buffer_add_item(&way, "/", to.items[i]);
    return buffer_text(&way);
}
