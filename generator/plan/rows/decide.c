#include "plan/rows/decide.h"

#include "base/buffer.h"
#include "base/text.h"
#include "plan/rows/enums.h"
#include "spec/blocks.h"
#include "spec/lets.h"
#include "spec/matching.h"
#include "spec/replacement.h"
#include "spec/row.h"

#include <inttypes.h>

/* The `use` rules that changed a row. */
typedef struct {
    uint32_t reason;
    uint32_t axes, forced; /* a bit for each axis that was replaced; by a rule with force */
    uint32_t unsuited;     /* by a rule without force, with a value that does not suit */
    /* Per replaced axis, the first rule whose value does not suit, or else the last rule. */
    const Rule *blamed[MAX_AXES];
} Trail;

static void apply_require(Plan *plan, uint32_t number, const Row *row) {
    for (uint32_t r = 0; r < plan->spec->rules.count; r++) {
        const Rule *rule = &plan->spec->rules.items[r];
        if (rule->kind == RULE_REQUIRE && plan_holds(plan, rule->when, row) &&
            !plan_holds(plan, rule->require, row)) {
            plan->fired[r] = true;
            plan_set_state(plan, number, ROW_INVALID, plan_reason(plan, 0, CAUSE_RULE, r, NULL));
            return;
        }
    }
}

static void apply_use(Plan *plan, Row *row, Trail *trail) {
    trail->reason = trail->axes = trail->forced = trail->unsuited = 0;
    for (uint32_t r = 0; r < plan->spec->rules.count; r++) {
        const Rule *rule = &plan->spec->rules.items[r];
        if (rule->kind != RULE_USE || !plan_holds(plan, rule->when, row))
            continue;
        uint32_t changed = 0;
        const Row before = *row;
        for (size_t i = 0; i < rule->uses.count; i++) {
            uint32_t a = rule->uses.items[i].axis;
            uint32_t value =
                replacement_apply(&rule->uses.items[i],
                                  &(Environment){plan->spec, &before, facts_value, plan->facts});
            if (row->at[a] == value)
                continue;
            if (!(trail->unsuited >> a & 1))
                trail->blamed[a] = rule;
            if (!rule->force && !matching_suits(&plan->spec->axes[a], row->at[a], value))
                trail->unsuited |= UINT32_C(1) << a;
            row->at[a] = value;
            changed |= UINT32_C(1) << a;
        }
        if (!changed)
            continue;
        plan->fired[r] = true;
        trail->reason = plan_reason(plan, trail->reason, CAUSE_RULE, r, NULL);
        trail->axes |= changed;
        trail->forced |= rule->force ? changed : 0;
    }
}

/* A rule's `force` excuses its own step, and not those of other rules. */
static void check_suits(const Spec *spec, const Row *row, const Row *target, const Trail *trail) {
    uint32_t checked =
        ((trail->axes & ~trail->forced) | trail->unsuited) & ~blocks_ignored(spec, target);
    for (uint32_t axes = checked; axes; axes &= axes - 1) {
        int a = __builtin_ctz(axes);
        const Axis *axis = &spec->axes[a];
        if (!matching_suits(axis, row->at[a], target->at[a]))
            diag_fatal(trail->blamed[a]->at,
                       "rule '%s' serves %s=%s with %s=%s, which does not suit every request that "
                       "reaches the row %s; if that is meant, add \"force\": true",
                       trail->blamed[a]->name, axis->name, axis_label(axis, row->at[a]), axis->name,
                       axis_label(axis, target->at[a]), row_name(spec, row_number(spec, row)));
    }
}

static const Rule *last_rule(const Plan *plan, uint32_t row) {
    return &plan->spec->rules.items[plan->reason_list.items[plan->reasons[row]].rule];
}

static void check_target(const Plan *plan, uint32_t row) {
    uint32_t target = plan->next[row];
    if (plan->states[target] == ROW_BUILT)
        return;
    const Spec *spec = plan->spec;
    diag_fatal(last_rule(plan, row)->at,
               "rule '%s' serves the row %s with the row %s, which %s '%s'",
               last_rule(plan, row)->name, row_name(spec, row), row_name(spec, target),
               plan->states[target] == ROW_INVALID ? "is invalid by rule"
                                                   : "would be changed again by rule",
               last_rule(plan, target)->name);
}

/* Points a row to the one that has the first value of each axis that does not apply to it. False if
 * that is the row itself. */
static bool apply_block(Plan *plan, uint32_t number, const Row *row, uint32_t *reasons) {
    const Spec *spec = plan->spec;
    Row first = *row;
    blocks_normalize(spec, &first);
    if (row_number(spec, &first) == number)
        return false;
    const Block *block = blocks_find(spec, row);
    uint32_t *reason = &reasons[block - spec->blocks.items];
    if (!*reason) {
        Strings names = {0};
        for (uint32_t axes = block->ignored; axes; axes &= axes - 1)
            *LIST_ADD(names) = spec->axes[__builtin_ctz(axes)].name;
        *reason =
            plan_reason(plan, 0, CAUSE_IGNORED, NONE,
                        arena_format("the block '%s' ignores %s", block->name, text_list(names)));
    }
    plan_redirect(plan, number, row_number(spec, &first), *reason);
    return true;
}

static void decide_row(Plan *plan, uint32_t number, const Row *row) {
    const Spec *spec = plan->spec;
    apply_require(plan, number, row);
    if (plan->states[number] == ROW_INVALID)
        return;
    lets_settle(&(Environment){spec, row, facts_value, plan->facts});
    Row target = *row;
    Trail trail;
    apply_use(plan, &target, &trail);
    if (!trail.axes)
        return;
    blocks_normalize(spec, &target);
    if (row_number(spec, &target) != number) {
        check_suits(spec, row, &target, &trail);
        plan_redirect(plan, number, row_number(spec, &target), trail.reason);
    }
}

void decide_rows(Plan *plan) {
    const Spec *spec = plan->spec;
    enums_read(plan);
    lets_widen(spec, plan->facts->early.layout.axes | plan->facts->late.layout.axes);
    uint32_t *block_reasons = NEW(uint32_t, spec->blocks.count);
    Row row = {{0}};
    for (uint32_t number = 0; number < spec->row_count; number++, row_step(spec, &row, ~0U))
        if (!spec->ignored_axes || !apply_block(plan, number, &row, block_reasons))
            decide_row(plan, number, &row);
    for (uint32_t number = 0; number < spec->row_count; number++)
        if (plan->states[number] == ROW_SERVED &&
            plan->reason_list.items[plan->reasons[number]].cause == CAUSE_RULE)
            check_target(plan, number);
}

void decide_check_some_row_is_left(const Plan *plan) {
    const Spec *spec = plan->spec;
    for (uint32_t row = 0; row < spec->row_count; row++)
        if (plan->states[row] == ROW_BUILT)
            return;
    Tally tally = plan_tally(plan);
    Buffer causes = {0};
    Position at = spec->at;
    for (size_t r = 0; r < spec->rules.count; r++) {
        const Rule *rule = &spec->rules.items[r];
        at = tally.rules[r] ? rule->at : at;
        if (tally.rules[r])
            buffer_add_item(&causes, ", ",
                            arena_format("rule '%s' takes %" PRIu32, rule->name, tally.rules[r]));
    }
    if (tally.causes[CAUSE_STATIC_ASSERT])
        buffer_add_item(&causes, ", ",
                        arena_format("%" PRIu32 " do not compile (the first: %s)",
                                     tally.causes[CAUSE_STATIC_ASSERT], plan_why(plan, 0)));
    diag_fatal(at, "no row is left: of %s, %s", text_plural(spec->row_count, "row"),
               buffer_text(&causes));
}

void decide_warn_of_idle_rules(const Plan *plan) {
    for (size_t r = 0; r < plan->spec->rules.count; r++) {
        const Rule *rule = &plan->spec->rules.items[r];
        if (!plan->fired[r] && !rule->may_be_idle)
            diag_warn(rule->at, "rule '%s' never fires", rule->name);
        else if (plan->fired[r] && rule->kind == RULE_ARCHITECTURES && !plan->architectures.count)
            diag_warn(rule->at, "rule '%s' has no effect without --arch", rule->name);
    }
}
