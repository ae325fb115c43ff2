/* NAME_extern.hpp: declarations of the host functions and classes that were built. */
#include "emit/emit.h"
#include "spec/instance.h"
#include "spec/pattern.h"

void emit_extern(Output *output) {
    const Plan *plan = output->plan;
    const Spec *spec = plan->spec;
    if (spec->kind == KIND_KERNEL || (spec->kind == KIND_TEXT && !pattern_exists(&spec->declare)))
        return;
    Scope *scope = scope_new(output->scope);
    scope_set(scope, "instances", NULL);
    Map headers = {0}, aliases = {0}, declared = {0};
    for (size_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        const Spelling *spelling = instance->spelling;
        Strings own = plan->contexts.list.items[instance->context]->headers;
        for (size_t h = 0; h < own.count; h++)
            map_add(&headers, own.items[h]);
        for (size_t a = 0; a < spelling->aliases.count; a++)
            map_add(&aliases, spelling->aliases.items[a]);
        bool is_text = spec->kind == KIND_TEXT;
        const char *text = is_text ? spelling->declare : instance_declarator(spec, spelling, "");
        if ((spec->kind == KIND_FUNCTION && instance->signature &&
             instance->signature->is_internal) ||
            !map_add(&declared, text))
            continue;
        Scope *item = scope_add(scope, "instances");
        scope_set(item, "declarator", is_text ? NULL : text);
        scope_set(item, "declare", is_text ? text : NULL);
    }
    output_set_headers(output, scope, headers.keys);
    scope_set_strings(scope, "aliases", aliases.keys);
    output_render(output, output_name(output, "_extern.hpp"), "extern.hpp", scope);
}
