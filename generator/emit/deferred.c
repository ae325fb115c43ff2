/* What deferred mode adds to the table. Its units are those of objects mode. */
#include "emit/deferred.h"

#include "emit/emit.h"
#include "emit/runtime_parts.h"

void emit_deferred(Output *output) {
    if (!output->plan->units.count)
        return;
    scope_set(output->scope, "loader", "load_deferred");
    map_add(&output->needs, "defer");
    template_render(&output->declarations, "deferred_api.h", output->scope);
    template_render(&output->table_data, "deferred_loader.c", output->scope);
}

Files deferred_runtime_files(const char *folder) {
    RuntimeParts parts = {0};
    runtime_parts_add(&parts, "runtime/link/redirect.h");
    Scope *scope = scope_new(NULL);
    scope_set_strings(scope, "parts", parts.texts);
    Files files = {0};
    static const char *const names[] = {"instgen_defer.c", "instgen_defer.h"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        File *file = LIST_ADD(files);
        file->path = file_join(folder, names[i]);
        template_render(&file->content, names[i], scope);
    }
    return files;
}
