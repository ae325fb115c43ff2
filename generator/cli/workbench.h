/* Sets calibration up to compile a pipeline's rows as its build would. */
#ifndef INSTGEN_CLI_WORKBENCH_H
#define INSTGEN_CLI_WORKBENCH_H

#include "cli/pipeline.h"
#include "cost/compile.h"

/* The compiler, with the pipeline's options and `flags`. Not finding one is fatal. */
Workbench workbench_new(const Pipeline *pipeline, Strings flags);

#endif
