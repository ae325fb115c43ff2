/* Ninja's .ninja_log: when each command of a build folder ran. */
#ifndef INSTGEN_FORMATS_NINJA_LOG_H
#define INSTGEN_FORMATS_NINJA_LOG_H

#include "base/diag.h"

#include <stdint.h>

/* A command that is the last to have made at least one of its outputs. */
typedef struct {
    Strings outputs;           /* those outputs, as the build file names them */
    uint64_t start_ms, end_ms; /* from the start of its run */
    uint32_t run;              /* which call of Ninja it was in; 0 is the oldest */
} NinjaCommand;

typedef struct {
    int version;
    uint32_t runs;               /* how many calls of Ninja the commands come from */
    LIST(NinjaCommand) commands; /* by run, then by start */
} NinjaLog;

/* Reads a log. A version other than 5, 6 or 7 with the same fields gets a warning. A last line that
 * was cut short is dropped, and any other damage is fatal. */
const NinjaLog *ninja_log_parse(const Source *source);
/* Reads the log of a build folder; NULL if it has none. */
const NinjaLog *ninja_log_load(const char *folder);

#endif
