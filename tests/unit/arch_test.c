/* Lists of architectures, and the patterns of rules. */
#include "base/text.h"
#include "toolchain/arch_patterns.h"

#include <criterion/criterion.h>

static Archs list_of(const char *text) {
    Strings items = text_split(text, " ");
    Archs list = {0};
    for (size_t i = 0; i < items.count; i++)
        cr_assert(arch_add(&list, items.items[i]), "%s", items.items[i]);
    return list;
}

static const char *allowed(const char *patterns) {
    Archs list = list_of("75 80-real 90 90a 100f-virtual");
    return text_join(
        arch_spellings(arch_subset(list, arch_allowed(list, text_split(patterns, " ")))), " ");
}

Test(arch, a_list_is_sorted_and_joins_real_with_virtual) {
    cr_expect_str_eq(text_join(arch_spellings(list_of("90-virtual 100a 80 90-real 80")), " "),
                     "80 90 100a");
}

Test(arch, suffixes_match_exactly_unless_there_is_a_plus) {
    cr_expect_str_eq(allowed("90"), "90");
    cr_expect_str_eq(allowed("90a 75"), "75 90a");
    cr_expect_str_eq(allowed("80+"), "80-real 90 90a 100f-virtual");
    cr_expect_str_eq(allowed("100"), "");
}

/* Rules have a semicolon between them, and their patterns a comma. */
static ArchRules rules_of(const char *text) {
    ArchRules rules = {0};
    Strings lists = text_split(text, ";");
    for (size_t r = 0; r < lists.count; r++)
        *LIST_ADD(rules) = text_split(lists.items[r], ",");
    return rules;
}

Test(arch, rules_bound_exclude_and_substitute) {
    static const char *const cases[][3] = {
        {"75 80 89 90a 100", "80-90", "80 89 90a"}, {"90 100 103a 120", "10x", "100 103a"},
        {"80 87 90 90a", "!87,!90", "80"},          {"90 90a", "!90a", "90"},
        {"75 80 86 87", "8x;!86", "80 87"},         {"75 86-real 89-real", "80 for 8x", "80-real"},
        {"86-real 90-real", "80 for 80+", "80"},    {"90-real", "80 for 80+", "80-virtual"},
        {"80 90-real", "90a for 90", "90a-real"},   {"80 90a", "90a for 90", "90a"},
        {"80 90", "90a for 90,80+;!80", "90a"},     {"103-real 120", "100f for 10x", "100f-real"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Archs built = arch_under_rules(list_of(cases[i][0]), rules_of(cases[i][1]));
        cr_expect_str_eq(text_join(arch_spellings(built), " "), cases[i][2], "%s", cases[i][1]);
    }
}

Test(arch, a_substitute_never_takes_away_what_another_rule_asks_for) {
    static const char *const cases[][3] = {
        {"80 89 90", "80 for 80+;89+", "89 90"},   {"80 90", "80 for 80+;90a for 90", "90a"},
        {"90", "90 for 90+;90a for 90", "90a"},    {"86 90", "80 for 80+;80+,90a for 90", "80 90a"},
        {"80 89", "80 for 8x;86 for 86-89", "86"}, {"103-real", "100f for 10x;103+", "103f-real"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Archs built = arch_under_rules(list_of(cases[i][0]), rules_of(cases[i][1]));
        cr_expect_str_eq(text_join(arch_spellings(built), " "), cases[i][2], "%s", cases[i][1]);
    }
}

Test(arch, run_time_targets_put_a_substitute_first) {
    static const char *const cases[][2] = {{"90a,80+", "80+ 90a"},
                                           {"90a for 90,80+", "90a 80+ 90"},
                                           {"70-75,90a", "90a 70+"},
                                           {"!87", "0+"},
                                           {"8x;86+", "86+"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(text_join(arch_run_time_targets(rules_of(cases[i][0]), (Archs){0}), " "),
                         cases[i][1]);
}

Test(arch, a_pattern_that_cannot_hold_is_refused) {
    static const char *const bad[] = {"90a+",      "80-",        "80-90a",        "89-80",
                                      "x",         "100x",       "!!80",          "!80 for 86",
                                      "90 for 8x", "90a for 9x", "100f for 100+", "80 for !86"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_expect_not_null(arch_pattern_fault(bad[i]), "'%s'", bad[i]);
}

Test(arch, other_text_is_refused) {
    static const char *const bad[] = {"", "9.0", "90b", "90-fake", "a", "-90", "99999999999"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_expect_not(arch_add(&(Archs){0}, bad[i]), "'%s'", bad[i]);
}
