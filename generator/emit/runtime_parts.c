#include "emit/runtime_parts.h"

#include "base/template.h"

#include <string.h>

void runtime_parts_add(RuntimeParts *parts, const char *file) {
    if (!map_add(&parts->files, file))
        return;
    Buffer part = {0};
    const char *text = template_text(file);
    for (const char *line; (line = strstr(text, "#include \"runtime/"));) {
        buffer_add_bytes(&part, text, (size_t)(line - text));
        const char *name = strchr(line, '"') + 1;
        runtime_parts_add(parts, arena_copy(name, strcspn(name, "\"")));
        text = name + strcspn(name, "\n");
        text += strspn(text, "\n");
    }
    buffer_add(&part, text);
    *LIST_ADD(parts->texts) = part.text;
}
