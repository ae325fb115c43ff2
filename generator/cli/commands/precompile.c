/* instgen precompile */
#include "base/text.h"
#include "cli/command.h"
#include "report/precompile_report.h"

static const Option options[] = {
    {"--arch", "LIST", "the GPUs to compile for, such as 80,90 (default: this machine's)"},
    {"--profile", "FILE", "just the rows and kernels that were recorded here; may be repeated"},
    {"--jobs", "N", "how many kernels to compile at once (default: one a core)"},
    {"--timing", NULL, "print where the time went"},
    {0}};

static Archs read_gpus(Strings lists) {
    Strings items = text_split(text_join(lists, ","), " ,;\n");
    Archs gpus = {0};
    for (size_t i = 0; i < items.count; i++)
        if (text_starts_with(items.items[i], "gfx") || !arch_add(&gpus, items.items[i]))
            diag_fatal(NOWHERE, "--arch takes GPUs such as 80,90, not '%s'", items.items[i]);
    if (lists.count && !gpus.count)
        diag_fatal(NOWHERE, "--arch names no GPU");
    return gpus;
}

static int run(const Arguments *arguments) {
    Profile profile = profile_read(option_list(arguments, "--profile"));
    PrecompileOptions wanted = {.binaries = arguments->operands,
                                .gpus = read_gpus(option_list(arguments, "--arch")),
                                .profile = option_flag(arguments, "--profile") ? &profile : NULL,
                                .jobs = option_count(arguments, "--jobs", PRECOMPILE_MOST_JOBS)};
    Precompiled done = precompile_run(&wanted);
    return precompile_report(&done, option_flag(arguments, "--timing")) ? EXIT_DONE
                                                                        : EXIT_CHECK_FAILED;
}

const Command command_precompile = {
    .name = "precompile",
    .usage = "BINARY... [--arch LIST] [--profile FILE]",
    .summary = "Fill the kernel cache with what a binary would compile or link at run time",
    .examples = "instgen precompile build/libann.so\n"
                "instgen precompile build/libann.so --arch 80,90 --profile run.profile\n",
    .least = 1,
    .most = SIZE_MAX,
    .options = {options},
    .run = run};
