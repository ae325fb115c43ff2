#include "report/profile_report.h"

#include "base/text.h"
#include "spec/row.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* `plan` lists this many of the rows that were called and are not built. */
#define SHOWN_MISSES 5

static uint64_t whole(double calls) {
    return calls < 0x1p63 ? (uint64_t)(calls + 0.5) : INT64_MAX;
}

static void print_share(const Coverage *coverage, double calls, const char *fate,
                        const char *note) {
    printf("  %6.2f%%  %-8s %*s  %s\n", 100 * calls / coverage->total, fate,
           (int)strlen(text_count(whole(coverage->total))), text_count(whole(calls)), note);
}

static void print_misses(const Coverage *coverage, const Plan *plan) {
    bool *shown = NEW(bool, plan->spec->row_count);
    for (int i = 0; i < SHOWN_MISSES; i++) {
        uint32_t most = NONE;
        for (uint32_t row = 0; row < plan->spec->row_count; row++)
            if (coverage->calls[row] > (most == NONE ? 0 : coverage->calls[most]) && !shown[row] &&
                plan->states[plan_outcome(plan, row).target] != ROW_BUILT)
                most = row;
        if (most == NONE)
            return;
        shown[most] = true;
        fputs(i ? "" : "\nThe most called rows that are not built:\n", stdout);
        print_share(coverage, coverage->calls[most],
                    plan_state_name(plan_outcome(plan, most).state), row_name(plan->spec, most));
    }
}

void profile_report(const Coverage *coverage, const Plan *plan) {
    if (!coverage || coverage->total <= 0)
        return;
    CallsByState sums = coverage_by_state(coverage, plan);
    printf("\nProfile: the built rows cover %.2f%% of %s\n",
           100 * (sums.calls[ROW_BUILT] + sums.calls[ROW_SERVED]) / coverage->total,
           text_plural(whole(coverage->total), "call"));
    static const RowState order[] = {ROW_BUILT, ROW_SERVED, ROW_JIT, ROW_OMITTED, ROW_INVALID};
    for (const RowState *state = order; state < order + COUNT_OF(order); state++)
        if (sums.rows[*state])
            print_share(coverage, sums.calls[*state], plan_state_name(*state),
                        text_plural(sums.rows[*state], "row"));
    if (coverage->unknown.count)
        print_share(coverage, sums.unknown_calls, "unknown",
                    text_plural(coverage->unknown.count, "row"));
    print_misses(coverage, plan);
}

void profile_report_json(const Coverage *coverage, const Plan *plan) {
    if (!coverage)
        return;
    CallsByState sums = coverage_by_state(coverage, plan);
    double covered = sums.calls[ROW_BUILT] + sums.calls[ROW_SERVED];
    printf(",\n \"profile\": {\"coverage\": %.9g, \"calls\": {\"total\": %" PRIu64,
           coverage->total > 0 ? covered / coverage->total : 0, whole(coverage->total));
    for (RowState state = 0; state < ROW_STATES; state++)
        printf(", \"%s\": %" PRIu64, plan_state_name(state), whole(sums.calls[state]));
    printf(", \"unknown\": %" PRIu64 "}}", whole(sums.unknown_calls));
}

/* Prints the leading rows that belong to one spec, and returns their number. */
static size_t print_spec(const ProfileRow **rows, size_t left) {
    size_t count = 0;
    double total = 0, so_far = 0;
    for (; count < left && text_equal(rows[count]->spec, rows[0]->spec); count++)
        total += (double)rows[count]->calls;
    printf("%s: %s, %s\n", rows[0]->spec, text_plural(count, "row"),
           text_plural(total < 0x1p63 ? (uint64_t)total : INT64_MAX, "call"));
    for (size_t i = 0; i < count; i++) {
        so_far += (double)rows[i]->calls;
        printf("  %*s  %6.2f%%  %s\n", (int)strlen(text_count(rows[0]->calls)),
               text_count(rows[i]->calls), 100 * so_far / total, profile_row_name(rows[i]));
    }
    return count;
}

void profile_report_rows(const Profile *profile) {
    const ProfileRow **rows = profile_ordered(profile);
    for (size_t done = 0; done < profile->rows.count;)
        done += print_spec(rows + done, profile->rows.count - done);
    if (!profile->rows.count)
        puts("no calls were recorded");
}
