/* Lists of architectures, and the patterns of rules. */
#include "base/text.h"
#include "toolchain/arch.h"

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

Test(arch, other_text_is_refused) {
    static const char *const bad[] = {"", "9.0", "90b", "90-fake", "a", "-90", "99999999999"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_expect_not(arch_add(&(Archs){0}, bad[i]), "'%s'", bad[i]);
}
