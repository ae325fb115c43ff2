/* On Windows, takes the place of what the build leaves out there. */
#include "cli/command.h"
#include "fragments/linking.h"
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

FragmentRecord linking_run(const Plan *plan, const ProbeOptions *probe, const JitOptions *jit,
                           Strings *bundled) {
    (void)probe, (void)jit, (void)bundled;
    diag_fatal(plan->spec->links.items->at, "a linked axis works on Linux only");
}

Buffer fragment_record_write(const FragmentRecord *record) {
    (void)record;
    diag_fatal(NOWHERE, "a linked axis works on Linux only");
}

int defer_run(const DeferOptions *options) {
    (void)options;
    diag_fatal(NOWHERE, "instgen defer works on Linux only");
}
