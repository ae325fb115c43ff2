/* The reader of .ninja_log. */
#include "harness.h"

#include "formats/ninja_log.h"

static void read_log(const Source *source) {
    const NinjaLog *log = ninja_log_parse(source);
    for (size_t i = 0; i < log->commands.count; i++) {
        const NinjaCommand *command = &log->commands.items[i];
        fuzz_require(command->outputs.count && command->start_ms <= command->end_ms,
                     "a command has an output and a duration");
        fuzz_require(command->run < log->runs, "a command is in one of the runs");
        fuzz_require(
            !i || command[-1].run < command->run ||
                (command[-1].run == command->run && command[-1].start_ms <= command->start_ms),
            "commands are in order");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_text(data, size, read_log);
}
