/* Reads the profiles that choose which rows are built. */
#ifndef INSTGEN_PIPELINE_PROFILES_H
#define INSTGEN_PIPELINE_PROFILES_H

#include "plan/rows/coverage.h"

/* Sums the calls of a spec's rows, and warns where the profiles no longer fit the spec. NULL if
 * there are no paths. */
const Coverage *profiles_read(Strings paths, const Spec *spec);

#endif
