/* The translation units. */
#include "base/text.h"
#include "emit/assertions.h"
#include "emit/emit.h"
#include "emit/unit_flags.h"
#include "spec/instance.h"
#include "spec/row.h"

#include <string.h>

/* The last name outside the template arguments, by which a class knows itself. */
static const char *own_name(const char *text) {
    const char *name = "";
    int depth = 0;
    for (const char *at = text; *at; at += text_word_length(at) ? text_word_length(at) : 1) {
        depth += (strchr("<(", *at) != NULL) - (strchr(">)", *at) != NULL);
        if (!depth && text_word_length(at))
            name = arena_copy(at, text_word_length(at));
    }
    return name;
}

/* The entry, if it is a member that another library's copy could replace. */
static const char *exported_member(const Output *output, const Instance *instance) {
    const Spelling *spelling = instance->spelling;
    if (output->plan->spec->kind != KIND_CLASS || output->options->exported ||
        !instance->is_own_member)
        return NULL;
    const char *start = arena_format("&%s::", spelling->text);
    return text_starts_with(spelling->address, start) &&
                   text_is_identifier(spelling->address + strlen(start))
               ? spelling->address + (text_starts_with(start, "&::") ? 3 : 1)
               : NULL;
}

/* A unit may instantiate a thing only once, though rows that differ only in their `entry` are one
 * class, and two specs may have one function: `declared` holds those that it has. Whether an alias
 * template gives one more depends on the compiler, so such a function is left to its slot, and
 * such a class to the end of the unit. */
static void add_instance(const Output *output, const Instance *instance, Map *declared, Scope *unit,
                         Scope *scope) {
    const Spec *spec = output->plan->spec;
    const Spelling *spelling = instance->spelling;
    bool is_class = spec->kind == KIND_CLASS;
    bool is_internal = !is_class && instance->signature && instance->signature->is_internal;
    const char *spelt = is_class ? spelling->text : spelling->address;
    bool is_new = (is_class || spec->kind == KIND_FUNCTION) && !is_internal &&
                  map_add(declared, instance->identity ? instance->identity : spelt);
    const char *declarator =
        is_new ? instance_declarator(spec, spelling, "INSTGEN_INSTANCE ") : NULL;
    bool is_plain = is_new && !instance->passes_alias;
    scope_set(scope, "row", row_name(spec, instance->row));
    scope_set(scope, "text", spec->kind == KIND_TEXT ? spelling->text : NULL);
    scope_set(scope, "template_id", spelling->text);
    scope_set(scope, "address", spelling->address);
    scope_set(scope, "slot", output_slot(output, instance));
    scope_set(scope, "declarator", is_plain ? declarator : NULL);
    scope_set(scope, "exported_member", is_plain ? exported_member(output, instance) : NULL);
    if (!is_new || !is_class)
        return;
    Scope *item = scope_add(unit, is_plain ? "plain_classes" : "alias_classes");
    scope_set(item, "template_id", spelling->text);
    scope_set(item, "declarator", declarator);
    scope_set(item, "own_name", is_plain ? NULL : own_name(spelling->text));
    scope_set_number(item, "number", (int64_t)declared->keys.count);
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

/* A unit's file, while the specs that share it add their parts. */
typedef struct {
    Scope *scope;
    Map declared, aliases;
    bool is_explicit, needs_traits;
    bool has_identity, has_same_call, has_fact_macro; /* what an earlier part has defined */
} Draft;

/* Whether a part must define something that it needs. */
static bool defines(bool is_needed, bool *is_defined) {
    bool is_new = is_needed && !*is_defined;
    *is_defined |= is_needed;
    return is_new;
}

static void add_part(const Output *output, const Unit *unit, const Assertions *assertions,
                     Draft *draft) {
    const Plan *plan = output->plan;
    const Spec *spec = plan->spec;
    output_add_shadow(output, draft->scope);
    Scope *part = scope_add(draft->scope, "parts");
    scope_set(part, "name", spec->name);
    assertions_fill_scope(plan, assertions, part);
    scope_set_flag(part, "needs_identity",
                   defines(assertions->needs_identity, &draft->has_identity));
    scope_set_flag(part, "needs_same_call",
                   defines(assertions->calls.count, &draft->has_same_call));
    scope_set_flag(part, "redefines", draft->has_fact_macro);
    draft->has_fact_macro |= assertions->facts.keys.count || assertions->macros.count;
    draft->is_explicit |= spec->kind == KIND_FUNCTION || spec->kind == KIND_CLASS;
    draft->needs_traits |= needs_traits(spec, assertions);
    for (size_t a = 0; a < assertions->aliases.keys.count; a++)
        map_add(&draft->aliases, assertions->aliases.keys.items[a]);
    for (size_t i = 0; i < unit->instances.count; i++) {
        const Instance *instance = &plan->instances.items[unit->instances.items[i]];
        Scope *scope = scope_add(draft->scope, "instances");
        add_instance(output, instance, &draft->declared, draft->scope, scope);
        scope_set(scope, "of_spec", unit->parts.count ? spec->name : NULL);
        for (size_t a = 0; a < instance->spelling->aliases.count; a++)
            map_add(&draft->aliases, instance->spelling->aliases.items[a]);
    }
}

/* Another spec that has rows in this one's units. */
typedef struct {
    Output *output;
    const Assertions *assertions;
} Sharer;

typedef struct {
    Map names;
    LIST(Sharer) list;
} Sharers;

static Sharer sharer_of(const Output *output, const Plan *plan, Sharers *sharers) {
    size_t index = map_intern(&sharers->names, plan->spec->name);
    if (index == sharers->list.count) {
        Output *other = output_new(plan, output->options);
        *LIST_ADD(sharers->list) =
            (Sharer){other, assertions_collect(plan, &other->has_unasserted_facts)};
    }
    return sharers->list.items[index];
}

static void emit_unit(Output *output, const Unit *unit, const Assertions *assertions,
                      const char *file, Sharers *sharers) {
    Draft draft = {.scope = scope_new(output->scope)};
    Scope *scope = draft.scope;
    const Context *context = assertions->context;
    scope_set(scope, "instances", NULL);
    scope_set_strings(scope, "headers", context->headers);
    scope_set(scope, "shadows", NULL);
    scope_set(scope, "alias_classes", NULL);
    scope_set(scope, "plain_classes", NULL);
    unit_flags_fill_scope(output, context, scope);
    add_part(output, unit, assertions, &draft);
    for (size_t p = 1; p < unit->parts.count; p++) {
        UnitPart part = unit->parts.items[p];
        Sharer sharer = sharer_of(output, part.plan, sharers);
        add_part(sharer.output, &part.plan->units.items[part.unit], &sharer.assertions[part.unit],
                 &draft);
    }
    scope_set_flag(scope, "explicit", draft.is_explicit);
    scope_set_flag(scope, "needs_traits", draft.needs_traits);
    scope_set_strings(scope, "aliases", draft.aliases.keys);
    output_render(output, file, unit_template(output->options->mode), scope);
}

/* A build that names its files beforehand has only its spare units for checks. */
static const char *name_check_file(Output *output, const Context *context, uint32_t *spare) {
    const Spec *spec = output->plan->spec;
    if (!output->options->least_units) {
        const char *file = plan_check_file(spec, (uint32_t)output->checks.count);
        *LIST_ADD(output->checks) = (CheckFile){file, context};
        return file;
    }
    if (*spare < output->options->least_units && !context->flags.count)
        return plan_unit_file(spec, (*spare)++);
    diag_warn(spec->at, "--exact-units leaves no unit to assert the facts from %s",
              text_list(context->headers));
    return NULL;
}

void emit_units(Output *output) {
    const Plan *plan = output->plan;
    const Assertions *assertions = assertions_collect(plan, &output->has_unasserted_facts);
    Sharers sharers = {0};
    for (size_t u = 0; u < plan->units.count; u++)
        if (plan_unit_owner(plan, &plan->units.items[u]) == plan)
            emit_unit(output, &plan->units.items[u], &assertions[u],
                      plan_unit_file(plan->spec, plan->units.items[u].number), &sharers);
    uint32_t spare = (uint32_t)plan->units.count;
    for (const Assertions *check = assertions + plan->units.count; check->context; check++) {
        const char *file = name_check_file(output, check->context, &spare);
        if (file)
            emit_unit(output, &(Unit){0}, check, file, &sharers);
    }
    for (; spare < output->options->least_units; spare++)
        output_render(output, plan_unit_file(plan->spec, spare), "empty_unit.cpp", output->scope);
}
