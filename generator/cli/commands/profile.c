/* instgen profile */
#include "formats/profile.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/command.h"

#include <stdio.h>
#include <string.h>

static const Option options[] = {{"-o", "FILE", "write the sum as a profile, one line a row"}, {0}};

/* Prints the rows of the first one's spec, and returns their number. */
static size_t print_spec(const ProfileRow **rows, size_t left) {
    size_t count = 0;
    double total = 0, so_far = 0;
    for (; count < left && text_equal(rows[count]->spec, rows[0]->spec); count++)
        total += (double)rows[count]->calls;
    printf("%s: %s, %s\n", rows[0]->spec, text_plural(count, "row"),
           text_plural(total < 0x1p63 ? (uint64_t)total : INT64_MAX, "call"));
    for (size_t i = 0; i < count; i++) {
        so_far += (double)rows[i]->calls;
        printf("  %*s  %6.2f%%  %s\n", (int)strlen(text_count(rows[0]->calls)),
               text_count(rows[i]->calls), 100 * so_far / total, profile_row_name(rows[i]));
    }
    return count;
}

static int run(const Arguments *arguments) {
    Profile profile = profile_read(arguments->operands);
    File file = {.path = option_text(arguments, "-o")};
    if (file.path) {
        file.path = file_behind(file.path);
        profile_write(&profile, &file.content);
        file_write_all(&file, 1);
        printf("%s: %s\n", file.path, text_plural(profile.rows.count, "row"));
        return EXIT_DONE;
    }
    const ProfileRow **rows = profile_ordered(&profile);
    for (size_t done = 0; done < profile.rows.count;)
        done += print_spec(rows + done, profile.rows.count - done);
    if (!profile.rows.count)
        puts("no calls were recorded");
    return EXIT_DONE;
}

const Command command_profile = {.name = "profile",
                                 .usage = "FILE... [-o FILE]",
                                 .summary = "Show recorded profiles, or merge them into one",
                                 .examples = "instgen profile run.profile\n"
                                             "instgen profile node*.profile -o all.profile\n",
                                 .least = 1,
                                 .most = SIZE_MAX,
                                 .options = {options},
                                 .run = run};
