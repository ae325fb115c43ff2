/* The stages from a spec to a packed plan, in their order. */
#ifndef INSTGEN_PIPELINE_PIPELINE_H
#define INSTGEN_PIPELINE_PIPELINE_H

#include "emit/output.h"
#include "pipeline/options.h"
#include "pipeline/packing.h"
#include "plan/rows/coverage.h"
#include "plan/rows/select.h"

/* How many instances are put to the compiler. */
typedef enum {
    PROBE_A_SAMPLE, /* all, unless they are very many */
    PROBE_ALL       /* all; more than MAX_BUILT_ROWS are an error */
} Depth;

typedef struct {
    /* As given, with the spec's folder first on the include path, and for a CUDA spec with the
     * keywords of --arch spelt out. */
    PipelineOptions options;
    const Coverage *coverage; /* of the profiles, or NULL if there are none */
    Selection selection;
    Plan *plan;
    Packing packing;
} Pipeline;

/* A spec, and what is asked of it. */
typedef struct {
    PipelineOptions options;
    Spec *spec;
} PipelineInput;

/* Plans the specs of one library or program, which share parses, jobs and units where they can. */
Pipeline **pipeline_run_together(const PipelineInput *inputs, size_t count, Depth depth);
/* If there are several specs, makes the messages that follow name one of them. */
void pipeline_name_in_messages(const PipelineInput *inputs, size_t count, size_t index);
/* Plans one spec. */
Pipeline *pipeline_run(const PipelineOptions *options, Spec *spec, Depth depth);
/* The first half of pipeline_run: decides the rows, and lists Plan.instances. */
Pipeline *pipeline_decide(const PipelineOptions *given, Spec *spec, Depth depth);
/* The second half: puts the instances to the compiler, and packs them. */
void pipeline_finish(Pipeline *pipeline, Depth depth);
/* What the emitters need to know of a finished pipeline. */
const EmitOptions *pipeline_emit_options(const Pipeline *pipeline);
/* Puts `folder` first on the include path, and makes every folder on it absolute. */
void pipeline_search_first(ProbeOptions *probe, const char *folder);

#endif
