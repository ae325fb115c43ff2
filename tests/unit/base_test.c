/* Strings, maps and templates. */
#include "base/buffer.h"
#include "base/map.h"
#include "base/template.h"
#include "base/text.h"

#include <criterion/criterion.h>
#include <string.h>

Test(text, integers_are_read_whole_or_not_at_all) {
    int64_t value = 0;
    cr_expect(text_to_integer("-9223372036854775808", &value) && value == INT64_MIN);
    static const char *const bad[] = {"", "-", "1x", " 1", "1.0", "9223372036854775808"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_expect_not(text_to_integer(bad[i], &value), "'%s'", bad[i]);
}

Test(text, sizes_are_powers_of_1024) {
    uint64_t bytes = 0;
    cr_expect(text_to_size("1.5G", &bytes) && bytes == UINT64_C(3) << 29);
    cr_expect(text_to_size("16GiB", &bytes) && bytes == UINT64_C(16) << 30);
    cr_expect_not(text_to_size("16X", &bytes));
    cr_expect_not(text_to_size("-1G", &bytes));
    cr_expect_not(text_to_size("99999999999T", &bytes));
}

Test(text, only_a_near_name_is_suggested) {
    Strings names = text_split("Capacity PqBits", " ");
    cr_expect_str_eq(text_suggest("capacty", names), "; did you mean 'Capacity'?");
    cr_expect_str_eq(text_suggest("Metric", names), "");
}

Test(buffer, numbers_at_the_limits) {
    Buffer text = {0};
    buffer_add_number(&text, INT64_MIN);
    buffer_add_number(&text, 0);
    buffer_add_number(&text, INT64_MAX);
    cr_expect_str_eq(text.text, "-922337203685477580809223372036854775807");
}

Test(buffer, a_comment_cannot_be_closed_or_continued) {
    Buffer text = {0};
    buffer_add_comment(&text, "a */ b /* c\nd");
    cr_expect(!strstr(text.text, "*/") && !strstr(text.text, "/*") && !strchr(text.text, '\n'));
}

Test(map, keys_keep_their_numbers_as_it_grows) {
    enum { KEYS = 5000 };
    Map map = {0};
    size_t wrong = 0;
    for (size_t round = 0; round < 2; round++)
        for (size_t i = 0; i < KEYS; i++)
            wrong += map_intern(&map, arena_format("key %zu", i)) != i;
    cr_expect_eq(wrong, 0);
    cr_expect_eq(map.keys.count, KEYS);
    cr_expect_eq(map_find(&map, "key"), NOT_FOUND);
}

Test(template, sections_repeat_and_values_are_never_searched_for_tags) {
    Scope *scope = scope_new(NULL);
    scope_set_flag(scope, "shadows", false);
    scope_set_flag(scope, "uses_typeof", false);
    scope_set_strings(scope, "headers", text_split("<a> \"{{name}}\"", " "));
    Buffer text = {0};
    template_render(&text, "includes.hpp", scope);
    cr_expect_str_eq(text.text, "#include <a>\n#include \"{{name}}\"\n");
}
