#include "plan/plan.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/text.h"
#include "spec/rules.h"

#include <stdlib.h>
#include <string.h>

/* Leaves room in 64 bytes for a unit's number and the suffixes that a build adds. */
#define LONGEST_STEM 40

Plan *plan_new(const Spec *spec, Facts *facts, Archs architectures) {
    Plan *plan = NEW(Plan, 1);
    *plan = (Plan){.spec = spec,
                   .facts = facts,
                   .architectures = architectures,
                   .next = NEW(uint32_t, spec->row_count),
                   .states = NEW(uint8_t, spec->row_count),
                   .reasons = NEW(uint32_t, spec->row_count),
                   .fired = NEW(bool, spec->rules.count),
                   .overruled = NEW(bool, spec->rules.count),
                   .lost = NEW(bool, spec->variables.count),
                   .tally = NEW(Tally, 1)};
    for (uint32_t row = 0; row < spec->row_count; row++)
        plan->next[row] = row;
    memset(plan->states, ROW_BUILT, spec->row_count);
    *LIST_ADD(plan->reason_list) = (Reason){.rule = NONE, .text = ""};
    return plan;
}

uint32_t plan_reason(Plan *plan, uint32_t earlier, Cause cause, uint32_t rule, const char *text) {
    uint32_t first = plan->reason_list.items[earlier].later;
    for (uint32_t r = first; r; r = plan->reason_list.items[r].sibling) {
        const Reason *reason = &plan->reason_list.items[r];
        if (reason->cause == cause && reason->rule == rule &&
            (cause == CAUSE_RULE || text_equal(reason->text, text)))
            return r;
    }
    if (cause == CAUSE_RULE)
        text = rules_describe(&plan->spec->rules.items[rule]);
    uint32_t number = (uint32_t)plan->reason_list.count;
    *LIST_ADD(plan->reason_list) = (Reason){cause, rule, text, earlier, 0, first};
    plan->reason_list.items[earlier].later = number;
    return number;
}

void plan_set_state(Plan *plan, uint32_t row, RowState state, uint32_t reason) {
    plan->states[row] = (uint8_t)state;
    plan->reasons[row] = reason;
    plan->tally->rules = NULL;
}

void plan_redirect(Plan *plan, uint32_t row, uint32_t target, uint32_t reason) {
    plan_set_state(plan, row, ROW_SERVED, reason);
    plan->next[row] = target;
}

bool plan_holds(const Plan *plan, const Expr *expr, const Row *row) {
    return !expr || expr_evaluate(expr, &(Environment){plan->spec, row, facts_value, plan->facts});
}

static const Reason *first_reason(const Plan *plan, uint32_t row) {
    const Reason *reason = &plan->reason_list.items[plan->reasons[row]];
    while (reason->earlier)
        reason = &plan->reason_list.items[reason->earlier];
    return reason;
}

Outcome plan_outcome(const Plan *plan, uint32_t row) {
    uint32_t target = row;
    while (plan->next[target] != target)
        target = plan->next[target];
    RowState state = plan->states[target];
    if (state == ROW_BUILT && target != row)
        return (Outcome){ROW_SERVED, target, first_reason(plan, row)->rule};
    return (Outcome){state, target, first_reason(plan, target)->rule};
}

static void add_chain(const Plan *plan, uint32_t number, Buffer *text) {
    const Reason *reason = &plan->reason_list.items[number];
    if (reason->earlier)
        add_chain(plan, reason->earlier, text);
    if (number)
        buffer_add_item(text, "; then ", reason->text);
}

const char *plan_why(const Plan *plan, uint32_t row) {
    Buffer text = {0};
    for (uint32_t before = NONE; row != before; before = row, row = plan->next[row])
        add_chain(plan, plan->reasons[row], &text);
    return buffer_text(&text);
}

static int compare_rows(const void *row, const void *instance) {
    uint32_t a = *(const uint32_t *)row, b = ((const Instance *)instance)->row;
    return (a > b) - (a < b);
}

Instance *plan_instance(const Plan *plan, uint32_t row) {
    if (!plan->instances.count)
        return NULL;
    return bsearch(&row, plan->instances.items, plan->instances.count, sizeof(Instance),
                   compare_rows);
}

Tally plan_tally(const Plan *plan) {
    if (plan->tally->rules)
        return *plan->tally;
    Tally tally = {.rules = NEW(uint32_t, plan->spec->rules.count)};
    for (uint32_t row = 0; row < plan->spec->row_count; row++) {
        const Reason *reason = first_reason(plan, row);
        tally.states[plan_outcome(plan, row).state]++;
        tally.causes[reason->cause]++;
        if (reason->cause == CAUSE_RULE)
            tally.rules[reason->rule]++;
    }
    *plan->tally = tally;
    return tally;
}

const char *plan_state_name(RowState state) {
    static const char *const names[] = {"invalid", "served", "omitted", "jit", "built"};
    return names[state];
}

const char *plan_unit_file(const Spec *spec, uint32_t number) {
    const char *stem = spec->name;
    if (strlen(stem) > LONGEST_STEM)
        stem = arena_format("%.*s_%.8s", LONGEST_STEM - 9, stem, hash_hex(stem, strlen(stem)));
    return arena_format("%s_u%03u.%s", stem, (unsigned)number, spec_extension(spec));
}

const char *plan_check_file(const Spec *spec, uint32_t number) {
    char *name = arena_format("%s", plan_unit_file(spec, number));
    strrchr(name, '_')[1] = 'c';
    return name;
}

const Plan *plan_unit_owner(const Plan *plan, const Unit *unit) {
    return unit->parts.count ? unit->parts.items[0].plan : plan;
}
