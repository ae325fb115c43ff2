/* instgen profile */
#include "formats/profile.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/command.h"
#include "report/profile_report.h"

#include <stdio.h>

static const Option options[] = {{"-o", "FILE", "write the sum as a profile, one line a row"}, {0}};

static int run(const Arguments *arguments) {
    Profile profile = profile_read(arguments->operands);
    File file = {.path = option_text(arguments, "-o")};
    if (file.path) {
        profile_write(&profile, &file.content);
        file_write_all(&file, 1);
        printf("%s: %s\n", file.path, text_plural(profile.rows.count, "row"));
        return EXIT_DONE;
    }
    profile_report_rows(&profile);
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
