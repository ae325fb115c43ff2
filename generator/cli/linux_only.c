/* On Windows, takes the place of what the build leaves out there. */
#include "bundle/bundling.h"
#include "cli/command.h"
#include "link/defer.h"

#define LINUX_ONLY(word)                                                                           \
    const Command command_##word = {.name = #word, .summary = "works on Linux only"}

LINUX_ONLY(audit);
LINUX_ONLY(calibrate);
LINUX_ONLY(defer);
LINUX_ONLY(embed);
LINUX_ONLY(isolate);
LINUX_ONLY(precompile);

Bundle bundling_run(const Plan *plan, const ProbeOptions *probe, const JitOptions *jit,
                    Strings *files) {
    (void)plan, (void)probe, (void)jit, (void)files;
    diag_fatal(NOWHERE, "--jit works on Linux only");
}

int defer_run(const DeferOptions *options) {
    (void)options;
    diag_fatal(NOWHERE, "instgen defer works on Linux only");
}
