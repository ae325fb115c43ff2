/* The step that starts a CMake build. It generates each target's specs again, with the commands
 * that the build really has and the headers as they are now. cmake/confirm.cmake is its other half.
 */
#ifndef INSTGEN_PIPELINE_CONFIRM_H
#define INSTGEN_PIPELINE_CONFIRM_H

#include "base/file.h"

/* A unit whose command stands for all that have one file of options. */
typedef struct {
    const char *unit;
    const char *options; /* the file, which `generate` reads */
    Strings own;         /* the words that instgen gave this unit alone */
} Witness;

/* One run of `generate`. */
typedef struct {
    const char *path;  /* of its description. With a suffix, of the files that hold its state */
    Strings arguments; /* after the program's name */
    LIST(Witness) witnesses;
    Strings lists; /* the NAME.cmake of each spec */
} ConfirmJob;

typedef struct {
    const char *commands; /* the path of compile_commands.json */
    const char *config;   /* of a build that has several; or NULL */
    const ConfirmJob *jobs;
    size_t job_count;
} Confirmation;

/* Runs the jobs whose inputs have changed, and says whether CMake must configure again. A job's
 * errors go to PATH.errors, so that they stop only its own target. */
bool confirm_run(const Confirmation *confirmation);
/* Whether a job's output is what it would be with the headers as they are now. It writes none. */
bool confirm_still_holds(const Confirmation *confirmation, const ConfirmJob *job);
/* After confirm_run: a rule which makes `output` depend on all that could change a job's result. */
File confirm_depfile(const Confirmation *confirmation, const char *output);

#endif
