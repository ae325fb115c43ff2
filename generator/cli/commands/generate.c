/* instgen generate */
#include "base/text.h"
#include "cli/options.h"
#include "formats/word_file.h"
#include "pipeline/generation.h"
#include "pipeline/sharing.h"
#include "report/generate_report.h"
#include "report/packing_report.h"

static const Option options[] = {
    {"-o", "DIR", "the output folder"},
    {"--check", NULL, "write nothing, and exit 1 if the folder is out of date"},
    {"--depfile", "FILE", "write a Make rule: NAME.sources depends on the spec and its headers"},
    {"--bundle-list", "FILE", "with --jit, list the headers that are embedded, one a line"},
    {"--inputs", "FILE", "list every path that the output depends on or consists of, one a line"},
    {"--spec", "SPEC", "one more spec; the options from here to the next --spec are its alone"},
    {0}};

typedef LIST(Arguments) SpecArguments;

/* The arguments of each spec: those that all have, and then its own. */
static SpecArguments split_by_spec(const Arguments *arguments) {
    size_t common = 0;
    while (common < arguments->given.count &&
           !text_equal(arguments->given.items[common].name, "--spec"))
        common++;
    Strings paths = {0};
    text_append(&paths, arguments->operands);
    text_append(&paths, option_list(arguments, "--spec"));
    if (!paths.count)
        diag_fatal(NOWHERE, "too few arguments; usage: instgen generate %s",
                   arguments->command->usage);
    SpecArguments specs = {0};
    for (size_t s = 0, next = common; s < paths.count; s++) {
        Arguments *own = LIST_ADD(specs);
        own->command = arguments->command;
        *LIST_ADD(own->operands) = paths.items[s];
        for (size_t i = 0; i < common; i++)
            *LIST_ADD(own->given) = arguments->given.items[i];
        while (s >= arguments->operands.count && ++next < arguments->given.count &&
               !text_equal(arguments->given.items[next].name, "--spec"))
            *LIST_ADD(own->given) = arguments->given.items[next];
    }
    return specs;
}

static GenerationPaths read_paths(const Arguments *arguments, bool only_check) {
    GenerationPaths paths = {.folder = option_text(arguments, "-o")};
    if (!paths.folder || !*paths.folder)
        diag_fatal(NOWHERE, "generate needs an output folder: -o DIR");
    option_needs(arguments, "--bundle-list", "--jit");
    if (!only_check) {
        paths.depfile = option_text(arguments, "--depfile");
        paths.bundle_list = option_text(arguments, "--bundle-list");
    }
    return paths;
}

static int run(const Arguments *arguments) {
    SpecArguments specs = split_by_spec(arguments);
    size_t count = specs.count;
    bool only_check = option_flag(arguments, "--check"), is_current = true;
    PipelineInput *inputs = NEW(PipelineInput, count);
    GenerationPaths *paths = NEW(GenerationPaths, count);
    for (size_t s = 0; s < count; s++) {
        const char *path = specs.items[s].operands.items[0];
        diag_set_subject(count > 1 ? file_name(path) : NULL);
        inputs[s].options = options_read(&specs.items[s]);
        paths[s] = read_paths(&specs.items[s], only_check);
        inputs[s].spec = spec_load_as(path, inputs[s].options.language);
    }
    Pipeline **pipelines = pipeline_run_together(inputs, count, PROBE_ALL);
    sharing_check(pipelines, count);
    FolderOutput *outputs = NEW(FolderOutput, count);
    Map watched = {0};
    for (size_t s = 0; s < count; s++) {
        pipeline_name_in_messages(inputs, count, s);
        outputs[s] = (FolderOutput){paths[s].folder, inputs[s].spec,
                                    generation_files(pipelines[s], paths[s], &watched),
                                    pipelines[s]->options.probe.inputs};
        packing_report_slow_layout(&pipelines[s]->packing);
    }
    diag_set_subject(NULL);
    if (!only_check && option_flag(arguments, "--inputs"))
        *LIST_ADD(outputs->files) = word_file_of(option_text(arguments, "--inputs"), watched.keys);
    const FolderUpdate *updates = only_check ? NULL : output_folder_write(outputs, count);
    for (size_t s = 0; s < count; s++) {
        if (updates)
            generate_report(pipelines[s]->plan, updates[s]);
        else
            is_current &= generate_report_check(inputs[s].spec, output_folder_compare(&outputs[s]));
    }
    return is_current ? EXIT_DONE : EXIT_CHECK_FAILED;
}

const Command command_generate = {
    .name = "generate",
    .usage = "SPEC... -o DIR [--check]",
    .summary = "Write the units, the header and the table",
    .examples =
        "instgen generate scan.json -o generated --arch '80;90' --units 8\n"
        "instgen generate scan.json select.json -o generated --jobs 16\n"
        "instgen generate -o generated --spec scan.json --only 'K < 64' --spec select.json\n"
        "instgen generate scan.json -o generated --check\n",
    .most = SIZE_MAX,
    .options = {options, SPEC_OPTIONS},
    .run = run};
