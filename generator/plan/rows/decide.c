#include "plan/rows/decide.h"

#include "base/buffer.h"
#include "base/text.h"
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

/* Whether some request takes `otherwise` because nothing matches it. */
static bool falls_back(const Axis *axis) {
    return axis->match != MATCH_DIVIDES || axis->skip_invalid || axis->fallback ||
           axis_find_value(axis, "1") == NONE;
}

/* Whether the value `to` suits every request that the value `from` takes. */
static bool suits(const Axis *axis, uint32_t from, uint32_t to) {
    bool matched = axis->match != MATCH_EXACT || axis->otherwise != NONE;
    if (!matched || from == to || to == axis->otherwise)
        return true;
    if (from == axis->otherwise && falls_back(axis))
        return false;
    int64_t old = axis->self->integers[from], new = axis->self->integers[to];
    if (axis->match == MATCH_DIVIDES)
        return new > 0 && old > 0 && old % new == 0;
    return axis->match == MATCH_AT_LEAST && new >= old;
}

static void apply_use(Plan *plan, Row *row, Trail *trail) {
    trail->reason = trail->axes = trail->forced = trail->unsuited = 0;
    for (uint32_t r = 0; r < plan->spec->rules.count; r++) {
        const Rule *rule = &plan->spec->rules.items[r];
        if (rule->kind != RULE_USE || !plan_holds(plan, rule->when, row))
            continue;
        uint32_t changed = 0;
        for (uint32_t axes = rule->use_axes; axes; axes &= axes - 1) {
            int a = __builtin_ctz(axes);
            if (row->at[a] == rule->use.at[a])
                continue;
            if (!(trail->unsuited >> a & 1))
                trail->blamed[a] = rule;
            if (!rule->force && !suits(&plan->spec->axes[a], row->at[a], rule->use.at[a]))
                trail->unsuited |= UINT32_C(1) << a;
            row->at[a] = rule->use.at[a];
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
    for (uint32_t axes = (trail->axes & ~trail->forced) | trail->unsuited; axes; axes &= axes - 1) {
        int a = __builtin_ctz(axes);
        const Axis *axis = &spec->axes[a];
        if (!suits(axis, row->at[a], target->at[a]))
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

void decide_rows(Plan *plan) {
    const Spec *spec = plan->spec;
    Row row = {{0}};
    Trail trail;
    for (uint32_t number = 0; number < spec->row_count; number++) {
        apply_require(plan, number, &row);
        if (plan->states[number] != ROW_INVALID) {
            Row target = row;
            apply_use(plan, &target, &trail);
            if (trail.axes && row_number(spec, &target) != number) {
                check_suits(spec, &row, &target, &trail);
                plan_redirect(plan, number, row_number(spec, &target), trail.reason);
            }
        }
        row_step(spec, &row, UINT32_MAX);
    }
    for (uint32_t number = 0; number < spec->row_count; number++)
        if (plan->states[number] == ROW_SERVED)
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
        if (!plan->fired[r])
            diag_warn(rule->at, "rule '%s' never fires", rule->name);
        else if (rule->kind == RULE_ARCHITECTURES && !plan->architectures.count)
            diag_warn(rule->at, "rule '%s' has no effect without --arch", rule->name);
    }
}
