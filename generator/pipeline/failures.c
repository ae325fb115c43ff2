#include "pipeline/failures.h"

#include "base/os.h"
#include "base/text.h"
#include "plan/rows/select.h"
#include "probe/session.h"
#include "spec/row.h"

#include <stdio.h>
#include <string.h>

#define BAR "##############################"

static void show_progress(size_t done, size_t total) {
    int width = (int)strlen(BAR);
    if (!os_is_terminal(stderr))
        return;
    if (done < total)
        fprintf(stderr, "\rinstantiating [%-*.*s] %zu%%", width,
                (int)(done * (size_t)width / total), BAR, 100 * done / total);
    else
        fputs("\r\033[K", stderr);
}

/* Each row is instantiated explicitly. Taking its address would prove nothing where the header has
 * an `extern template` for it. */
static Trial trial_of(Plan *plan, uint32_t row) {
    static const char *const marks[] = {
        [KIND_KERNEL] = "__global__ ", [KIND_FUNCTION] = TRIAL_TARGET, [KIND_CLASS] = ""};
    const Spec *spec = plan->spec;
    const Instance *instance = plan_instance(plan, row);
    uint32_t context = instance ? instance->context : select_context(plan, row);
    Spelling spelling = instance_spell(spec, row);
    Trial trial = {.context = plan->contexts.list.items[context],
                   .text = text_join(spelling.aliases, "\n"),
                   .address = spelling.address};
    if (spec->kind == KIND_TEXT)
        trial.text = arena_format("%s\n%s", trial.text, spelling.text);
    else
        trial.declarator = instance_declarator(spec, &spelling, marks[spec->kind]);
    if (spec->kind < KIND_CLASS && !spelling.signature)
        trial.callee = spelling.text;
    return trial;
}

/* Groups static_asserts by message, and other errors by place, since their messages name each row's
 * own types. */
static void group_by_cause(Failures *failures) {
    Map causes = {0};
    for (size_t i = 0; i < failures->rows.count; i++) {
        const Trial *trial = &failures->trials.list.items[i];
        failures->failed += trial->faults.count != 0;
        for (size_t f = 0; f < trial->faults.count; f++) {
            const Fault *fault = &trial->faults.items[f];
            const char *cause = fault->kind == FAULT_ASSERTION ? fault->message : fault->place;
            size_t index = map_intern(&causes, arena_format("%d%s", (int)fault->kind, cause));
            Failure *failure = index < failures->list.count ? &failures->list.items[index]
                                                            : LIST_ADD(failures->list);
            uint32_t row = failures->rows.items[i];
            if (!failure->count || failure->items[failure->count - 1].row != row)
                *LIST_ADD(*failure) = (Hit){row, trial->context, fault};
        }
    }
}

Failures failures_find(const Pipeline *pipeline, RowNumbers rows,
                       void (*meanwhile)(const void *pipeline)) {
    Failures failures = {.rows = rows,
                         .trials = {.device_only = pipeline->plan->spec->kind == KIND_KERNEL,
                                    .progress = show_progress,
                                    .meanwhile = meanwhile,
                                    .context = pipeline}};
    for (size_t i = 0; i < rows.count; i++)
        *LIST_ADD(failures.trials.list) = trial_of(pipeline->plan, rows.items[i]);
    const char *errors = trial_run(&pipeline->options.probe, &failures.trials);
    facts_check_headers(pipeline->plan->spec,
                        &(Question){.error = errors, .headers_failed = errors != NULL});
    group_by_cause(&failures);
    return failures;
}

bool failures_is_misspelt(const Plan *plan, uint32_t number) {
    Row row = row_at(plan->spec, number);
    for (size_t v = 0; v < plan->spec->variables.count; v++) {
        const Variable *variable = plan->spec->variables.items[v];
        if (variable->kind != VALUE_TYPE || variable->axes != UINT32_C(1) << variable->axis)
            continue;
        const Question *question = facts_identity(plan->facts, variable, &row);
        if (question && question->error)
            return true;
    }
    return false;
}

const char *failures_where(const Context *context, const Fault *fault) {
    Archs archs = session_architectures(context);
    if (fault->architectures == arch_all(archs))
        return "";
    Buffer where = {0};
    for (size_t a = 0; a < archs.count; a++)
        if (fault->architectures >> a & 1)
            buffer_add_item(&where, ", ", arch_full_name(archs.items[a]));
    if (fault->on_host)
        buffer_add_item(&where, ", ", "the host side");
    return arena_format("on %s", buffer_text(&where));
}
