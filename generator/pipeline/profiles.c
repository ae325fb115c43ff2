#include "pipeline/profiles.h"

#include "base/text.h"
#include "emit/axes.h"

static void warn_of_drift(const Coverage *coverage, const Spec *spec, const Profile *profile) {
    Map others = {0};
    for (size_t i = 0; i < profile->rows.count; i++)
        map_add(&others, profile->rows.items[i].spec);
    if (coverage->total <= 0)
        diag_warn(NOWHERE, "the profile has no calls of %s%s%s", spec->name,
                  others.keys.count ? ", only of " : "", text_list(others.keys));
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

const Coverage *profiles_read(Strings paths, const Spec *spec) {
    if (!paths.count)
        return NULL;
    Profile profile = profile_read(paths);
    const Coverage *coverage = coverage_of_profile(spec, axes_describe(spec), &profile);
    warn_of_drift(coverage, spec, &profile);
    return coverage;
}
