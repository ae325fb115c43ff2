#include "pipeline/profiles.h"

#include "base/text.h"
#include "emit/axes.h"
#include "spec/row.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `plan` lists this many of the rows that were called and are not built. */
#define SHOWN_MISSES 5

static void warn_of_drift(const Usage *usage, const Spec *spec, const Profile *profile) {
    Map others = {0};
    for (size_t i = 0; i < profile->rows.count; i++)
        map_add(&others, profile->rows.items[i].spec);
    if (usage->total <= 0)
        diag_warn(NOWHERE, "the profile has no calls of %s%s%s", spec->name,
                  others.keys.count ? ", only of " : "", text_list(others.keys));
    if (usage->unknown.count)
        diag_warn(NOWHERE, "the profile has %s that %s does not have, such as %s",
                  text_plural(usage->unknown.count, "row"), spec->name,
                  profile_row_name(usage->unknown.items[0]));
    for (uint32_t a = 0; a < spec->axis_count; a++)
        if (usage->unnamed_axes >> a & 1)
            diag_warn(spec->axes[a].at,
                      "the profile was recorded without the axis %s, so it counts for every value",
                      spec->axes[a].name);
}

const Usage *profiles_read(const Arguments *arguments, const Spec *spec) {
    Strings paths = option_list(arguments, "--profile");
    if (!paths.count && option_flag(arguments, "--coverage"))
        diag_fatal(NOWHERE, "--coverage needs --profile FILE");
    if (!paths.count)
        return NULL;
    Profile profile = profile_read(paths);
    const Usage *usage = usage_of_profile(spec, axes_describe(spec), &profile);
    warn_of_drift(usage, spec, &profile);
    return usage;
}

double profiles_share(const Arguments *arguments) {
    const char *text = option_text(arguments, "--coverage");
    if (!text)
        return 1;
    char *end;
    double share = strtod(text, &end);
    bool is_decimal = end == text + strspn(text, "0123456789."), is_percent = text_equal(end, "%");
    if (is_percent || share > 1)
        share /= 100;
    if (!is_decimal || (*end && !is_percent) || share <= 0 || share > 1)
        diag_fatal(NOWHERE, "--coverage takes a share of the calls, such as 99%% or 0.99, not '%s'",
                   text);
    return share;
}

static uint64_t whole(double calls) {
    return calls < 0x1p63 ? (uint64_t)(calls + 0.5) : INT64_MAX;
}

static void print_share(const Usage *usage, double calls, const char *fate, const char *note) {
    printf("  %6.2f%%  %-8s %*s  %s\n", 100 * calls / usage->total, fate,
           (int)strlen(text_count(whole(usage->total))), text_count(whole(calls)), note);
}

static void print_misses(const Usage *usage, const Plan *plan) {
    bool *shown = NEW(bool, plan->spec->row_count);
    for (int i = 0; i < SHOWN_MISSES; i++) {
        uint32_t most = NONE;
        for (uint32_t row = 0; row < plan->spec->row_count; row++)
            if (usage->calls[row] > (most == NONE ? 0 : usage->calls[most]) && !shown[row] &&
                plan->states[plan_outcome(plan, row).target] != ROW_BUILT)
                most = row;
        if (most == NONE)
            return;
        shown[most] = true;
        fputs(i ? "" : "\nThe most called rows that are not built:\n", stdout);
        print_share(usage, usage->calls[most], plan_state_name(plan_outcome(plan, most).state),
                    row_name(plan->spec, most));
    }
}

void profiles_print(const Usage *usage, const Plan *plan) {
    if (!usage || usage->total <= 0)
        return;
    Coverage coverage = usage_coverage(usage, plan);
    printf("\nProfile: the built rows cover %.2f%% of %s\n",
           100 * (coverage.calls[ROW_BUILT] + coverage.calls[ROW_SERVED]) / usage->total,
           text_plural(whole(usage->total), "call"));
    static const RowState order[] = {ROW_BUILT, ROW_SERVED, ROW_JIT, ROW_OMITTED, ROW_INVALID};
    for (const RowState *state = order; state < order + COUNT_OF(order); state++)
        if (coverage.rows[*state])
            print_share(usage, coverage.calls[*state], plan_state_name(*state),
                        text_plural(coverage.rows[*state], "row"));
    if (usage->unknown.count)
        print_share(usage, coverage.unknown_calls, "unknown",
                    text_plural(usage->unknown.count, "row"));
    print_misses(usage, plan);
}

void profiles_print_json(const Usage *usage, const Plan *plan) {
    if (!usage)
        return;
    Coverage coverage = usage_coverage(usage, plan);
    double covered = coverage.calls[ROW_BUILT] + coverage.calls[ROW_SERVED];
    printf(",\n \"profile\": {\"coverage\": %.9g, \"calls\": {\"total\": %" PRIu64,
           usage->total > 0 ? covered / usage->total : 0, whole(usage->total));
    for (RowState state = 0; state < ROW_STATES; state++)
        printf(", \"%s\": %" PRIu64, plan_state_name(state), whole(coverage.calls[state]));
    printf(", \"unknown\": %" PRIu64 "}}", whole(coverage.unknown_calls));
}
