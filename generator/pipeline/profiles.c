#include "pipeline/profiles.h"

#include "base/text.h"
#include "emit/axes.h"

/* A workload need not use every spec of a library, but one that uses none may be the wrong one. */
static void warn_of_no_calls(const Spec *spec, const Profile *profile, Strings companions) {
    Map others = {0};
    for (size_t i = 0; i < profile->rows.count; i++)
        map_add(&others, profile->rows.items[i].spec);
    for (size_t i = 0; i < companions.count; i++)
        if (map_find(&others, companions.items[i]) != NOT_FOUND &&
            !text_equal(companions.items[i], spec->name))
            return;
    diag_warn(NOWHERE, "the profile has no calls of %s%s%s", spec->name,
              others.keys.count ? ", only of " : "", text_list(others.keys));
}

static void warn_of_drift(const Coverage *coverage, const Spec *spec) {
    if (coverage->unknown.count)
        diag_warn(NOWHERE, "the profile has %s that %s does not have, such as %s",
                  text_plural(coverage->unknown.count, "row"), spec->name,
                  profile_row_name(coverage->unknown.items[0]));
    for (uint32_t a = 0; a < spec->axis_count; a++)
        if (coverage->unnamed_axes >> a & 1)
            diag_warn(spec->axes[a].at,
                      "the profile was recorded without the axis %s, so it counts for every value",
                      spec->axes[a].name);
}

const Coverage *profiles_read(Strings paths, const Spec *spec, Strings companions) {
    if (!paths.count)
        return NULL;
    Profile profile = profile_read(paths);
    Coverage *coverage = coverage_of_profile(spec, axes_describe(spec), &profile);
    if (coverage->total <= 0)
        warn_of_no_calls(spec, &profile, companions);
    for (size_t i = 0; coverage->total <= 0 && i < profile.rows.count; i++)
        coverage->is_idle |= profile.rows.items[i].calls > 0;
    warn_of_drift(coverage, spec);
    return coverage;
}
