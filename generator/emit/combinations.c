#include "emit/combinations.h"

#include "base/buffer.h"
#include "base/text.h"
#include "plan/rows/enums.h"
#include "plan/rows/select.h"
#include "spec/row.h"

#include <string.h>

/* A message names at most this many rules. */
#define REASONS_SHOWN 4

typedef LIST(const Variable *) Variables;

typedef struct {
    const Plan *plan;
    Combinations *all;
    LIST(Form) callable;   /* the rows that the header can name */
    uint32_t *callable_of; /* per row: its place there + 1, or 0; NULL if no form is wanted */
    uint32_t *refusal_of;  /* per reason of the plan, once a row has needed it */
} Grouping;

/* Whether clang found each of a variable's values, as far as it knows them, to be a type. */
static bool holds_types(const Facts *facts, const Variable *variable) {
    const uint32_t *questions = facts->of_variable[variable->index];
    bool any = false;
    for (uint32_t cell = 0; questions && cell < variable->cell_count; cell++) {
        const Question *question = &facts->questions.items[questions[cell]];
        if (question->identity && !question->is_type)
            return false;
        any |= question->is_type;
    }
    return any;
}

/* A text that is equal where the variables have the same types. */
static const char *types_key(const Facts *facts, const Variable *const *variables, size_t count,
                             const Row *row) {
    Buffer key = {0};
    for (size_t v = 0; v < count; v++) {
        const Question *question = facts_identity(facts, variables[v], row);
        buffer_add_item(&key, "\n",
                        question && question->identity
                            ? question->identity
                            : variables[v]->spellings[variable_cell(variables[v], row)]);
    }
    return buffer_text(&key);
}

/* The types of an axis of cases, in the order of their holes; none if they leave the case open. */
static Variables types_of_cases(const Plan *plan, uint32_t a) {
    const Pattern *patterns[] = {&plan->spec->instance, &plan->spec->entry};
    Variables types = {0};
    Map names = {0}, cases = {0};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (size_t p = 0; p < patterns[i]->pieces.count; p++) {
            const Variable *variable = patterns[i]->pieces.items[p].variable;
            if (variable && variable->axis == a && map_add(&names, variable->name) &&
                spec_has_hole(plan->spec, variable, FIT_WHOLE) &&
                holds_types(plan->facts, variable))
                *LIST_ADD(types) = variable;
        }
    }
    for (Row row = {{0}}; types.count && row.at[a] < plan->spec->axes[a].count; row.at[a]++)
        if (!map_add(&cases, types_key(plan->facts, types.items, types.count, &row)))
            return (Variables){0};
    return types;
}

/* An axis is chosen at compile time if types say which value it has, no enum does, and no run-time
 * value changes those types. */
static void find_parameters(const Plan *plan, Combinations *all) {
    for (uint32_t a = 0; a < plan->spec->axis_count; a++) {
        const Axis *axis = &plan->spec->axes[a];
        if (axis->enum_type)
            continue;
        Variables types =
            axis->is_cases && !axis->keys.count ? types_of_cases(plan, a) : (Variables){0};
        if (axis->self->kind == VALUE_TYPE)
            *LIST_ADD(types) = axis->self;
        uint32_t needed = 0;
        for (size_t v = 0; v < types.count; v++)
            needed |= types.items[v]->axes;
        if ((needed & ~all->axes) != UINT32_C(1) << a)
            continue;
        all->axes |= needed;
        for (size_t v = 0; v < types.count; v++)
            *LIST_ADD(all->parameters) = types.items[v];
    }
}

static void add_callable(Grouping *grouping, uint32_t row, const Signature *signature,
                         const Instance *target) {
    const Plan *plan = grouping->plan;
    if (grouping->callable_of[row])
        return;
    bool has_flags = target && plan->contexts.list.items[target->context]->flags.count;
    *LIST_ADD(grouping->callable) = (Form){row, signature, has_flags};
    grouping->callable_of[row] = (uint32_t)grouping->callable.count;
}

/* A served row is called by its own signature only if that was checked against its target's. */
static void find_callable(Grouping *grouping) {
    const Plan *plan = grouping->plan;
    grouping->callable_of = NEW(uint32_t, plan->spec->row_count);
    for (size_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        add_callable(grouping, instance->row, instance->signature, instance);
    }
    for (size_t i = 0; plan->spec->kind != KIND_TEXT && i < plan->other_calls.count; i++) {
        const RowCall *call = &plan->other_calls.items[i];
        add_callable(grouping, call->row, call->signature,
                     plan_instance(plan, plan_outcome(plan, call->row).target));
    }
    for (size_t i = 0; i < plan->same_calls.count; i++)
        add_callable(grouping, plan->same_calls.items[i].row, NULL, NULL);
}

/* The place of a row's form in its combination. An omitted row may have none, and gets a place
 * past the last. */
static int32_t place_form(const Grouping *grouping, Combination *combination, uint32_t row) {
    const Plan *plan = grouping->plan;
    if (!grouping->callable_of)
        return 0;
    while (!grouping->callable_of[row] && plan->next[row] != row)
        row = plan->next[row];
    if (!grouping->callable_of[row])
        return MAX_LISTED_ROWS;
    const Form *form = &grouping->callable.items[grouping->callable_of[row] - 1];
    for (size_t place = 0; form->signature && place < combination->forms.count; place++) {
        Form *other = &combination->forms.items[place];
        other->has_flags |= other->signature == form->signature && form->has_flags;
        if (other->signature == form->signature)
            return (int32_t)place;
    }
    if (grouping->all->row_codes || combination->forms.count < 2)
        *LIST_ADD(combination->forms) = *form;
    return (int32_t)combination->forms.count - 1;
}

uint32_t combinations_refusal(Combinations *all, const Spec *spec, const char *fault,
                              const char *remedy) {
    return (uint32_t)map_intern(
        &all->refusals, arena_format("instgen: the spec %s %s. To add %s, and generate again.",
                                     spec->name, fault, remedy));
}

static const char *remedy_for(const Reason *reason) {
    return reason->cause == CAUSE_RULE ? "change that rule in the spec"
                                       : "make the template accept its arguments";
}

static uint32_t refuse_row(const Grouping *grouping, uint32_t number) {
    const Reason *reason = &grouping->plan->reason_list.items[number];
    if (!grouping->refusal_of[number])
        grouping->refusal_of[number] =
            combinations_refusal(grouping->all, grouping->plan->spec,
                                 arena_format("rules this row out: %s", reason->text),
                                 arena_format("it, %s", remedy_for(reason)));
    return grouping->refusal_of[number];
}

static uint32_t refuse_types(const Grouping *grouping, const uint32_t *reasons, size_t count) {
    const Reason *list = grouping->plan->reason_list.items;
    Buffer texts = {0};
    for (size_t i = 0; i < count; i++)
        buffer_add_item(&texts, "; and ", list[reasons[i]].text);
    return combinations_refusal(
        grouping->all, grouping->plan->spec,
        arena_format("rules out every row with these types: %s", buffer_text(&texts)),
        arena_format("them, %s", remedy_for(&list[reasons[0]])));
}

/* Goes through the rows of a combination. Returns the first valid one, or NONE. */
static uint32_t visit_rows(const Grouping *grouping, Combination *combination, Row row) {
    const Plan *plan = grouping->plan;
    Combinations *all = grouping->all;
    uint32_t reasons[REASONS_SHOWN] = {0}, valid = NONE;
    size_t reason_count = 0;
    do {
        uint32_t number = row_number(plan->spec, &row);
        Outcome outcome = plan_outcome(plan, number);
        int32_t code;
        if (outcome.state == ROW_INVALID) {
            uint32_t reason = plan->reasons[outcome.target];
            size_t i = 0;
            while (i < reason_count && reasons[i] != reason)
                i++;
            if (i == reason_count && i < REASONS_SHOWN)
                reasons[reason_count++] = reason;
            code = all->row_codes ? -(int32_t)refuse_row(grouping, reason) : 0;
        } else {
            valid = valid == NONE ? number : valid;
            if (combination->best != ROW_BUILT)
                combination->best = outcome.state == ROW_OMITTED ? ROW_OMITTED : ROW_BUILT;
            code = place_form(grouping, combination, number);
        }
        if (all->row_codes)
            all->row_codes[number] = code;
    } while (row_step(plan->spec, &row, ~all->axes));
    if (valid == NONE)
        combination->refusal = refuse_types(grouping, reasons, reason_count);
    return valid;
}

static void add_headers(Combinations *all, const Context *context) {
    for (size_t h = 0; h < context->headers.count; h++)
        map_add(&all->headers, context->headers.items[h]);
}

/* Spells a combination's types, and adds their headers. False if one may not exist. */
static bool spell_types(const Grouping *grouping, Combination *combination, const Row *row,
                        uint32_t valid) {
    const Plan *plan = grouping->plan;
    Combinations *all = grouping->all;
    for (size_t v = 0; v < all->parameters.count; v++) {
        const Variable *variable = all->parameters.items[v];
        const Question *question = facts_identity(plan->facts, variable, row);
        bool has_holes = variable->axes != UINT32_C(1) << variable->axis;
        if (question ? question->error != NULL : has_holes && valid == NONE)
            return false;
        if (question)
            add_headers(all, question->context);
        *LIST_ADD(combination->types) = variable->spellings[variable_cell(variable, row)];
    }
    if (!plan->facts->have_clang && combination->best == ROW_OMITTED) {
        Context context = select_own_context(plan, valid);
        add_headers(all, &context);
    }
    return true;
}

static bool can_run(Outcome outcome) {
    return outcome.state != ROW_INVALID && outcome.state != ROW_OMITTED;
}

/* Whether two combinations run different code for some request. */
static bool rows_differ(const Grouping *grouping, uint32_t first, uint32_t second) {
    const Plan *plan = grouping->plan;
    Row row = {{0}};
    do {
        uint32_t offset = row_number(plan->spec, &row);
        Outcome a = plan_outcome(plan, first + offset), b = plan_outcome(plan, second + offset);
        if (can_run(a) && can_run(b) && a.target != b.target)
            return true;
    } while (row_step(plan->spec, &row, ~grouping->all->axes));
    return false;
}

static uint32_t refuse_outright(Combinations *all, const Spec *spec, const char *fault) {
    return (uint32_t)map_intern(
        &all->refusals,
        arena_format("instgen: the spec %s %s. Use a key and the functions of %s.h.", spec->name,
                     fault, spec->name));
}

/* Keeps the combinations best first, and of those with the same types only the first. */
static void keep(const Grouping *grouping, const Combination *found, size_t count) {
    static const RowState order[] = {ROW_BUILT, ROW_OMITTED, ROW_INVALID};
    const Plan *plan = grouping->plan;
    Combinations *all = grouping->all;
    Map keys = {0};
    for (size_t rank = 0; rank < COUNT_OF(order); rank++) {
        for (const Combination *next = found; next < found + count; next++) {
            if (next->best != order[rank])
                continue;
            Row row = row_at(plan->spec, next->row);
            size_t place = map_intern(
                &keys, types_key(plan->facts, all->parameters.items, all->parameters.count, &row));
            if (place == all->list.count)
                *LIST_ADD(all->list) = *next;
            else if (rows_differ(grouping, all->list.items[place].row, next->row))
                all->list.items[place].refusal = refuse_outright(
                    all, plan->spec, "has these types under two labels, which run different code");
        }
    }
}

Combinations combinations_of(const Plan *plan, bool with_forms) {
    const Spec *spec = plan->spec;
    Combinations all = {0};
    Grouping grouping = {plan, &all, .refusal_of = NEW(uint32_t, plan->reason_list.count)};
    find_parameters(plan, &all);
    Variable product = {.axes = all.axes};
    variable_lay_out(spec, &product);
    if (product.cell_count > MAX_COMBINATIONS)
        return all;
    map_add(&all.refusals, "");
    for (size_t c = 0; c < plan->contexts.list.count; c++)
        add_headers(&all, plan->contexts.list.items[c]);
    add_headers(&all, &plan->facts->base);
    for (const Axis *axis = spec->axes; axis < spec->axes + spec->axis_count; axis++)
        for (size_t e = 0; e < axis->enumerators.count; e++)
            add_headers(&all, enums_question(plan, &axis->enumerators.items[e])->context);
    all.row_codes = spec->row_count <= MAX_LISTED_ROWS ? NEW(int32_t, spec->row_count) : NULL;
    if (with_forms)
        find_callable(&grouping);
    LIST(Combination) found = {0};
    Row row = {{0}};
    do {
        Combination combination = {.row = row_number(spec, &row), .best = ROW_INVALID};
        uint32_t valid = visit_rows(&grouping, &combination, row);
        if (!all.row_codes && combination.forms.count > 1)
            combination.refusal = refuse_outright(
                &all, spec, "has too many rows for a typed call whose signature may vary by value");
        if (spell_types(&grouping, &combination, &row, valid))
            *LIST_ADD(found) = combination;
    } while (row_step(spec, &row, all.axes));
    keep(&grouping, found.items, found.count);
    return all;
}
