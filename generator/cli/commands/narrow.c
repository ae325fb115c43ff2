/* instgen narrow */
#include "base/os.h"
#include "cli/command.h"
#include "toolchain/architectures.h"

#include <string.h>

static int run(const Arguments *arguments) {
    Strings words = architectures_narrow(arguments->operands);
    OsExit ended = os_spawn(&(OsCommand){.words = words});
    if (ended.error)
        diag_fatal(NOWHERE, "cannot run %s: %s", words.items[0], strerror(ended.error));
    return ended.status;
}

const Command command_narrow = {
    .name = "narrow",
    .usage = "-- COMMAND...",
    .summary = "Run nvcc without the architectures that come before " ARCHITECTURES_MARK,
    .examples =
        "instgen narrow -- nvcc -arch=sm_80 " ARCHITECTURES_MARK " -arch=sm_90a -c unit.cu\n",
    .least = 1,
    .most = SIZE_MAX,
    .run = run};
