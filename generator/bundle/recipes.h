/* How NVRTC is to compile the rows that are not built, so that they equal their built twins. */
#ifndef INSTGEN_BUNDLE_RECIPES_H
#define INSTGEN_BUNDLE_RECIPES_H

#include "plan/plan.h"

/* What the flags of a compile come to. */
typedef struct {
    Strings options;  /* for NVRTC */
    Strings folders;  /* of -I */
    Strings preludes; /* of -include */
} RtcFlags;

/* Translates nvcc's `words`, after the preprocessor's flags among libclang's arguments. Flags for
 * the host are dropped; NVRTC judges those that are unknown. */
RtcFlags recipes_flags(const char *standard, Strings definitions, Strings clang_arguments,
                       Strings words);
/* The architectures that an instance may be compiled for, best first, as in instgen_recipe. */
const char *recipes_targets(const Plan *plan, const Instance *instance);

#endif
