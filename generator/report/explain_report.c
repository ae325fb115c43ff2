#include "report/explain_report.h"

#include "base/text.h"
#include "plan/fragments.h"
#include "plan/rows/reach.h"
#include "report/report.h"
#include "runtime/table/explain.h"
#include "spec/row.h"

#include <stdio.h>

#define MESSAGE_BYTES 4096

static const char *describe_unknown(const Spec *spec, const instgen_axis *axes,
                                    const int64_t *request) {
    instgen_text text = {NEW(char, MESSAGE_BYTES), MESSAGE_BYTES, 0};
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        if (instgen_best_choice(&axes[a], request) == INSTGEN_NONE) {
            instgen_say(&text, "%s", text.length ? ". " : "");
            instgen_say_unknown(&text, &axes[a], request);
        }
    }
    return text.text;
}

/* The usable rows that differ from this one on a single axis. */
static void print_neighbours(const Plan *plan, uint32_t number) {
    const Spec *spec = plan->spec;
    Row row = row_at(spec, number);
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        const Axis *axis = &spec->axes[a];
        Strings labels = {0};
        for (uint32_t value = 0; value < axis->count; value++) {
            RowState state = plan_outcome(plan, number + (value - row.at[a]) * axis->stride).state;
            if (state != ROW_INVALID && state != ROW_OMITTED)
                *LIST_ADD(labels) = axis_label(axis, value);
        }
        if (labels.count)
            printf("available with %s=%s\n", axis->name, text_list(labels));
    }
}

/* Each `let` with its value on a valid row: as `name=value`, or as a member of a JSON object. */
static Strings list_lets(const Spec *spec, uint32_t number, bool as_json) {
    Row row = row_at(spec, number);
    Strings items = {0};
    for (size_t v = 0; v < spec->lets.count; v++) {
        const Variable *let = spec->lets.items[v];
        const char *value = variable_spelling(let, variable_cell(let, &row));
        *LIST_ADD(items) = as_json ? arena_format("\"%s\": %s", let->name,
                                                  let->integers ? value : buffer_json_string(value))
                                   : arena_format("%s=%s", let->name, value);
    }
    return items;
}

static const char *why_of(const void *plan, uint32_t row) {
    return plan_why(plan, row);
}

static void print_row(const Plan *plan, const instgen_axis *axes, const int64_t *request,
                      uint32_t row) {
    const Spec *spec = plan->spec;
    Outcome outcome = plan_outcome(plan, row);
    const Instance *instance = plan_instance(plan, outcome.target);
    printf("row       %s\nstate     %s\n", row_name(spec, row), plan_state_name(outcome.state));
    instgen_text others = {NEW(char, MESSAGE_BYTES), MESSAGE_BYTES, 0};
    if (outcome.state == ROW_INVALID)
        instgen_say_other_reasons(&others, axes, spec->axis_count, request, why_of, plan);
    if (outcome.state != ROW_BUILT)
        printf("reason    %s%s\n", plan_why(plan, row), others.text);
    if (outcome.target != row)
        printf("target    %s\n", row_name(spec, outcome.target));
    if (!instance) {
        print_neighbours(plan, row);
        return;
    }
    if (spec->lets.count)
        printf("let       %s\n", text_join(list_lets(spec, instance->row, false), ", "));
    printf("instance  %s\n", instance_spell(spec, instance->row).name);
    Fragments fragments = fragments_split(plan, false);
    Strings parts = fragments_of_row(spec, &fragments, instance->row);
    if (parts.count)
        printf("links     %s\n", text_join(parts, " + "));
    if (instance->unit != NONE)
        printf("unit      %s\n", plan_unit_file(spec, plan->units.items[instance->unit].number));
}

void explain_report(const Plan *plan, const instgen_axis *axes, const int64_t *request) {
    instgen_reach reach = reach_request(plan, axes, request);
    if (reach.taken != reach.asked)
        printf("fallback  from %s, which is omitted: %s\n", row_name(plan->spec, reach.asked),
               plan_why(plan, reach.asked));
    if (reach.taken == INSTGEN_NONE)
        printf("state     unknown value\nreason    %s\n",
               describe_unknown(plan->spec, axes, request));
    else
        print_row(plan, axes, request, reach.taken);
}

void explain_report_json(const Plan *plan, const instgen_axis *axes, const int64_t *request) {
    instgen_reach reach = reach_request(plan, axes, request);
    Buffer members = {0};
    if (reach.taken == INSTGEN_NONE)
        buffer_add_json_after(&members, "\"state\": \"unknown\", \"reason\": ",
                              describe_unknown(plan->spec, axes, request));
    else
        report_row_json(plan, reach.taken, &members);
    const Instance *instance = reach.taken == INSTGEN_NONE
                                   ? NULL
                                   : plan_instance(plan, plan_outcome(plan, reach.taken).target);
    if (instance && plan->spec->lets.count)
        buffer_format(&members, ", \"let\": {%s}",
                      text_join(list_lets(plan->spec, instance->row, true), ", "));
    if (reach.taken != reach.asked) {
        buffer_add(&members, ", \"fallback_from\": {");
        report_row_json(plan, reach.asked, &members);
        buffer_add_char(&members, '}');
    }
    printf("{\"version\": 1, %s}\n", members.text);
}
