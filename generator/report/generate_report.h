/* What `generate` prints. */
#ifndef INSTGEN_REPORT_GENERATE_REPORT_H
#define INSTGEN_REPORT_GENERATE_REPORT_H

#include "pipeline/output_folder.h"
#include "plan/plan.h"

/* Prints a line with the rows, the units and the files that were touched. */
void generate_report(const Plan *plan, FolderUpdate update);
/* For --check: lists the files that would change. Returns whether there are none. */
bool generate_report_check(const Spec *spec, FolderDifference difference);

#endif
