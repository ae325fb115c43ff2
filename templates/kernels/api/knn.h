/* What the exact searches share. */
#ifndef ANN_API_KNN_H
#define ANN_API_KNN_H

#include "common.h"

/* Checks a search's arguments, as check_distance does. */
ann_status knn_check(ann_metric metric, double p, const ann_vectors *queries,
                     const ann_vectors *base, const ann_neighbors *out, ann_distance_args *args,
                     int64_t *width);

/* A scan kernel, and what it is given beside the lists. */
typedef struct {
    const void *kernel;
    ann_distance_args args;
    ann_dtype dtype;
    bool negated;            /* a score is minus the value to report */
    const void *filter_data; /* for a kernel that has a third parameter */
} knn_request;

/* Enqueues the scan and the merge. */
ann_status knn_run(knn_request scan, const ann_neighbors *out, ann_workspace workspace,
                   cudaStream_t stream);

#endif
