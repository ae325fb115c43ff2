#include "base/source.h"
#include "formats/ninja_log.h"

#include <criterion/criterion.h>
#include <string.h>

static const NinjaLog *parse(const char *text) {
    return ninja_log_parse(source_start(".ninja_log", text).source);
}

static void parse_text(void *text) {
    parse(text);
}

Test(ninja_log, the_last_record_wins_and_a_command_counts_once) {
    for (int version = 5; version <= 7; version++) {
        const NinjaLog *log = parse(arena_format("# ninja log v%d\n"
                                                 "0\t50\t0\ta.o\t1\n"
                                                 "10\t90\t0\tb c.o\t2\n"
                                                 "10\t90\t0\tb.h\t2\n"
                                                 "5\t30\t0\ta.o\t1\r\n"
                                                 "30\t4",
                                                 version));
        cr_assert_eq(log->runs, 2);
        cr_assert_eq(log->commands.count, 2);
        NinjaCommand first = log->commands.items[0], second = log->commands.items[1];
        cr_assert(first.run == 0 && first.outputs.count == 2 && first.end_ms == 90);
        cr_assert_str_eq(first.outputs.items[0], "b c.o");
        cr_assert(second.run == 1 && second.start_ms == 5 && second.end_ms == 30);
    }
}

Test(ninja_log, file_times_tell_the_runs_of_a_compacted_log) {
    /* Dated at each command's end, and at its start. */
    const char *logs[] = {
        "# ninja log v5\n9000\t20000\t1700000020000000000\tb\t2\n"
        "0\t7000\t1700000107000000000\tc\t3\n0\t9000\t1700000009000000000\ta\t1\n",
        "# ninja log v7\n9000\t20000\t1700000009000000000\tb\t2\n"
        "0\t7000\t1700000100000000000\tc\t3\n0\t9000\t1700000000000000000\ta\t1\n"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        const NinjaLog *log = parse(logs[i]);
        cr_assert_eq(log->runs, 2);
        for (size_t c = 0; c < 3; c++) {
            cr_assert_eq(log->commands.items[c].outputs.items[0][0], "abc"[c]);
            cr_assert_eq(log->commands.items[c].run, c == 2);
        }
    }
}

Test(ninja_log, damage_is_fatal_and_an_unknown_version_is_not) {
    char unknown[] = "# ninja log v8\n0\t1\t0\ta\t1\n", other[] = "hello\n";
    char short_line[] = "# ninja log v5\n0\t1\ta\n",
         backwards[] = "# ninja log v5\n2\t1\t0\ta\t1\n";
    cr_assert_null(diag_catch(parse_text, unknown));
    cr_assert_not_null(strstr(diag_catch(parse_text, other), "not a Ninja log"));
    cr_assert_not_null(strstr(diag_catch(parse_text, short_line), ".ninja_log:2:1"));
    cr_assert_not_null(strstr(diag_catch(parse_text, backwards), "not possible times"));
}
