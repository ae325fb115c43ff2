/* Reads the profiles that choose which rows are built. */
#ifndef INSTGEN_PIPELINE_PROFILES_H
#define INSTGEN_PIPELINE_PROFILES_H

#include "plan/rows/coverage.h"

/* Sums the calls of a spec's rows, and warns where the profiles no longer fit the spec. NULL if
 * there are no paths. `companions` are the names of the specs that are planned with it. */
const Coverage *profiles_read(Strings paths, const Spec *spec, Strings companions);

#endif
