/* NAME_extern.hpp: declarations of the host functions and classes that were built. */
#include "emit/emit.h"
#include "spec/instance.h"

static void add_all(Map *set, Strings texts) {
    for (size_t i = 0; i < texts.count; i++)
        map_add(set, texts.items[i]);
}

/* Declares the rows that `use` rules serve, so that a caller which names one compiles no copy.
 * Where clang gave both symbols, the assembler sends the call to the target. */
static void add_served(const Plan *plan, Scope *scope, Map *aliases) {
    Map symbols = {0}, targets = {0};
    for (size_t i = 0; plan->same_calls.count && i < plan->instances.count; i++)
        if (plan->instances.items[i].identity)
            map_add(&symbols, plan->instances.items[i].identity);
    size_t other = 0;
    for (size_t i = 0; i < plan->same_calls.count; i++) {
        uint32_t row = plan->same_calls.items[i].row;
        const Instance *target = plan_instance(plan, plan_outcome(plan, row).target);
        while (other < plan->other_calls.count && plan->other_calls.items[other].row < row)
            other++;
        bool is_known =
            other < plan->other_calls.count && plan->other_calls.items[other].row == row;
        const char *symbol = is_known ? plan->other_calls.items[other].identity : NULL;
        if (symbol && (target->signature->is_internal || !map_add(&symbols, symbol)))
            continue;
        Spelling spelling = instance_spell(plan->spec, row);
        add_all(aliases, spelling.aliases);
        Scope *item = scope_add(scope, "served");
        scope_set(item, "declarator", instance_declarator(plan->spec, &spelling, ""));
        scope_set(item, "target", target->spelling->name);
        if (symbol && map_add(&targets, target->identity))
            scope_set(scope_add(scope, "targets"), "address", target->spelling->address);
        scope_set(item, "redirect",
                  symbol ? arena_format(".set %s, %s", symbol, target->identity) : NULL);
    }
}

static void add_declaration(const Spec *spec, const Spelling *spelling, const char *list,
                            Scope *scope, Map *declared) {
    bool is_text = spec->kind == KIND_TEXT;
    const char *text = is_text ? spelling->declare : instance_declarator(spec, spelling, "");
    if (!map_add(declared, text))
        return;
    Scope *item = scope_add(scope, list);
    scope_set(item, "declarator", is_text ? NULL : text);
    scope_set(item, "declare", is_text ? text : NULL);
}

void emit_extern(Output *output) {
    const Plan *plan = output->plan;
    const Spec *spec = plan->spec;
    if (!spec_has_extern_header(spec))
        return;
    Scope *scope = scope_new(output->scope);
    scope_set(scope, "instances", NULL);
    Map headers = {0}, aliases = {0}, declared = {0};
    for (size_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        add_all(&headers, plan->contexts.list.items[instance->context]->headers);
        add_all(&aliases, instance->spelling->aliases);
        if (spec->kind != KIND_FUNCTION || !instance->signature ||
            !instance->signature->is_internal)
            add_declaration(spec, instance->spelling, "instances", scope, &declared);
    }
    scope_set(scope, "unbuilt", NULL);
    scope_set_flag(scope, "has_more_unbuilt", plan->has_more_unbuilt);
    for (size_t i = 0; i < plan->unbuilt.count; i++) {
        Spelling spelling = instance_spell(spec, plan->unbuilt.items[i]);
        add_all(&aliases, spelling.aliases);
        add_declaration(spec, &spelling, "unbuilt", scope, &declared);
    }
    scope_set(scope, "served", NULL);
    scope_set(scope, "targets", NULL);
    if (spec->kind == KIND_FUNCTION)
        add_served(plan, scope, &aliases);
    output_set_headers(output, scope, headers.keys);
    scope_set_strings(scope, "aliases", aliases.keys);
    output_render(output, output_name(output, "_extern.hpp"), "extern.hpp", scope);
}
