/* Tells the rows of one sample apart by how much PTX each became. */
#ifndef INSTGEN_COST_PTX_H
#define INSTGEN_COST_PTX_H

#include <stddef.h>

/* The lines of code of the kernels that the variables instgen_sample_0, _1... point to; NULL unless
 * all `count` are found. templates/emit/sample.cu defines those variables. */
double *ptx_weights(const char *ptx, size_t count);

#endif
