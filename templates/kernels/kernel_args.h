/* The arguments that the C interface passes to the distance, selection and matrix kernels. */
#ifndef ANN_KERNEL_ARGS_H
#define ANN_KERNEL_ARGS_H

#include <stdint.h>

enum {
    ANN_THREADS = 256,       /* in a block of any of these kernels */
    ANN_WARPS = 256 / 32,    /* in such a block; a merge gives each query one warp */
    ANN_KNN_SIDE = 128,      /* queries in a block of knn_scan, whatever the metric and the dtype */
    ANN_SCALE_THREADS = 1024 /* in a block of ivfpq_scale */
};

/* Two sets of vectors to compare. Strides count elements. */
typedef struct ann_distance_args {
    const void *x, *y;          /* the sets */
    int64_t m, n;               /* vectors in x and in y */
    int64_t x_stride, y_stride; /* between vectors, or in column-major order between coordinates */
    double p;                   /* Minkowski's exponent */
    int32_t dim;                /* coordinates in a vector */
    int32_t root;               /* take the square root of an L2 sum */
} ann_distance_args;

/* Partial results of a search: for each query, the k best of each split of the base set. */
typedef struct ann_knn_args {
    uint64_t *lists; /* [queries][splits][k] sorted keys */
    int64_t queries; /* how many */
    uint32_t splits; /* parts of the base set, searched side by side */
    uint32_t k;      /* neighbours wanted */
    int32_t root;    /* report the square root of a score */
    int32_t negated; /* a score is minus the value to report */
} ann_knn_args;

/* What ivfpq_merge needs beside the scan's arguments. */
typedef struct ann_merge_args {
    uint64_t *lists;    /* scratch: [n_queries][k] */
    const void *scores; /* the scan's */
    const void *slots;  /* the scan's indices, or null if it wrote every score */
    const void *ids;    /* the name of each slot, or null for its number */
    void *neighbors;    /* out: [n_queries][k] */
    float *distances;   /* out: [n_queries][k] */
    uint32_t k;         /* neighbours wanted */
    int32_t root;       /* report the square root of a score */
} ann_merge_args;

/* y = A x at every point. */
typedef struct ann_matvec_args {
    const void *a, *x; /* the matrices and vectors */
    void *y;           /* the results */
    int64_t points;    /* how many of each */
    int32_t size;      /* rows and columns of a matrix */
} ann_matvec_args;

#endif
