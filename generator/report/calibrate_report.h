/* What `calibrate` prints. */
#ifndef INSTGEN_REPORT_CALIBRATE_REPORT_H
#define INSTGEN_REPORT_CALIBRATE_REPORT_H

#include "pipeline/calibration.h"

/* Prints what was measured, and what that took beside the builds that it is meant to shorten. */
void calibrate_report(const Calibration *calibration);

#endif
