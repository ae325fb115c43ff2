/* instgen generate */
#include "cli/options.h"
#include "pipeline/generation.h"
#include "report/generate_report.h"
#include "report/packing_report.h"

static const Option options[] = {
    {"-o", "DIR", "the output folder"},
    {"--check", NULL, "write nothing, and exit 1 if the folder is out of date"},
    {"--depfile", "FILE", "write a Make rule: NAME.sources depends on the spec and its headers"},
    {"--bundle-list", "FILE", "with --jit, list the headers that are embedded, one a line"},
    {0}};

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    GenerationPaths paths = {.folder = option_text(arguments, "-o")};
    if (!paths.folder || !*paths.folder)
        diag_fatal(NOWHERE, "generate needs an output folder: -o DIR");
    option_needs(arguments, "--bundle-list", "--jit");
    bool only_check = option_flag(arguments, "--check");
    if (!only_check) {
        paths.depfile = option_text(arguments, "--depfile");
        paths.bundle_list = option_text(arguments, "--bundle-list");
    }
    Spec *spec = spec_load(arguments->operands.items[0]);
    const Pipeline *pipeline = pipeline_run(&given, spec, PROBE_ALL);
    Files files = generation_files(pipeline, paths);
    packing_report_slow_layout(&pipeline->packing);
    if (only_check)
        return generate_report_check(spec, output_folder_compare(paths.folder, spec, files))
                   ? EXIT_DONE
                   : EXIT_CHECK_FAILED;
    generate_report(pipeline->plan,
                    output_folder_write(paths.folder, spec, files, pipeline->options.probe.inputs));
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
