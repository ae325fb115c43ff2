/* Sets calibration up to compile a pipeline's rows as its build would. */
#ifndef INSTGEN_PIPELINE_SAMPLE_BUILD_H
#define INSTGEN_PIPELINE_SAMPLE_BUILD_H

#include "cost/compile.h"
#include "pipeline/pipeline.h"

/* The compiler, with the pipeline's options and `flags`. Not finding one is fatal. */
SampleBuild sample_build_new(const Pipeline *pipeline, Strings flags);

#endif
