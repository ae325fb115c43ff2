#include "report/report.h"

#include "base/text.h"
#include "spec/row.h"

#include <inttypes.h>
#include <math.h>

const char *report_counts(const Plan *plan) {
    Tally tally = plan_tally(plan);
    Buffer states = {0};
    for (RowState state = 0; state < ROW_STATES; state++)
        if (tally.states[state] || state == ROW_BUILT)
            buffer_add_item(
                &states, ", ",
                arena_format("%s %s", text_count(tally.states[state]), plan_state_name(state)));
    return arena_format("%s: %s", text_plural(plan->spec->row_count, "row"), states.text);
}

const char *report_time(double seconds) {
    static const struct {
        double below, unit;
        const char *name;
    } scales[] = {{600, 1, "s"}, {7200, 60, "min"}, {INFINITY, 3600, "h"}};
    size_t s = 0;
    while (s + 1 < COUNT_OF(scales) && seconds >= scales[s].below)
        s++;
    double value = seconds / scales[s].unit;
    return arena_format("%.*f %s",
                        value < 0.995   ? 2
                        : value < 99.95 ? 1
                                        : 0,
                        value, scales[s].name);
}

static void add_key(const Spec *spec, uint32_t number, Buffer *out) {
    Row row = row_at(spec, number);
    buffer_add_char(out, '{');
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        const Axis *axis = &spec->axes[a];
        buffer_add(out, a ? ", " : "");
        buffer_add_json_string(out, axis->name);
        buffer_add(out, ": ");
        if (axis->labels.keys.count)
            buffer_add_json_string(out, axis_label(axis, row.at[a]));
        else /* a range, whose labels would each take memory */
            buffer_format(out, "\"%" PRId64 "\"", axis->self->integers[row.at[a]]);
    }
    buffer_add_char(out, '}');
}

void report_row_json(const Plan *plan, uint32_t row, Buffer *out) {
    Outcome outcome = plan_outcome(plan, row);
    buffer_add(out, "\"key\": ");
    add_key(plan->spec, row, out);
    buffer_format(out, ", \"state\": \"%s\"", plan_state_name(outcome.state));
    if (outcome.rule != NONE) {
        buffer_add(out, ", \"rule\": ");
        buffer_add_json_string(out, plan->spec->rules.items[outcome.rule].name);
    } else if (outcome.state != ROW_BUILT) {
        uint32_t decided = outcome.state == ROW_SERVED ? row : outcome.target;
        buffer_add(out, ", \"reason\": ");
        buffer_add_json_string(out, plan->reason_list.items[plan->reasons[decided]].text);
    }
    if (outcome.state == ROW_SERVED) {
        buffer_add(out, ", \"target\": ");
        add_key(plan->spec, outcome.target, out);
    }
}
