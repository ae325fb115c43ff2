/* Puts rows that libclang refuses to the build's own compiler, for which a header may differ. */
#ifndef INSTGEN_PROBE_REAL_TRIAL_H
#define INSTGEN_PROBE_REAL_TRIAL_H

#include "probe/trial.h"

/* Trials of one context. */
typedef LIST(const Trial *) RefusedTrials;

/* What is left of trials when those that the compiler refuses too are taken away. */
typedef struct {
    RefusedTrials left;
    const char *compiler;
    const char *doubt; /* why it gave no verdict on them; NULL if it compiles them */
} RealVerdict;

/* "FILE names MACRO", for a header of the user's that the trials have read and that can tell one
 * compiler from another; or NULL. */
const char *real_trial_reason(const ProbeOptions *options, const Context *context);
/* Compiles the trials, of which there is at least one. */
RealVerdict real_trial_run(const ProbeOptions *options, RefusedTrials trials);

#endif
