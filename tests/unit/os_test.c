/* Running programs, and the calls on files whose corners no command's test reaches. */
#include "base/file.h"
#include "base/os.h"
#include "base/text.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

static Strings shell(const char *script) {
    Strings words = text_split("sh -c", " ");
    *LIST_ADD(words) = script;
    return words;
}

static const char *new_file(const char *content) {
    File file = {.path = file_join(os_make_scratch(), "file")};
    buffer_add(&file.content, content);
    file_write_all(&file, 1);
    return file.path;
}

Test(os_spawn, one_buffer_keeps_the_order_of_both_streams) {
    Buffer both = {0};
    OsExit ended = os_spawn(&(OsCommand){
        .words = shell("echo a; echo b >&2; echo c; exit 3"), .output = &both, .errors = &both});
    cr_expect(ended.status == 3 && !ended.error && !ended.killed);
    cr_expect_str_eq(buffer_text(&both), "a\nb\nc\n");
}

Test(os_spawn, two_buffers_take_more_than_a_pipe_holds) {
    Buffer output = {0}, errors = {0};
    os_spawn(&(OsCommand){.words = shell("head -c 300000 /dev/zero >&2; head -c 200000 /dev/zero"),
                          .output = &output,
                          .errors = &errors});
    cr_expect(output.length == 200000 && errors.length == 300000);
}

Test(os_spawn, a_stream_that_is_not_collected_is_inherited, .init = cr_redirect_stdout) {
    Buffer errors = {0};
    printf("first ");
    os_spawn(&(OsCommand){.words = shell("echo out; echo error >&2"), .errors = &errors});
    cr_expect_str_eq(buffer_text(&errors), "error\n");
    cr_expect_stdout_eq_str("first out\n");
}

Test(os_spawn, variables_are_added_or_replaced_for_the_child_alone) {
    os_set_variable("OS_A", "old");
    os_set_variable("OS_AB", "kept");
    Buffer output = {0};
    os_spawn(&(OsCommand){.words = text_split("printenv OS_A OS_AB OS_C", " "),
                          .variables = text_split("OS_A=first OS_C=x=y OS_A=new", " "),
                          .output = &output});
    cr_expect_str_eq(buffer_text(&output), "new\nkept\nx=y\n");
    cr_expect_str_eq(getenv("OS_A"), "old");
}

Test(os_spawn, a_killed_or_missing_program_differs_from_its_status) {
    OsExit ended = os_spawn(&(OsCommand){.words = shell("kill -TERM $$")});
    cr_expect(ended.status == 128 + SIGTERM && ended.killed && !ended.error);
    ended = os_spawn(&(OsCommand){.words = shell("exit 127")});
    cr_expect(ended.status == 127 && !ended.killed && !ended.error);
    ended = os_spawn(&(OsCommand){.words = text_split("./absent", " "), .output = &(Buffer){0}});
    cr_expect(ended.status == 127 && ended.error == ENOENT);
}

Test(os_spawn, a_script_needs_no_first_line) {
    Strings words = {0};
    const char *script = *LIST_ADD(words) = new_file("echo \"[$1]\"\n");
    *LIST_ADD(words) = "a $b";
    cr_assert_not(os_is_program(script) || os_is_program(file_folder(script)));
    cr_assert(chmod(script, 0700) == 0 && os_is_program(script));
    Buffer output = {0};
    cr_expect_eq(os_spawn(&(OsCommand){.words = words, .output = &output}).status, 0);
    cr_expect_str_eq(buffer_text(&output), "[a $b]\n");
    cr_expect(os_remove(script) == 0 && os_remove_folder(file_folder(script)) == 0);
}

Test(os, a_temporary_file_lasts_until_it_is_closed) {
    const char *path = new_file("kept");
    OsTemporary file = os_temporary_adopt(path);
    cr_expect_eq(os_remove_folder(file_folder(path)), 0);
    const unsigned char *bytes;
    size_t size;
    cr_assert_eq(os_map(file.path, &bytes, &size), 0);
    cr_expect(size == 4 && memcmp(bytes, "kept", size) == 0);
    os_temporary_close(file);
    cr_expect_eq(os_stat(file.path).error, ENOENT);
}

Test(os, decoding_stops_at_the_first_bad_byte_of_a_long_text) {
    Buffer bytes = {0}, text = {0};
    for (size_t i = 0; i < 50000; i++)
        buffer_add(&bytes, "\xAC\x20"); /* the euro sign, which has three bytes in UTF-8 */
    buffer_add(&bytes, "\x01\xDC\xAC\x20");
    size_t used = 0;
    cr_assert_eq(os_decode("UTF-16LE", bytes.text, bytes.length, &text, &used), 0);
    cr_expect(used == 100000 && text.length == 150000 && text_ends_with(text.text, "\xE2\x82\xAC"));
}

Test(os, the_running_program_is_found) {
    cr_expect_str_eq(file_name(os_self_path()), "unit_tests");
}
