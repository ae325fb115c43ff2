/* What `precompile` prints. */
#ifndef INSTGEN_REPORT_PRECOMPILE_REPORT_H
#define INSTGEN_REPORT_PRECOMPILE_REPORT_H

#include "pipeline/precompile.h"

/* Prints a line for each result, and returns whether every kernel is now in the cache. */
bool precompile_report(const Precompiled *done, bool timing);

#endif
