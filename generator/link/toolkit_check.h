/* Deferring relies on entry points of the CUDA runtime that the toolkit declares but does not
 * document. These checks refuse a toolkit in which they differ from what runtime/link/ expects. */
#ifndef INSTGEN_LINK_TOOLKIT_CHECK_H
#define INSTGEN_LINK_TOOLKIT_CHECK_H

#include "link/nvcc_steps.h"

/* Why this toolkit's units cannot be deferred, or NULL. */
const char *toolkit_check_entry_points(const NvccSteps *steps);
/* The first of these functions that the toolkit declares with a kernel for a parameter, or NULL. */
const char *toolkit_check_takes_kernel(const NvccSteps *steps, Strings functions);

#endif
