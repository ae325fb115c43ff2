#include "pipeline/confirm.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/os.h"
#include "base/text.h"
#include "formats/depfile.h"
#include "formats/word_file.h"
#include "pipeline/real_options.h"

#include <stdio.h>
#include <string.h>

/* A run that changes a file is followed by another, which shows that no input changed meanwhile. */
#define MOST_RUNS 3

/* One job's work, for diag_catch. */
typedef struct {
    const Confirmation *confirmation;
    CompileCommands *commands; /* read when the first job needs them */
    const ConfirmJob *job;
    Buffer errors;
} Attempt;

static const char *state_path(const ConfirmJob *job, const char *suffix) {
    return arena_format("%s.%s", job->path, suffix);
}

/* What `generate --inputs` listed last. */
static Strings inputs_of(const ConfirmJob *job) {
    const char *path = state_path(job, "inputs");
    return file_exists(path) ? word_file_read(path) : (Strings){0};
}

/* A text that changes when one of the files does, or comes or goes. */
static const char *stamp_of(Strings paths) {
    Buffer states = {0};
    for (size_t i = 0; i < paths.count; i++) {
        OsStatus status = os_stat(paths.items[i]);
        const int64_t state[] = {(int64_t)status.number, (int64_t)status.size, status.modified,
                                 status.changed};
        buffer_add(&states, paths.items[i]);
        buffer_add_bytes(&states, state, status.error ? 0 : sizeof state);
    }
    return hash_hex(buffer_text(&states), states.length);
}

/* Configure writes a job's description each time, so that stands for the commands. */
static File job_stamp(const Attempt *attempt) {
    const char *config = attempt->confirmation->config;
    Strings paths = inputs_of(attempt->job);
    *LIST_ADD(paths) = attempt->job->path;
    File stamp = {.path = state_path(attempt->job, "stamp")};
    buffer_format(&stamp.content, "%s %s\n", stamp_of(paths), config ? config : "");
    return stamp;
}

static const CompileCommand *command_of(const Attempt *attempt, const char *unit) {
    const Confirmation *confirmation = attempt->confirmation;
    CompileCommands *commands = attempt->commands;
    if (!commands->count)
        *commands = compile_commands_load(confirmation->commands);
    const char *mark =
        confirmation->config ? arena_format("CMAKE_INTDIR=\\\"%s\\\"", confirmation->config) : "";
    for (size_t i = 0; i < commands->count; i++)
        if (text_equal(commands->items[i].source, unit) && strstr(commands->items[i].command, mark))
            return &commands->items[i];
    diag_fatal(NOWHERE, "%s has no command for %s, so nothing shows how it is compiled",
               confirmation->commands, unit);
}

static void enter_folder(const CompileCommand *command) {
    int error = os_change_folder(command->folder);
    if (error)
        diag_fatal(NOWHERE, "cannot enter %s: %s", command->folder, strerror(error));
}

static Strings generator_command(const ConfirmJob *job) {
    Strings words = {0};
    *LIST_ADD(words) = os_self_path() ? os_self_path() : "instgen";
    text_append(&words, job->arguments);
    return words;
}

static void write_options(const Attempt *attempt, const Witness *witness) {
    const CompileCommand *command = command_of(attempt, witness->unit);
    enter_folder(command);
    File options = word_file_of(witness->options, real_options_read(command, witness->own));
    file_write_all(&options, 1);
}

static void run_job(void *context) {
    Attempt *attempt = context;
    const ConfirmJob *job = attempt->job;
    File stamp = job_stamp(attempt);
    if (file_is_current(&stamp))
        return;
    os_remove(stamp.path);
    for (size_t i = 0; i < job->witnesses.count; i++)
        write_options(attempt, &job->witnesses.items[i]);
    Strings words = generator_command(job);
    for (int run = 0; run < MOST_RUNS; run++) {
        File before = job_stamp(attempt);
        Buffer summary = {0}, said = {0};
        int status =
            os_spawn(&(OsCommand){.words = words, .output = &summary, .errors = &said}).status;
        if (status) {
            buffer_format(&attempt->errors, "instgen: the generator failed (%d):\n%s", status,
                          buffer_text(&said));
            return;
        }
        if (text_equal(job_stamp(attempt).content.text, before.content.text)) {
            file_write_all(&before, 1);
            return;
        }
        if (!run) /* otherwise configure has said the same */
            printf("%s%s", buffer_text(&said), buffer_text(&summary));
    }
}

bool confirm_run(const Confirmation *confirmation) {
    CompileCommands commands = {0};
    bool must_configure = false;
    for (size_t j = 0; j < confirmation->job_count; j++) {
        const ConfirmJob *job = &confirmation->jobs[j];
        const char *lists = stamp_of(job->lists);
        Attempt attempt = {confirmation, &commands, job, {0}};
        const char *error = diag_catch(run_job, &attempt);
        buffer_add(&attempt.errors, error ? error : "");
        file_write_all(&(File){state_path(job, "errors"), attempt.errors}, 1);
        must_configure |= !text_equal(stamp_of(job->lists), lists);
    }
    return must_configure;
}

bool confirm_still_holds(const Confirmation *confirmation, const ConfirmJob *job) {
    CompileCommands commands = {0};
    Attempt attempt = {confirmation, &commands, job, {0}};
    File stamp = job_stamp(&attempt);
    if (!file_exists(stamp.path) || file_is_current(&stamp))
        return true;
    for (size_t i = 0; i < job->witnesses.count; i++)
        enter_folder(command_of(&attempt, job->witnesses.items[i].unit));
    Strings words = generator_command(job);
    *LIST_ADD(words) = "--check";
    Buffer said = {0};
    return os_spawn(&(OsCommand){.words = words, .output = &said, .errors = &said}).status == 0;
}

/* A header that appears changes its folder. The build's own folders change all the time. */
static void add_input(Map *paths, const char *path, const char *build_folder) {
    if (!file_exists(path) && text_starts_with(path, build_folder))
        return;
    while (!file_exists(path) && !text_equal(file_folder(path), path))
        path = file_folder(path);
    map_add(paths, depfile_input(path));
}

File confirm_depfile(const Confirmation *confirmation, const char *output) {
    Map paths = {0};
    const char *build_folder = file_join(file_folder(confirmation->commands), "");
    for (size_t j = 0; j < confirmation->job_count; j++) {
        const ConfirmJob *job = &confirmation->jobs[j];
        /* A job that failed has no stamp, and a missing input makes the step run again. */
        if (!file_exists(state_path(job, "stamp")))
            map_add(&paths, state_path(job, "stamp"));
        Strings inputs = inputs_of(job);
        for (size_t i = 0; i < inputs.count; i++)
            add_input(&paths, inputs.items[i], build_folder);
    }
    Buffer rule = {0};
    depfile_add_path(&rule, output);
    buffer_add(&rule, ":\n");
    return (File){arena_format("%s.d", output), depfile_with_inputs(rule.text, paths.keys)};
}
