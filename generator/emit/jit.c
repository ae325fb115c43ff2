#include "emit/jit.h"

#define BYTES_PER_LINE 24

static const char *spell_bytes(Buffer bytes) {
    Buffer lines = {0};
    for (size_t i = 0; i < bytes.length; i++) {
        buffer_add(&lines, i % BYTES_PER_LINE ? "" : "    ");
        buffer_add_number(&lines, (unsigned char)bytes.text[i]);
        buffer_add(&lines, (i + 1) % BYTES_PER_LINE && i + 1 < bytes.length ? "," : ",\n");
    }
    return lines.text;
}

void emit_jit(Output *output, const Bundle *bundle) {
    Scope *scope = scope_new(output->scope);
    scope_set_number(scope, "order_count", (int64_t)bundle->orders.count);
    scope_set_strings(scope, "header_names", bundle->header_names);
    scope_set(scope, "bytes", spell_bytes(bundle_write(bundle)));
    template_render(&output->declarations, "jit_declarations.h", scope);
    template_render(&output->table_data, "jit_data.c", scope);
    template_render(&output->definitions, "jit_definitions.c", scope);
    scope_set(output->scope, "compiler", "compile");
    map_add(&output->runtime, "runtime/nvrtc/loader.h");
    map_add(&output->needs, "threads");
    map_add(&output->needs, "dl");
}
