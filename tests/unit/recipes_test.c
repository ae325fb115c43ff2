/* The options that NVRTC gets. */
#include "base/text.h"
#include "bundle/recipes.h"

#include <criterion/criterion.h>

Test(recipes, the_standard_is_the_nearest_that_nvrtc_has) {
    static const struct {
        const char *flags;
        int toolkit_version;
        const char *expected;
    } cases[] = {{"", 13000, "-std=c++17"},
                 {"-std=c++14 --std c++2a", 13000, "-std=c++20"},
                 {"-std=c++03", 13000, "-std=c++03"},
                 {"-std=c++23", 13020, "-std=c++20"},
                 {"-std=c++23", 13030, "-std=c++23"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ProbeOptions options = {.standard = "gnu++17",
                                .target_flags = text_split(cases[i].flags, " ")};
        RtcFlags flags = recipes_flags(&options, (Strings){0}, cases[i].toolkit_version);
        cr_expect_str_eq(flags.options.items[0], cases[i].expected);
    }
}
