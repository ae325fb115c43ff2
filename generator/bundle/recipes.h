/* How NVRTC is to compile the rows that are not built, so that they equal their built twins. */
#ifndef INSTGEN_BUNDLE_RECIPES_H
#define INSTGEN_BUNDLE_RECIPES_H

#include "plan/plan.h"
#include "probe/probe.h"

/* What the flags of a compile come to. */
typedef struct {
    Strings options;       /* for NVRTC */
    Strings quote_folders; /* of -iquote */
    Strings folders;       /* the rest of the include path */
    Strings preludes;      /* of -include */
    Strings files;         /* that flags were read from */
    bool is_relocatable;   /* a built row has a device link */
} RtcFlags;

/* Translates the target's flags and then `requested`, which are nvcc's too. Flags for the host are
 * dropped; NVRTC judges the requested ones that are unknown. */
RtcFlags recipes_flags(const ProbeOptions *options, Strings requested, int toolkit_version);
/* The architectures that an instance may be compiled for, best first, as in instgen_recipe. */
const char *recipes_targets(const Plan *plan, const Instance *instance);

#endif
