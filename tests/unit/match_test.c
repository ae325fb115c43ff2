/* Matching, with every shortcut, held against its definition. */
#include "base/buffer.h"
#include "base/source.h"
#include "emit/axes.h"

#include <criterion/criterion.h>

static uint32_t by_definition(const Axis *axis, int64_t request) {
    const int64_t *values = axis->self->integers;
    Match match = axis->keys.items[0].match;
    uint32_t best = NONE;
    for (uint32_t i = 0; i < axis->count; i++) {
        if (values[i] == request)
            return i;
        if (match == MATCH_AT_LEAST && values[i] > request &&
            (best == NONE || values[i] < values[best]))
            best = i;
        if (match == MATCH_AT_MOST && values[i] < request &&
            (best == NONE || values[i] > values[best]))
            best = i;
        if (match == MATCH_DIVIDES && values[i] > 0 && request % values[i] == 0 &&
            (best == NONE || values[i] > values[best]))
            best = i;
    }
    return request <= 0 ? NONE : best == NONE ? axis->otherwise : best;
}

static void check_axis(const char *members) {
    static const int64_t extremes[] = {INT64_MIN,        INT64_MIN + 1,   INT64_MAX,
                                       INT64_MAX - 1,    100000,          300000,
                                       INT64_C(1) << 32, INT64_C(1) << 62};
    const char *text = arena_format("{\"version\": 1, \"name\": \"s\", \"kernel\": \"k<@N@>\", "
                                    "\"axes\": [{\"name\": \"N\", %s}]}",
                                    members);
    const Spec *spec = spec_parse(source_start("spec", text).source);
    const instgen_field *field = axes_describe(spec)->fields;
    size_t wrong = 0;
    for (int64_t request = -20; request < 5000; request++)
        wrong += instgen_best_match(field, request) != by_definition(spec->axes, request);
    for (size_t i = 0; i < COUNT_OF(extremes); i++)
        wrong += instgen_best_match(field, extremes[i]) != by_definition(spec->axes, extremes[i]);
    cr_expect_eq(wrong, 0, "%zu wrong matches for %s", wrong, members);
}

Test(match, every_form_agrees_with_the_definition) {
    static const char *const lists[] = {"[4]",
                                        "[4, 5, 6]",
                                        "[0, 1, 2, 4, 8]",
                                        "[64, 4, 16]",
                                        "[-3, 0, 4, 6, 9]",
                                        "[4, 100000, 7]",
                                        "[4, 4611686018427387904]",
                                        "[-9223372036854775808, 4, 9223372036854775807]"};
    static const char *const matches[] = {"exact", "at_least", "at_most", "divides"};
    for (size_t l = 0; l < COUNT_OF(lists); l++) {
        for (size_t m = 0; m < COUNT_OF(matches); m++) {
            const char *members =
                arena_format("\"values\": %s, \"match\": \"%s\"", lists[l], matches[m]);
            check_axis(members);
            check_axis(arena_format("%s, \"otherwise\": 4", members));
        }
    }
    check_axis("\"range\": [8, 128], \"step\": 8, \"match\": \"at_most\"");
    check_axis("\"range\": [0, 16], \"otherwise\": 0");
    check_axis("\"range\": [-5, -2], \"match\": \"divides\", \"otherwise\": -5");
    check_axis("\"values\": [0, 32, 64], \"match\": \"at_least\", \"otherwise\": 0");
}
