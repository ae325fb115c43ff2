/* Nearest neighbours with a filter, or with a metric of your own. See README.md here. A kernel is
 * linked at the first search that needs it, and kept in a cache. */
#ifndef ANN_FILTERED_H
#define ANN_FILTERED_H

#include "ann.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ANN_FILTER_NONE,
    ANN_FILTER_BITSET /* vector i is searched if bit i % 32 of the uint32_t i / 32 is set */
};

/* Which base vectors a search may return. */
typedef struct ann_filter {
    int32_t kind;     /* one of the above, or from ann_define_filter */
    const void *data; /* the bitset, or what your `keep` is given */
} ann_filter;

/* Compiles a metric. `source` is CUDA C++ that defines the class `name`, with
 *     static __device__ float step(float sum, float x, float y, float p);
 *     static __device__ float finish(float sum, float p);
 * A sum starts at 0, and a step with x and y both 0 must leave it as it is. A smaller result is
 * nearer. After ANN_BAD_ARGUMENT, ann_last_error has the compiler's log. */
ANN_API ann_status ann_define_metric(const char *source, const char *name, int32_t *metric);

/* The same for a filter, whose class has
 *     static __device__ bool keep(const void *data, int64_t query, uint32_t position); */
ANN_API ann_status ann_define_filter(const char *source, const char *name, int32_t *filter);

/* As ann_knn, with its workspace, for ANN_F32. `metric` is from ann_define_metric, or is ANN_L2,
 * ANN_L2_SQUARED, ANN_INNER_PRODUCT, ANN_L1, ANN_LINF or ANN_HAMMING. */
ANN_API ann_status ann_knn_filtered(int32_t metric, double p, ann_filter filter,
                                    const ann_vectors *queries, const ann_vectors *base,
                                    const ann_neighbors *out, ann_workspace workspace,
                                    cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
