/* instgen generate */
#include "base/text.h"
#include "bundle/bundling.h"
#include "cli/options.h"
#include "emit/emit.h"
#include "emit/jit.h"
#include "pipeline/output_folder.h"
#include "pipeline/pipeline.h"
#include "report/packing_report.h"
#include "report/report.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const Option options[] = {
    {"-o", "DIR", "the output folder"},
    {"--check", NULL, "write nothing, and exit 1 if the folder is out of date"},
    {"--depfile", "FILE", "write a Make rule: NAME.sources depends on the spec and its headers"},
    {"--bundle-list", "FILE", "with --jit, list the headers that are embedded, one a line"},
    {0}};

/* `*bundled` gets the headers that --jit embeds. */
static Files emit_files(const Pipeline *pipeline, const char *folder, Strings *bundled) {
    Output *output = output_new(pipeline->plan, pipeline_emit_options(pipeline));
    if (pipeline->options.jit.on) {
        Bundle bundle =
            bundling_run(pipeline->plan, &pipeline->options.probe, &pipeline->options.jit, bundled);
        emit_jit(output, &bundle);
    }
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

/* The paths that the output depends on, some of them by their absence. */
static Strings inputs_of(const Pipeline *pipeline) {
    const PipelineOptions *options = &pipeline->options;
    Strings inputs = {0};
    text_append(&inputs, pipeline->plan->spec->files);
    if (options->pack.costs)
        *LIST_ADD(inputs) = options->pack.costs;
    text_append(&inputs, options->select.profiles);
    text_append(&inputs, options->probe.inputs->keys);
    return inputs;
}

/* Each input also gets an empty rule, so that Make survives its removal. */
static File depfile(const Spec *spec, Strings inputs, const char *folder, const char *path) {
    File file = {.path = path};
    Buffer empty_rules = {0};
    add_make_path(&file.content, file_join(folder, arena_format("%s.sources", spec->name)));
    buffer_add_char(&file.content, ':');
    for (size_t i = 0; i < inputs.count; i++) {
        if (!file_exists(inputs.items[i]))
            continue;
        buffer_add(&file.content, " \\\n  ");
        add_make_path(&file.content, inputs.items[i]);
        add_make_path(&empty_rules, inputs.items[i]);
        buffer_add(&empty_rules, ":\n");
    }
    buffer_format(&file.content, "\n\n%s", buffer_text(&empty_rules));
    return file;
}

static File line_file(const char *path, Strings lines) {
    File file = {.path = path};
    for (size_t i = 0; i < lines.count; i++)
        buffer_format(&file.content, "%s\n", lines.items[i]);
    return file;
}

static int check(const Spec *spec, const char *folder, Files files) {
    Strings stale = output_folder_stale_files(folder, spec, files);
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

static const char *summary_of(const Plan *plan) {
    return arena_format("%s: %s in %s", plan->spec->name, report_counts(plan),
                        text_plural(plan->units.count, "unit"));
}

static void write_files(const Pipeline *pipeline, const char *folder, Files files) {
    const Plan *plan = pipeline->plan;
    file_lock_folder(folder);
    output_folder_check_ownership(folder, plan->spec, files, pipeline->options.probe.inputs);
    size_t written = file_write_all(files.items, files.count);
    Strings stale = output_folder_stale_files(folder, plan->spec, files);
    for (size_t i = 0; i < stale.count; i++)
        if (unlink(stale.items[i]) != 0 && errno != ENOENT)
            diag_fatal(NOWHERE, "cannot remove %s: %s", stale.items[i], strerror(errno));
    printf("%s; %s written%s\n", summary_of(plan), text_plural(written, "file"),
           stale.count ? arena_format(", %zu removed", stale.count) : "");
}

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    const char *folder = option_text(arguments, "-o");
    if (!folder || !*folder)
        diag_fatal(NOWHERE, "generate needs an output folder: -o DIR");
    option_needs(arguments, "--bundle-list", "--jit");
    const Pipeline *pipeline =
        pipeline_run(&given, spec_load(arguments->operands.items[0]), PROBE_ALL);
    Strings bundled = {0};
    Files files = emit_files(pipeline, folder, &bundled);
    packing_report_slow_layout(&pipeline->packing);
    if (given.pack.layout)
        *LIST_ADD(files) = packing_layout_file(&pipeline->packing, pipeline->plan);
    if (option_flag(arguments, "--check"))
        return check(pipeline->plan->spec, folder, files);
    Strings inputs = inputs_of(pipeline);
    if (option_flag(arguments, "--depfile"))
        *LIST_ADD(files) =
            depfile(pipeline->plan->spec, inputs, folder, option_text(arguments, "--depfile"));
    if (option_flag(arguments, "--bundle-list"))
        *LIST_ADD(files) = line_file(option_text(arguments, "--bundle-list"), bundled);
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
