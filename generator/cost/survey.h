/* Measures a plan in a few rounds of compiles: the headers alone on an idle machine, the same with
 * every job busy, and a sample of the rows whose size follows from what the first ones cost. */
#ifndef INSTGEN_COST_SURVEY_H
#define INSTGEN_COST_SURVEY_H

#include "cost/compile.h"

typedef struct {
    size_t jobs;       /* how many compile at once */
    double memory_mib; /* what those share; 0 for no limit */
    size_t rows;       /* how many rows to measure; 0 to let the survey choose */
    bool headers_only; /* measure no rows */
    Slowdowns known;   /* an earlier measurement, which stands if the new one is near it */
} SurveyOptions;

typedef struct {
    Observations units; /* with seconds as on an idle machine */
    Slowdowns slowdowns;
    size_t rows; /* how many were compiled */
} Survey;

/* Runs the compiles. The plan must have a built row. */
Survey survey_run(const SampleBuild *build, SurveyOptions options);

#endif
