#include "plan/rows/select.h"

#include "base/buffer.h"
#include "base/text.h"
#include "spec/row.h"

#include <string.h>

static bool shapes_context(const Rule *rule) {
    return rule->kind != RULE_REQUIRE && rule->kind != RULE_USE;
}

/* Finds which rules apply to a row, and returns whether they leave it an architecture. If
 * not, `*culprit` is the rule that took the last. */
static bool apply_rules(const Plan *plan, const Row *row, bool *applies, uint32_t *culprit) {
    /* Without --arch, one bit stands for any architecture of the spec's vendor. */
    uint64_t allowed = plan->architectures.count ? arch_all(plan->architectures) : 1;
    for (uint32_t r = 0; r < plan->spec->rules.count; r++) {
        const Rule *rule = &plan->spec->rules.items[r];
        applies[r] = shapes_context(rule) && plan_holds(plan, rule->when, row);
        if (applies[r] && rule->kind == RULE_ARCHITECTURES && allowed) {
            if (rule->is_foreign)
                allowed = 0;
            else if (plan->architectures.count)
                allowed &= arch_allowed(plan->architectures, rule->architectures);
            *culprit = r;
        }
    }
    return allowed;
}

static bool has_context_rules(const Spec *spec) {
    for (size_t r = 0; r < spec->rules.count; r++)
        if (shapes_context(&spec->rules.items[r]))
            return true;
    return false;
}

bool select_has_architecture(const Plan *plan, uint32_t number) {
    Row row = row_at(plan->spec, number);
    uint32_t culprit;
    return apply_rules(plan, &row, NEW(bool, plan->spec->rules.count), &culprit);
}

void select_architectures(Plan *plan) {
    const Spec *spec = plan->spec;
    if (!has_context_rules(spec))
        return;
    bool *applies = NEW(bool, spec->rules.count);
    uint32_t *omitted = NEW(uint32_t, spec->rules.count), culprit = 0;
    Row row = {{0}};
    for (uint32_t number = 0; number < spec->row_count; number++, row_step(spec, &row, ~0U)) {
        if (plan->states[number] != ROW_BUILT)
            continue;
        if (!apply_rules(plan, &row, applies, &culprit)) {
            plan_set_state(plan, number, ROW_OMITTED,
                           plan_reason(plan, 0, CAUSE_RULE, culprit, NULL));
            omitted[culprit]++;
        }
        for (size_t r = 0; r < spec->rules.count; r++)
            plan->fired[r] |= applies[r];
    }
    for (size_t r = 0; r < spec->rules.count; r++) {
        const Rule *rule = &spec->rules.items[r];
        if (omitted[r])
            diag_warn(rule->at, "rule '%s' omits %s: it is %s, and the build is for %s", rule->name,
                      text_plural(omitted[r], "row"), rule->condition,
                      plan->architectures.count ? text_list(arch_spellings(plan->architectures))
                      : spec->is_hip            ? "HIP"
                                                : "CUDA");
    }
}

static const char *describe(const Selection *selection) {
    Buffer what = {0};
    buffer_add(&what, selection->only ? selection->only_text : "");
    if (selection->profiled)
        buffer_add_item(&what, ", and ",
                        selection->share < 1
                            ? arena_format("%g%% of the profile's calls", 100 * selection->share)
                            : "the profile");
    return buffer_text(&what);
}

void select_rows(Plan *plan, const Selection *selection) {
    const Spec *spec = plan->spec;
    if (!selection->only && !selection->profiled) {
        for (uint32_t number = 0; spec->links.count && number < spec->row_count; number++)
            if (plan->states[number] == ROW_BUILT)
                plan_set_state(plan, number, ROW_JIT,
                               plan_reason(plan, 0, CAUSE_SELECTION, NONE, "it has linked axes"));
        return;
    }
    bool *kept = NEW(bool, spec->row_count), any = false;
    Row row = {{0}};
    for (uint32_t number = 0; number < spec->row_count; number++, row_step(spec, &row, ~0U)) {
        Outcome outcome = plan_outcome(plan, number);
        if (outcome.state != ROW_INVALID && (!selection->profiled || selection->profiled[number]) &&
            plan_holds(plan, selection->only, &row))
            any = kept[outcome.target] = true;
    }
    const char *what = describe(selection);
    bool on_purpose = !selection->only || text_equal(text_trim(selection->only_text), "false");
    if (!any && !selection->is_idle && !(selection->jit && on_purpose))
        diag_fatal(selection->only ? (Position){selection->only->at.source, 0, false} : NOWHERE,
                   "the selection (%s) matches no valid row", what);
    uint32_t reason = plan_reason(plan, 0, CAUSE_SELECTION, NONE,
                                  arena_format("it is outside the selection (%s)", what));
    for (uint32_t number = 0; number < spec->row_count; number++)
        if (plan->states[number] == ROW_BUILT && !kept[number])
            plan_set_state(plan, number, selection->jit ? ROW_JIT : ROW_OMITTED, reason);
}

ArchRules select_architecture_rules(const Plan *plan, uint32_t number) {
    Row row = row_at(plan->spec, number);
    ArchRules rules = {0};
    for (size_t r = 0; r < plan->spec->rules.count; r++) {
        const Rule *rule = &plan->spec->rules.items[r];
        if (rule->kind == RULE_ARCHITECTURES && plan_holds(plan, rule->when, &row))
            *LIST_ADD(rules) = rule->architectures;
    }
    return rules;
}

Context select_own_context(const Plan *plan, uint32_t number) {
    Row row = row_at(plan->spec, number);
    bool *applies = NEW(bool, plan->spec->rules.count);
    uint32_t culprit;
    bool allowed = apply_rules(plan, &row, applies, &culprit);
    /* A served row may have no architecture of its own; its signature is still wanted. */
    Archs archs =
        allowed ? arch_under_rules(plan->architectures, select_architecture_rules(plan, number))
                : plan->architectures;
    return context_of_row(plan->spec, &row, applies, archs);
}

bool select_runs_on(const Plan *plan, uint32_t number, int capability) {
    Archs images = select_own_context(plan, number).architectures;
    return arch_runs_on(images, capability) &&
           !arch_bars(select_architecture_rules(plan, number), images, capability, false);
}

uint32_t select_context(Plan *plan, uint32_t number) {
    return (uint32_t)context_intern(&plan->contexts, select_own_context(plan, number));
}

void select_instances(Plan *plan) {
    const Spec *spec = plan->spec;
    ContextKinds kinds = context_kinds(spec);
    bool uniform = !kinds.holes.axes && !has_context_rules(spec);
    bool *applies = NEW(bool, spec->rules.count);
    LIST(uint32_t) contexts = {0};
    Row row = {{0}};
    for (uint32_t number = 0; number < spec->row_count; number++, row_step(spec, &row, ~0U)) {
        if (plan->states[number] != ROW_BUILT && plan->states[number] != ROW_JIT)
            continue;
        size_t index = 0;
        if (!uniform || !contexts.count) {
            uint32_t culprit;
            apply_rules(plan, &row, applies, &culprit);
            index = context_kind_of(&kinds, &row, applies);
            if (index >= contexts.count)
                *LIST_ADD(contexts) = select_context(plan, number);
        }
        *LIST_ADD(plan->instances) =
            (Instance){.row = number, .context = contexts.items[index], .unit = NONE};
    }
}
