/* instgen init */
#include "base/text.h"
#include "cli/options.h"
#include "pipeline/first_spec.h"

#include <stdio.h>

static const Option options[] = {
    {"--language", "cuda|c++", "how to read the header (default: by its name and contents)"},
    {"--overload", "N", "take the Nth template of that name (default: the first)"},
    {0}};

static int run(const Arguments *arguments) {
    const char *language = option_text(arguments, "--language");
    if (language && !text_equal(language, "cuda") && !text_equal(language, "c++"))
        diag_fatal(NOWHERE, "--language takes cuda or c++, not '%s'", language);
    PipelineOptions given = options_read(arguments);
    FirstSpecSource source = first_spec_read(given, arguments->operands.items[0],
                                             arguments->operands.items[1], language);
    uint32_t overload =
        option_count(arguments, "--overload", (uint32_t)source.outlines.found.count);
    Strings blanks = {0};
    fputs(first_spec_write(&source, overload, &blanks), stdout);
    fflush(stdout);
    if (blanks.count)
        fprintf(stderr, "instgen: fill in the " FIRST_SPEC_BLANK " of %s, then run instgen check\n",
                text_join(blanks, ", "));
    return EXIT_DONE;
}

const Command command_init = {.name = "init",
                              .usage = "HEADER TEMPLATE",
                              .summary = "Print a first spec for a template",
                              .examples =
                                  "instgen init scan.cuh ann::scan > scan.json\n"
                                  "instgen init cub/block/block_reduce.cuh cub::BlockReduce\n",
                              .least = 2,
                              .most = 2,
                              .options = {options, compiler_options},
                              .run = run};
