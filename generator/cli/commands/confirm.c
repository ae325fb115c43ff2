/* instgen confirm */
#include "pipeline/confirm.h"
#include "base/os.h"
#include "base/text.h"
#include "cli/command.h"
#include "formats/word_file.h"

#include <stdio.h>

#define LARGEST_ERRORS ((size_t)1 << 30)

static const Option options[] = {
    {"--commands", "FILE", "the build's compile_commands.json"},
    {"--config", "NAME", "the configuration to build, if there are several"},
    {"--job", "FILE", "a run of generate, as instgen_add() describes it; may be repeated"},
    {"--touch", "FILE", "touch this if CMake must configure again, and list the inputs in FILE.d"},
    {"--recheck", NULL, "exit 1, and touch the file of --touch, if a job's output is out of date"},
    {"--report", "FILE", "only print a job's errors, and exit 1 if it has any"},
    {"--options-file", "FILE", "read more options from this file, one word a line"},
    {0}};

/* A job's file: these, and after -- the generator's arguments. */
static const Option job_options[] = {{"--list", "FILE", "a spec's NAME.cmake"},
                                     {"--unit", "FILE", "starts a witness"},
                                     {"--own", "WORD", "a word that only this unit's command has"},
                                     {"--options", "FILE", "where the rest of the command goes"},
                                     {0}};

static ConfirmJob read_job(const char *path) {
    static const Command format = {.name = "confirm", .most = SIZE_MAX, .options = {job_options}};
    Strings words = word_file_read(path);
    const Arguments *read = command_parse(&format, (int)words.count, (char **)words.items);
    if (!read || !read->operands.count)
        diag_fatal(NOWHERE, "%s is no job; run cmake to write it again", path);
    ConfirmJob job = {path, read->operands, .lists = option_list(read, "--list")};
    Witness witness = {.unit = ""};
    for (size_t i = 0; i < read->given.count; i++) {
        GivenOption given = read->given.items[i];
        if (text_equal(given.name, "--unit"))
            witness = (Witness){.unit = given.value};
        else if (text_equal(given.name, "--own"))
            *LIST_ADD(witness.own) = given.value;
        else if (text_equal(given.name, "--options"))
            *LIST_ADD(job.witnesses) = (Witness){witness.unit, given.value, witness.own};
    }
    return job;
}

static int report(const char *path) {
    Buffer errors = {0};
    file_read(path, LARGEST_ERRORS, &errors);
    fputs(buffer_text(&errors), stderr);
    return errors.length ? EXIT_CHECK_FAILED : EXIT_DONE;
}

/* A header that the build itself writes may come after the step. */
static int recheck(const Confirmation *confirmation, const char *touched) {
    for (size_t j = 0; j < confirmation->job_count; j++) {
        if (confirm_still_holds(confirmation, &confirmation->jobs[j]))
            continue;
        if (touched)
            os_touch(touched);
        fputs("instgen: a file that decides the rows was written during this build, after they "
              "were generated. Build again.\n",
              stderr);
        return EXIT_CHECK_FAILED;
    }
    return EXIT_DONE;
}

static int run(const Arguments *arguments) {
    if (option_flag(arguments, "--report"))
        return report(option_text(arguments, "--report"));
    if (!option_flag(arguments, "--commands"))
        diag_fatal(NOWHERE, "confirm needs --commands FILE or --report FILE");
    Strings paths = option_list(arguments, "--job");
    ConfirmJob *jobs = NEW(ConfirmJob, paths.count);
    for (size_t j = 0; j < paths.count; j++)
        jobs[j] = read_job(paths.items[j]);
    Confirmation confirmation = {option_text(arguments, "--commands"),
                                 option_text(arguments, "--config"), jobs, paths.count};
    const char *touched = option_text(arguments, "--touch");
    if (option_flag(arguments, "--recheck"))
        return recheck(&confirmation, touched);
    bool must_configure = confirm_run(&confirmation);
    if (touched) {
        File files[] = {confirm_depfile(&confirmation, touched), {.path = touched}};
        file_write_all(files, COUNT_OF(files));
        if (must_configure)
            os_touch(touched);
    }
    fflush(stdout);
    if (must_configure && arguments->operands.count)
        return os_spawn(&(OsCommand){.words = arguments->operands}).status;
    return EXIT_DONE;
}

const Command command_confirm = {
    .name = "confirm",
    .usage = "(--commands FILE --job FILE... [-- CONFIGURE...] | --report FILE)",
    .summary = "Generate again with a build's real commands; instgen_add() runs it",
    .examples = "instgen confirm --options-file build/CMakeFiles/instgen/jobs -- cmake build\n",
    .most = SIZE_MAX,
    .options = {options},
    .run = run};
