/* instgen defer */
#include "link/defer.h"
#include "cli/options.h"
#include "emit/deferred.h"

static const Option options[] = {
    {"--profile", "FILE", "link the kernels that were recorded here now; may be repeated"},
    {"--coverage", "SHARE", "of those, just the fewest that take this share of the calls: 99%"},
    {"--strip", NULL, "keep only those: the program then needs no nvJitLink"},
    {"--marked", NULL, "defer only a command with -DINSTGEN_DEFER=1"},
    {"--runtime", "DIR", "write instgen_defer.c, which the program must link, and its header"},
    {0}};

static int run(const Arguments *arguments) {
    SelectOptions select = options_read_select(arguments);
    DeferOptions wanted = {arguments->operands, select.profiles, select.share,
                           option_flag(arguments, "--strip"), option_flag(arguments, "--marked")};
    const char *folder = option_text(arguments, "--runtime");
    if (wanted.strip && !wanted.profiles.count)
        diag_fatal(NOWHERE, "--strip needs --profile FILE");
    if (!folder && !wanted.command.count)
        diag_fatal(NOWHERE, "defer needs a compile command after --, or --runtime DIR");
    if (!wanted.command.count)
        defer_read_profile(&wanted);
    if (folder) {
        Files files = deferred_runtime_files(folder);
        file_write_all(files.items, files.count);
    }
    return wanted.command.count ? defer_run(&wanted) : EXIT_DONE;
}

const Command command_defer = {
    .name = "defer",
    .usage = "([OPTIONS] -- COMMAND... | --runtime DIR)",
    .summary = "Compile a CUDA file so that each kernel is finished at its first launch",
    .examples = "instgen defer -- nvcc -arch=sm_90 -c scan.cu -o scan.o\n"
                "instgen defer --profile run.profile --strip -- ccache nvcc -c scan.cu -o scan.o\n"
                "instgen defer --runtime generated\n",
    .most = SIZE_MAX,
    .options = {options},
    .run = run};
