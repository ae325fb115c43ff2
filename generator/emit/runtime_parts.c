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

static const char *replace_all(const char *text, const char *old, const char *with) {
    Buffer result = {0};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old)) {
        buffer_add_bytes(&result, text, (size_t)(found - text));
        buffer_add(&result, with);
    }
    buffer_add(&result, text);
    return buffer_text(&result);
}

void runtime_parts_spell_for_hip(RuntimeParts *parts) {
    static const char *const words[][2] = {{"cudaLaunchKernel", "hipLaunchKernel"},
                                           {"cudaGetErrorString", "hipGetErrorString"},
                                           {"CUDA runtime", "HIP runtime"}};
    for (size_t i = 0; i < parts->texts.count; i++)
        for (size_t w = 0; w < COUNT_OF(words); w++)
            parts->texts.items[i] = replace_all(parts->texts.items[i], words[w][0], words[w][1]);
}
