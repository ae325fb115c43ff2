/* instgen generate */
#include "base/text.h"
#include "cli/folder.h"
#include "cli/pipeline.h"
#include "cli/report.h"
#include "emit/emit.h"
#include "emit/record.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const Option options[] = {
    {"-o", "DIR", "the output folder"},
    {"--check", NULL, "write nothing, and exit 1 if the folder is out of date"},
    {"--depfile", "FILE", "write a Make rule: NAME.sources depends on the spec and its headers"},
    {0}};

static Files emit_files(const Pipeline *pipeline, const char *folder) {
    Output *output = output_new(pipeline->plan, &pipeline->emit);
    emit_recorder(output);
    emit_core(output);
    for (size_t i = 0; i < output->files.count; i++)
        output->files.items[i].path = file_join(folder, output->files.items[i].path);
    return output->files;
}

static void add_make_path(Buffer *rule, const char *path) {
    for (const char *c = path; *c; c++) {
        if (strchr(" #:$", *c))
            buffer_add_char(rule, *c == '$' ? '$' : '\\');
        buffer_add_char(rule, *c);
    }
}

/* Each input also gets an empty rule, so that Make survives its removal. */
static File depfile(const Pipeline *pipeline, const char *folder, const char *path) {
    const Spec *spec = pipeline->plan->spec;
    Strings lists[] = {spec->files, option_list(pipeline->arguments, "--costs"),
                       option_list(pipeline->arguments, "--profile"), pipeline->probe.inputs->keys};
    File file = {.path = path};
    Buffer empty_rules = {0};
    add_make_path(&file.content, file_join(folder, arena_format("%s.sources", spec->name)));
    buffer_add_char(&file.content, ':');
    for (const Strings *list = lists; list < lists + COUNT_OF(lists); list++) {
        for (size_t i = 0; i < list->count; i++) {
            if (!file_exists(list->items[i]))
                continue;
            buffer_add(&file.content, " \\\n  ");
            add_make_path(&file.content, list->items[i]);
            add_make_path(&empty_rules, list->items[i]);
            buffer_add(&empty_rules, ":\n");
        }
    }
    buffer_format(&file.content, "\n\n%s", buffer_text(&empty_rules));
    return file;
}

static int check(const Spec *spec, const char *folder, Files files) {
    Strings stale = folder_stale_files(folder, spec, files);
    size_t faults = stale.count;
    for (const File *file = files.items; file < files.items + files.count; file++) {
        if (!file_is_current(file)) {
            printf("%s: %s\n", file->path, file_exists(file->path) ? "out of date" : "missing");
            faults++;
        }
    }
    for (size_t i = 0; i < stale.count; i++)
        printf("%s: stale\n", stale.items[i]);
    if (faults)
        printf("%s: %s would change; run instgen generate\n", spec->name,
               text_plural(faults, "file"));
    else
        printf("%s: up to date\n", spec->name);
    return faults ? EXIT_CHECK_FAILED : EXIT_DONE;
}

static void write_files(const Pipeline *pipeline, const char *folder, Files files) {
    const Plan *plan = pipeline->plan;
    file_lock_folder(folder);
    folder_check_ownership(folder, plan->spec, files, pipeline->probe.inputs);
    size_t written = file_write_all(files.items, files.count);
    Strings stale = folder_stale_files(folder, plan->spec, files);
    for (size_t i = 0; i < stale.count; i++)
        if (unlink(stale.items[i]) != 0 && errno != ENOENT)
            diag_fatal(NOWHERE, "cannot remove %s: %s", stale.items[i], strerror(errno));
    printf("%s: %s in %s; %s written%s\n", plan->spec->name, report_counts(plan),
           text_plural(plan->units.count, "unit"), text_plural(written, "file"),
           stale.count ? arena_format(", %zu removed", stale.count) : "");
}

static int run(const Arguments *arguments) {
    const char *folder = option_text(arguments, "-o");
    if (!folder || !*folder)
        diag_fatal(NOWHERE, "generate needs an output folder: -o DIR");
    const Pipeline *pipeline = pipeline_run(arguments, arguments->operands.items[0], PROBE_ALL);
    Files files = emit_files(pipeline, folder);
    packing_add_layout(&pipeline->packing, pipeline->plan, &files);
    if (option_flag(arguments, "--check"))
        return check(pipeline->plan->spec, folder, files);
    if (option_flag(arguments, "--depfile"))
        *LIST_ADD(files) = depfile(pipeline, folder, option_text(arguments, "--depfile"));
    write_files(pipeline, folder, files);
    return EXIT_DONE;
}

const Command command_generate = {
    .name = "generate",
    .usage = "SPEC -o DIR [--check]",
    .summary = "Write the units, the header and the table",
    .examples = "instgen generate scan.json -o generated --arch '80;90' --units 8\n"
                "instgen generate scan.json -o generated --check\n",
    .least = 1,
    .most = 1,
    .options = {options, SPEC_OPTIONS},
    .run = run};
