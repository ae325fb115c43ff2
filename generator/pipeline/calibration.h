/* The stage behind `calibrate`: measures a spec's compile costs, and updates its cost file. */
#ifndef INSTGEN_PIPELINE_CALIBRATION_H
#define INSTGEN_PIPELINE_CALIBRATION_H

#include "pipeline/pipeline.h"

typedef struct {
    const char *path; /* of the cost file */
    Strings flags;    /* for the compiler */
    uint32_t rows;    /* how many to compile; 0 to let the survey choose */
    const char *from; /* a finished Ninja build to learn from instead; or NULL */
    uint32_t cores;   /* which that build ran on; 0 for this machine's */
} CalibrationOptions;

typedef struct {
    const CalibrationOptions *options;
    const Pipeline *pipeline;
    size_t rows;         /* that were sampled or learned */
    size_t units;        /* of the finished build, that were learned from */
    const char *skipped; /* its other units and its shared ones, as clauses that start with "; " */
    size_t compiles;     /* that calibration itself ran */
    double wall, cpu;    /* the seconds that it took */
    bool changed;        /* whether the file had to be written */
    Forecast packed, per_row; /* clean builds by the new costs: packed, and with a file per row */
} Calibration;

/* Plans the spec, measures it and writes the file. */
const Calibration *calibration_run(const CalibrationOptions *options, PipelineOptions given,
                                   Spec *spec);

#endif
