#include "emit/jit.h"

#include "spec/links.h"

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

static Scope *embed(Output *output, const Bundle *bundle, Buffer bytes, const char *template) {
    Scope *scope = scope_new(output->scope);
    scope_set_number(scope, "order_count", (int64_t)bundle->orders.count);
    scope_set_strings(scope, "header_names", bundle->header_names);
    scope_set(scope, "bytes", spell_bytes(bytes));
    template_render(&output->declarations, "jit_declarations.h", scope);
    template_render(&output->table_data, template, scope);
    template_render(&output->definitions, "jit_definitions.c", scope);
    scope_set(output->scope, "compiler", "compile");
    map_add(&output->runtime, "runtime/nvrtc/loader.h");
    map_add(&output->needs, "threads");
    map_add(&output->needs, "dl");
    return scope;
}

void emit_jit(Output *output, const Bundle *bundle) {
    embed(output, bundle, bundle_write(bundle), "jit_data.c");
}

void emit_linked(Output *output, const FragmentRecord *record) {
    const Spec *spec = output->plan->spec;
    Scope *scope = embed(output, &record->bundle, fragment_record_write(record), "linked_data.c");
    map_add(&output->runtime, "runtime/fragments/maker.h");
    if (!record->user_texts.count)
        return;
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        if (!links_take_user_values(spec, a))
            continue;
        Scope *axis = scope_add(scope, "user_axes");
        scope_set(axis, "axis", spec->axes[a].name);
        scope_set_number(axis, "place", spec_field_place(spec, a));
    }
    template_render(&output->declarations, "linked_declarations.h", scope);
    template_render(&output->definitions, "linked_definitions.c", scope);
    scope_set_flag(output->scope, "has_user_values", true);
    map_add(&output->runtime, "runtime/fragments/user_values.h");
}
