/* The translation units. */
#include "base/text.h"
#include "emit/assertions.h"
#include "emit/emit.h"
#include "spec/instance.h"
#include "spec/row.h"

#include <string.h>

/* Rows that differ only in their `entry` are one class, which a unit may instantiate only once:
 * `declared` holds those that it has. */
static void add_instance(const Output *output, const Instance *instance, Map *declared,
                         Scope *scope) {
    const Spec *spec = output->plan->spec;
    const Spelling *spelling = instance->spelling;
    bool is_explicit = spec->kind == KIND_FUNCTION || spec->kind == KIND_CLASS;
    bool is_internal =
        spec->kind == KIND_FUNCTION && instance->signature && instance->signature->is_internal;
    bool is_repeated = spec->kind == KIND_CLASS &&
                       !map_add(declared, instance->identity ? instance->identity : spelling->text);
    scope_set(scope, "row", row_name(spec, instance->row));
    scope_set(scope, "text", spec->kind == KIND_TEXT ? spelling->text : NULL);
    scope_set(scope, "template_id", spelling->text);
    scope_set(scope, "address", spelling->address);
    scope_set(scope, "slot", output_slot(output, instance));
    scope_set(scope, "declarator",
              is_explicit && !is_internal && !is_repeated
                  ? instance_declarator(spec, spelling, "INSTGEN_INSTANCE ")
                  : NULL);
}

/* A freestanding compiler may have no <type_traits>, so it is included only where it is used. */
static bool needs_traits(const Spec *spec, const Assertions *assertions) {
    for (size_t i = 0; i < assertions->facts.keys.count; i++)
        if (strstr(assertions->facts.keys.items[i], "std::"))
            return true;
    return assertions->calls.count || spec->signature.pieces.count;
}

static const char *unit_template(Mode mode) {
    switch (mode) {
    case MODE_DEVICE:
        return "device_unit.cu";
    case MODE_OBJECTS:
    case MODE_DEFERRED:
        break;
    }
    return "unit.cpp";
}

static void emit_unit(Output *output, const Unit *unit, Assertions *assertions) {
    const Plan *plan = output->plan;
    const Spec *spec = plan->spec;
    Scope *scope = scope_new(output->scope);
    const Context *context = plan->contexts.list.items[unit->context];
    output_set_headers(output, scope, context->headers);
    /* Make does not compare commands: only a change in the text makes it compile a unit again. */
    scope_set(scope, "unit_architectures", text_join(arch_spellings(context->architectures), ", "));
    scope_set(scope, "unit_flags", text_join(context->flags, " "));
    assertions_fill_scope(plan, assertions, scope);
    scope_set_flag(scope, "explicit", spec->kind == KIND_FUNCTION || spec->kind == KIND_CLASS);
    scope_set_flag(scope, "needs_traits", needs_traits(spec, assertions));
    Map declared = {0};
    for (size_t i = 0; i < unit->instances.count; i++) {
        const Instance *instance = &plan->instances.items[unit->instances.items[i]];
        add_instance(output, instance, &declared, scope_add(scope, "instances"));
        for (size_t a = 0; a < instance->spelling->aliases.count; a++)
            map_add(&assertions->aliases, instance->spelling->aliases.items[a]);
    }
    scope_set_strings(scope, "aliases", assertions->aliases.keys);
    output_render(output, plan_unit_file(spec, unit->number), unit_template(output->options->mode),
                  scope);
}

void emit_units(Output *output) {
    Assertions *assertions = assertions_collect(output->plan, &output->has_unasserted_facts);
    for (size_t u = 0; u < output->plan->units.count; u++)
        emit_unit(output, &output->plan->units.items[u], &assertions[u]);
}
