#include "pipeline/prune.h"

#include "base/text.h"
#include "pipeline/failures.h"
#include "plan/rows/select.h"
#include "probe/real_trial.h"
#include "spec/row.h"

/* A row that its rules leave with no architecture is never compiled, so it cannot fail. */
static RowNumbers list_targets(const Plan *plan) {
    RowNumbers rows = {0};
    for (uint32_t row = 0; row < plan->spec->row_count; row++) {
        if (plan->states[row] == ROW_BUILT && select_has_architecture(plan, row) &&
            !failures_is_misspelt(plan, row))
            *LIST_ADD(rows) = row;
        if (rows.count > MAX_BUILT_ROWS)
            diag_fatal(plan->spec->at,
                       "prune_static_asserts would instantiate more than the limit of %s rows; add "
                       "rules that exclude some first",
                       text_count(MAX_BUILT_ROWS));
    }
    return rows;
}

static void prune_row(Plan *plan, uint32_t row, const Trial *trial) {
    for (size_t f = 0; f < trial->faults.count; f++) {
        const Fault *fault = &trial->faults.items[f];
        if (fault->kind == FAULT_OTHER)
            continue;
        const char *where = failures_where(trial->context, fault);
        const char *text = *where ? arena_format("%s (%s)", fault->message, where) : fault->message;
        plan_set_state(plan, row, ROW_INVALID,
                       plan_reason(plan, 0, CAUSE_STATIC_ASSERT, NONE, text));
        return;
    }
}

static void warn_of_kept_rows(const Plan *plan, const Failure *failure) {
    const Hit *first = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < failure->count; i++)
        if (plan->states[failure->items[i].row] == ROW_BUILT && !kept++)
            first = &failure->items[i];
    if (first)
        diag_warn(plan->spec->instance.at,
                  "prune_static_asserts keeps %s whose error is no static_assert or substitution "
                  "failure; the first is %s\n  %s%s%s",
                  text_plural(kept, "row"), row_name(plan->spec, first->row), first->fault->place,
                  *first->fault->place ? ": " : "", first->fault->message);
}

static void confirm_context(const Pipeline *pipeline, const Failures *failures,
                            RefusedTrials pruned) {
    const Spec *spec = pipeline->plan->spec;
    const char *reason = real_trial_reason(&pipeline->options.probe, pruned.items[0]->context);
    RealVerdict verdict =
        reason ? real_trial_run(&pipeline->options.probe, pruned) : (RealVerdict){0};
    if (!verdict.left.count)
        return;
    uint32_t first = failures->rows.items[verdict.left.items[0] - failures->trials.list.items];
    diag_warn(spec->instance.at,
              "prune_static_asserts drops %s that libclang refuses and %s %s; the first is %s\n"
              "  %s; say which rows are valid with require rules instead%s%s",
              text_plural(verdict.left.count, "row"), verdict.compiler,
              verdict.doubt ? "may accept" : "accepts", row_name(spec, first), reason,
              verdict.doubt ? "\n  the compiler gave no verdict, since " : "",
              verdict.doubt ? verdict.doubt : "");
}

/* The build stops at a row that was wrongly kept, but nothing there shows one wrongly dropped. */
static void confirm_pruned_rows(const Pipeline *pipeline, const Failures *failures) {
    Map contexts = {0};
    LIST(RefusedTrials) groups = {0};
    for (size_t i = 0; i < failures->rows.count; i++) {
        const Trial *trial = &failures->trials.list.items[i];
        if (pipeline->plan->states[failures->rows.items[i]] != ROW_INVALID)
            continue;
        size_t index = map_intern(&contexts, arena_format("%p", (const void *)trial->context));
        RefusedTrials *group = index < groups.count ? &groups.items[index] : LIST_ADD(groups);
        *LIST_ADD(*group) = trial;
    }
    for (size_t g = 0; g < groups.count; g++)
        confirm_context(pipeline, failures, groups.items[g]);
}

void prune_rows(const Pipeline *pipeline) {
    Plan *plan = pipeline->plan;
    if (!plan->facts->have_clang)
        diag_fatal(plan->spec->at, "prune_static_asserts needs libclang, which --no-clang forbids; "
                                   "write the rules that instgen check suggests in its place");
    Failures failures = failures_find(pipeline, list_targets(plan), NULL);
    for (size_t i = 0; i < failures.rows.count; i++)
        prune_row(plan, failures.rows.items[i], &failures.trials.list.items[i]);
    for (size_t i = 0; i < failures.list.count; i++)
        warn_of_kept_rows(plan, &failures.list.items[i]);
    confirm_pruned_rows(pipeline, &failures);
}
