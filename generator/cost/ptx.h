/* Tells the rows of one sample apart by how much PTX each became. */
#ifndef INSTGEN_COST_PTX_H
#define INSTGEN_COST_PTX_H

#include <stddef.h>

#define PTX_SAMPLE_SLOT "instgen_sample_"

/* The lines of code of the kernels that templates/emit/kernel_names.cu names as the slots
 * instgen_sample_0, _1...; NULL unless all `count` are found. */
double *ptx_weights(const char *ptx, size_t count);

#endif
