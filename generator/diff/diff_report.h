/* How `plan --diff` shows a Diff. */
#ifndef INSTGEN_DIFF_DIFF_REPORT_H
#define INSTGEN_DIFF_DIFF_REPORT_H

#include "diff/diff.h"
#include "pipeline/packing.h"

/* Prints it for a terminal, or as Markdown. Long lists are cut unless `whole` is set. */
void diff_report(const Diff *diff, const Packing *packing, bool markdown, bool whole);
/* Prints it as JSON. */
void diff_report_json(const Diff *diff, const Packing *packing);

#endif
