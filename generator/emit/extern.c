/* NAME_extern.hpp: declarations of the host functions and classes that were built. */
#include "emit/emit.h"
#include "spec/instance.h"
#include "spec/pattern.h"

/* Declares the rows that `use` rules serve, so that a caller which names one compiles no copy.
 * Where clang gave both symbols, the assembler sends the call to the target. */
static void add_served(const Plan *plan, Scope *scope, Map *aliases) {
    Map symbols = {0};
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
        for (size_t a = 0; a < spelling.aliases.count; a++)
            map_add(aliases, spelling.aliases.items[a]);
        Scope *item = scope_add(scope, "served");
        scope_set(item, "declarator", instance_declarator(plan->spec, &spelling, ""));
        scope_set(item, "target", target->spelling->name);
        scope_set(item, "redirect",
                  symbol ? arena_format(".set %s, %s", symbol, target->identity) : NULL);
    }
}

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
    scope_set(scope, "served", NULL);
    if (spec->kind == KIND_FUNCTION)
        add_served(plan, scope, &aliases);
    output_set_headers(output, scope, headers.keys);
    scope_set_strings(scope, "aliases", aliases.keys);
    output_render(output, output_name(output, "_extern.hpp"), "extern.hpp", scope);
}
