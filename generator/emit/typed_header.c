/* NAME.hpp. */
#include "base/text.h"
#include "emit/axes.h"
#include "emit/combinations.h"
#include "emit/signature.h"
#include "emit/typed.h"
#include "spec/pattern.h"
#include "spec/row.h"

#define CODES_PER_LINE 32

typedef struct {
    const Plan *plan;
    Combinations all;
    Scope *scope;
    Map aliases;
} Header;

/* The spelling of a row, with a note of the aliases that it needs. */
static Spelling spell(Header *header, uint32_t row) {
    const Instance *instance = plan_instance(header->plan, row);
    Spelling spelling = instance ? *instance->spelling : instance_spell(header->plan->spec, row);
    for (size_t a = 0; a < spelling.aliases.count; a++)
        map_add(&header->aliases, spelling.aliases.items[a]);
    return spelling;
}

static void set_unknown(Header *header, Scope *scope, const char *what, const char *name,
                        const char *known, const Axis *axis) {
    scope_set_number(
        scope, "unknown",
        combinations_refusal(&header->all, header->plan->spec,
                             arena_format("has no such %s for %s, only %s", what, name, known),
                             arena_format("it, list it in the axis %s of the spec", axis->name)));
}

static void set_types(Header *header, Buffer *parameters) {
    const Combinations *all = &header->all;
    scope_set(header->scope, "types", NULL);
    scope_set_flag(header->scope, "has_types", all->parameters.count);
    for (size_t v = 0; v < all->parameters.count; v++) {
        const Variable *variable = all->parameters.items[v];
        Map spellings = {0};
        for (size_t c = 0; c < all->list.count; c++)
            map_add(&spellings, all->list.items[c].types.items[v]);
        Scope *item = scope_add(header->scope, "types");
        scope_set(item, "variable", variable->name);
        scope_set(item, "spellings", text_join(spellings.keys, ", "));
        set_unknown(header, item, "type", variable->name, text_list(spellings.keys),
                    &header->plan->spec->axes[variable->axis]);
        buffer_add_item(parameters, ", ", arena_format("class %s_", variable->name));
    }
}

/* One of an axis's values as a key holds it. */
static const char *literal(const Spec *spec, const Axis *axis, uint32_t value) {
    return axis_is_numeric(axis) ? axes_literal(axis->self->integers[value])
                                 : axis_constant(spec, axis, value);
}

static void set_axes(Header *header, Buffer *parameters) {
    const Spec *spec = header->plan->spec;
    scope_set(header->scope, "fixed", NULL);
    scope_set(header->scope, "values", NULL);
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        const Axis *axis = &spec->axes[a];
        bool is_fixed = header->all.axes >> a & 1;
        Scope *item = scope_add(header->scope, is_fixed ? "fixed" : "values");
        scope_set(item, "axis", axis->name);
        scope_set(item, "field_type", axes_field_type(axis->self));
        scope_set_number(item, "number", a);
        scope_set_number(item, "stride", axis->stride);
        scope_set_number(item, "count", axis->count);
        scope_set(item, "lowest", literal(spec, axis, 0));
        scope_set(item, "highest", literal(spec, axis, axis->count - 1));
        if (is_fixed || !header->all.row_codes)
            continue;
        Strings listed = {0};
        for (uint32_t i = 0; axis_is_numeric(axis) && i < axis->labels.keys.count; i++)
            *LIST_ADD(listed) = literal(spec, axis, i);
        scope_set(item, "listed", text_join(listed, ", "));
        set_unknown(header, item, "value", axis->name,
                    listed.count && axis->self->kind == VALUE_INTEGER ? text_list(listed)
                                                                      : axis_label_list(axis),
                    axis);
        buffer_add_item(parameters, ", ",
                        arena_format("%s %s_", axes_field_type(axis->self), axis->name));
    }
}

static void set_combinations(Header *header) {
    bool needs_signature = false;
    for (size_t c = 0; c < header->all.list.count; c++) {
        const Combination *combination = &header->all.list.items[c];
        Scope *item = scope_add(header->scope, "combinations");
        scope_set_number(item, "place", (int64_t)c);
        scope_set_number(item, "row", combination->row);
        scope_set_number(item, "refusal", combination->refusal);
        scope_set(item, "arguments", text_join(combination->types, ", "));
        scope_set(item, "forms", NULL);
        for (size_t f = 0; !combination->refusal && f < combination->forms.count; f++) {
            const Form *form = &combination->forms.items[f];
            const char *address = spell(header, form->row).address;
            const char *fact = form->has_flags ? signature_fact(address, form->signature) : NULL;
            Scope *line = scope_add(item, "forms");
            scope_set(line, "address", address);
            scope_set(line, "fact", fact);
            needs_signature |= fact != NULL;
        }
    }
    scope_set_flag(header->scope, "needs_signature", needs_signature);
    scope_set_number(header->scope, "unknown_combination",
                     combinations_refusal(&header->all, header->plan->spec,
                                          "has each of these types, but not together",
                                          "them, list them as a case in the spec"));
}

static void set_rows(Header *header) {
    const Plan *plan = header->plan;
    const int32_t *codes = header->all.row_codes;
    bool is_class = codes && plan->spec->kind == KIND_CLASS;
    Buffer lines = {0};
    scope_set(header->scope, "classes", NULL);
    for (uint32_t row = 0; codes && row < plan->spec->row_count; row++) {
        buffer_add(&lines, row % CODES_PER_LINE ? " " : "\n    ");
        buffer_add_number(&lines, codes[row]);
        buffer_add_char(&lines, ',');
        const Instance *target =
            is_class ? plan_instance(plan, plan_outcome(plan, row).target) : NULL;
        if (!target)
            continue;
        Scope *item = scope_add(header->scope, "classes");
        scope_set_number(item, "row", row);
        scope_set(item, "text", spell(header, target->row).text);
    }
    scope_set(header->scope, "row_codes", lines.text);
    scope_set_flag(header->scope, "is_class", is_class);
    if (is_class)
        scope_set_number(header->scope, "omitted",
                         combinations_refusal(&header->all, plan->spec,
                                              "has this row, but this build omits it",
                                              "it, widen the selection or the architectures"));
}

static void fill(const Output *output, Header *header) {
    Buffer parameters = {0};
    set_types(header, &parameters);
    set_axes(header, &parameters);
    set_combinations(header);
    set_rows(header);
    scope_set(header->scope, "row_parameters", parameters.text);
    scope_set_strings(header->scope, "aliases", header->aliases.keys);
    output_set_headers(output, header->scope, header->all.headers.keys);
    Strings refusals = header->all.refusals.keys;
    for (size_t number = 1; number < refusals.count; number++) {
        Scope *item = scope_add(header->scope, "refusals");
        scope_set_number(item, "number", (int64_t)number);
        scope_set(item, "text", refusals.items[number]);
    }
}

void typed_header(Output *output, Ways ways) {
    const Spec *spec = output->plan->spec;
    bool is_declared = spec->kind != KIND_TEXT || pattern_exists(&spec->declare);
    bool has_entry = ways.launches || ways.calls;
    Header header = {.plan = output->plan,
                     .all = combinations_of(output->plan, has_entry && is_declared),
                     .scope = scope_new(output->scope)};
    scope_set_flag(header.scope, "launches", ways.launches && is_declared);
    scope_set_flag(header.scope, "calls", ways.calls && is_declared);
    scope_set_flag(header.scope, "undeclared", has_entry && !is_declared);
    scope_set_flag(header.scope, "needs_extern", spec->kind >= KIND_CLASS && is_declared);
    scope_set(header.scope, "obstacle", NULL);
    if (header.all.list.count)
        fill(output, &header);
    else
        scope_set(header.scope, "obstacle",
                  arena_format("instgen: the spec %s has more than %s combinations of types, or "
                               "none that can be named here. Use %s.h.",
                               spec->name, text_count(MAX_COMBINATIONS), spec->name));
    output_render(output, output_name(output, ".hpp"), "typed.hpp", header.scope);
}
