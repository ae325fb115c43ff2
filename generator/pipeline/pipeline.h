/* The stages from a spec to a packed plan, in their order. */
#ifndef INSTGEN_PIPELINE_PIPELINE_H
#define INSTGEN_PIPELINE_PIPELINE_H

#include "cli/options.h"
#include "emit/output.h"
#include "pipeline/packing.h"
#include "plan/rows/coverage.h"

extern const Option pipeline_options[];

/* The lists of options that every command which reads a spec takes. */
#define SPEC_OPTIONS pipeline_options, packing_options, compiler_options

/* How many instances are put to the compiler. */
typedef enum {
    PROBE_A_SAMPLE, /* all, unless they are very many */
    PROBE_ALL       /* all; more than MAX_BUILT_ROWS are an error */
} Depth;

typedef struct {
    const Arguments *arguments;
    ProbeOptions probe;
    EmitOptions emit;
    const Usage *usage; /* of --profile, or NULL */
    Plan *plan;
    Packing packing;
} Pipeline;

/* Loads the spec at `path`, and plans it. */
Pipeline *pipeline_run(const Arguments *arguments, const char *path, Depth depth);
/* As pipeline_run, for a spec that is loaded already. */
Pipeline *pipeline_plan(const Arguments *arguments, Spec *spec, Depth depth);
/* The first half of pipeline_run: decides the rows, and lists Plan.instances. */
Pipeline *pipeline_decide(const Arguments *arguments, const char *path, Depth depth);
/* The second half: puts the instances to the compiler, and packs them. */
void pipeline_finish(Pipeline *pipeline, Depth depth);

#endif
