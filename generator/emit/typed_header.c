/* NAME.hpp. */
#include "base/text.h"
#include "emit/combinations.h"
#include "emit/key.h"
#include "emit/macros.h"
#include "emit/signature.h"
#include "emit/typed.h"
#include "plan/rows/enums.h"
#include "plan/rows/reach.h"
#include "spec/blocks.h"
#include "spec/pattern.h"
#include "spec/row.h"

#define CODES_PER_LINE 32
/* The most rows times matches that are followed for NAME_row. */
#define MAX_FOLLOWED (UINT64_C(1) << 28)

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

/* One of an axis's values as a field holds it. */
static const char *literal(const Spec *spec, const Axis *axis, const instgen_axis *seen,
                           uint32_t value) {
    return axis->keys.count ? key_literal(instgen_key(seen, value, 0))
                            : axis_constant(spec, axis, value);
}

/* The index of the value that NAME_row's parameters name, or -1, as a constant expression. */
static const char *place_of(const Spec *spec, const Axis *axis, const instgen_axis *seen) {
    const char *parameter =
        arena_format(axis->enum_type ? "static_cast<int64_t>(%s_)" : "%s_", seen->fields->name);
    if (!seen->choices.keys && !axis->enum_type && (!axis->keys.count || axis->step == 1))
        return arena_format("find_in_range<%s, %s, %s>", parameter, literal(spec, axis, seen, 0),
                            literal(spec, axis, seen, axis->count - 1));
    Buffer *tests = NEW(Buffer, axis->count), list = {0};
    for (uint32_t choice = 0; seen->choices.keys && choice < seen->choices.count; choice++) {
        Buffer *test = &tests[seen->choices.indices[choice]];
        for (uint32_t k = 0; k < seen->width; k++)
            buffer_add_item(
                test, k ? " && " : " || ",
                arena_format("%s == %s", k ? arena_format("%s_", seen->fields[k].name) : parameter,
                             key_literal(seen->choices.keys[((size_t)choice * seen->width) + k])));
    }
    for (uint32_t value = 0; value < axis->count; value++)
        buffer_add_item(&list, ", ",
                        seen->choices.keys ? tests[value].text : literal(spec, axis, seen, value));
    return seen->choices.keys ? arena_format("first<%s>", list.text)
                              : arena_format("find_value<%s, %s>", parameter, list.text);
}

static const char *known_values(const Axis *axis) {
    Strings numbers = {0};
    for (uint32_t i = 0;
         axis->keys.count && axis->self->kind == VALUE_INTEGER && i < axis->labels.keys.count; i++)
        *LIST_ADD(numbers) = key_literal(axis->self->integers[i]);
    return numbers.count ? text_list(numbers) : axis_label_list(axis);
}

static const char *set_enum(Header *header, const Axis *axis) {
    const Plan *plan = header->plan;
    const char *type = arena_format("%s_hpp_enum_of_%s", plan->spec->name, axis->name);
    Scope *item = scope_add(header->scope, "enums");
    scope_set(item, "enum_type", axis->enum_type);
    scope_set(item, "field_type", type);
    for (size_t e = 0; e < axis->enumerators.count; e++) {
        const Enumerator *enumerator = &axis->enumerators.items[e];
        Scope *line = scope_add(item, "enumerators");
        scope_set(line, "text", enums_question(plan, enumerator)->text);
        scope_set(line, "value", key_literal(enumerator->number));
    }
    return type;
}

/* A number that a field does not match. */
static int64_t unmatched_number(const instgen_field *field) {
    int64_t number = 0;
    while (instgen_listed(field, number) != INSTGEN_NONE)
        number--;
    return number;
}

/* NAME_row's parameter for a field that may be unset, with a type that can hold an unmatched
 * number. */
static const char *set_optional(Scope *item, const instgen_axis *seen, uint32_t k, const char *type,
                                bool has_default) {
    const instgen_field *field = &seen->fields[k];
    bool is_enum = field->asked_by == INSTGEN_BY_ENUMERATOR,
         is_bool = field->asked_by == INSTGEN_BY_BOOLEAN;
    const char *unset = key_literal(unmatched_number(field));
    const char *wide =
        is_enum
            ? arena_format(
                  "std::conditional<std::is_convertible<%s, int64_t>::value, int64_t, %s>::type",
                  type, type)
            : "int64_t";
    scope_set(item, "unset", is_bool ? NULL : unset);
    scope_set(item, "blank", is_enum || is_bool ? key_literal(instgen_key(seen, 0, k)) : unset);
    return arena_format(has_default ? "%s %s_ = static_cast<%s>(%s)" : "%s %s_", wide, field->name,
                        wide, unset);
}

static void set_fields(Header *header, const Axis *axis, const instgen_axis *seen,
                       Buffer *parameters) {
    const Spec *spec = header->plan->spec;
    uint32_t a = (uint32_t)(axis - spec->axes), all = UINT32_MAX >> (MAX_AXES - spec->axis_count);
    bool has_default = !((all & ~header->all.axes & ~spec->ignored_axes) >> a);
    for (uint32_t k = 0; k < seen->width; k++) {
        const instgen_field *field = &seen->fields[k];
        const char *type = axis->enum_type ? set_enum(header, axis) : key_field_type(field);
        Scope *item = scope_add(header->scope, "values");
        scope_set(item, "field", field->name);
        scope_set(item, "field_type", type);
        scope_set_flag(item, "is_enum", axis->enum_type != NULL);
        scope_set_number(item, "number", a);
        scope_set(item, "unset", NULL);
        scope_set(item, "blank", NULL);
        buffer_add_item(parameters, ", ",
                        seen->may_be_ignored ? set_optional(item, seen, k, type, has_default)
                                             : arena_format("%s %s_", type, field->name));
    }
}

static void set_axes(Header *header, Buffer *parameters) {
    const Spec *spec = header->plan->spec;
    const instgen_axis *described = axes_describe(spec);
    static const char *const lists[] = {"fixed", "free", "values", "enums"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        scope_set(header->scope, lists[i], NULL);
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        const Axis *axis = &spec->axes[a];
        bool is_fixed = header->all.axes >> a & 1;
        Scope *item = scope_add(header->scope, is_fixed ? "fixed" : "free");
        scope_set(item, "axis", axis->name);
        scope_set_number(item, "number", a);
        scope_set_number(item, "stride", axis->stride);
        scope_set_number(item, "count", axis->count);
        scope_set(item, "lowest", literal(spec, axis, &described[a], 0));
        scope_set_flag(item, "is_optional", described[a].may_be_ignored);
        if (!is_fixed)
            set_fields(header, axis, &described[a], parameters);
        if (is_fixed || !header->all.row_codes)
            continue;
        scope_set(item, "place", place_of(spec, axis, &described[a]));
        set_unknown(header, item, "value", axis->name, known_values(axis), axis);
    }
}

static void set_combinations(Header *header) {
    bool needs_signature = false;
    int64_t built = 0; /* these come first */
    for (size_t c = 0; c < header->all.list.count; c++) {
        const Combination *combination = &header->all.list.items[c];
        Scope *item = scope_add(header->scope, "combinations");
        scope_set_number(item, "place", (int64_t)c);
        scope_set_number(item, "row", combination->row);
        scope_set_number(item, "refusal", combination->refusal);
        built += combination->best == ROW_BUILT;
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
    scope_set_number(header->scope, "built_combinations", built);
    scope_set_flag(header->scope, "needs_signature", needs_signature);
    scope_set_number(header->scope, "unknown_combination",
                     combinations_refusal(&header->all, header->plan->spec,
                                          "has each of these types, but not together",
                                          "them, list them as a case in the spec"));
}

static void add_code(Buffer *lines, uint32_t row, int64_t code) {
    buffer_add(lines, row % CODES_PER_LINE ? " " : "\n    ");
    buffer_add_number(lines, code);
    buffer_add_char(lines, ',');
}

/* Where each row's keys lead, and which axes do not apply to it, if the spec has any such thing. */
static void set_reaches(Header *header) {
    const Spec *spec = header->plan->spec;
    const instgen_axis *described = axes_describe(spec);
    uint64_t matches = 1;
    for (const Axis *axis = spec->axes; axis < spec->axes + spec->axis_count; axis++)
        matches *= axis->skip_invalid || axis->fallback ? axis->count : 1;
    bool follows = matches > 1 && matches * spec->row_count <= MAX_FOLLOWED, moves = false;
    Buffer asked = {0}, taken = {0}, ignored = {0};
    for (uint32_t number = 0; header->all.row_codes && number < spec->row_count; number++) {
        if (follows) {
            instgen_reach reach = reach_keys_of(header->plan, described, number);
            moves |= reach.asked != number || reach.taken != number;
            add_code(&asked, number, reach.asked);
            add_code(&taken, number, reach.taken);
        }
        if (spec->ignored_axes) {
            Row row = row_at(spec, number);
            add_code(&ignored, number, blocks_ignored(spec, &row));
        }
    }
    scope_set(header->scope, "asked_rows", moves ? asked.text : NULL);
    scope_set(header->scope, "taken_rows", moves ? taken.text : NULL);
    scope_set(header->scope, "ignored_axes", ignored.text);
}

static void set_rows(Header *header) {
    const Plan *plan = header->plan;
    const int32_t *codes = header->all.row_codes;
    bool is_class = codes && plan->spec->kind == KIND_CLASS;
    Buffer lines = {0};
    scope_set(header->scope, "classes", NULL);
    for (uint32_t row = 0; codes && row < plan->spec->row_count; row++) {
        add_code(&lines, row, codes[row]);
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
    set_reaches(header);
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
    scope_set_flag(header.scope, "falls_back", spec_falls_back(spec));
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
    macros_protect_typed(output, header.scope);
    output_render(output, output_name(output, ".hpp"), "typed.hpp", header.scope);
}
