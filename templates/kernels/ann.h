/* Distances, nearest neighbours and small matrix products on the GPU. See README.md here.
 *
 * Pointers are to device memory and calls only enqueue work on the stream, unless a comment says
 * otherwise. Nothing allocates. A call that refuses its arguments launches nothing. Results and
 * workspaces must overlap neither each other nor an input; only the matrix products check that. */
#ifndef ANN_H
#define ANN_H

#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

#define ANN_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ann_status {
    ANN_OK = 0,
    ANN_BAD_ARGUMENT = 1,    /* a size, pointer, stride or enum is wrong */
    ANN_UNSUPPORTED = 2,     /* a rule of the spec forbids this combination */
    ANN_NOT_BUILT = 3,       /* the build's selection or architectures left the kernel out */
    ANN_SMALL_WORKSPACE = 4, /* ask the matching _workspace function for the size */
    ANN_CUDA_ERROR = 5
} ann_status;

/* Why this thread's last failed call failed. */
ANN_API const char *ann_last_error(void);

/* The type of the inputs. Results are float, but double for ANN_F64 and int32_t for ANN_I8. */
typedef enum ann_dtype { ANN_F32, ANN_F64, ANN_F16, ANN_I8 } ann_dtype;

typedef enum ann_index_type { ANN_INDEX_U32, ANN_INDEX_I64 } ann_index_type;

typedef enum ann_layout { ANN_ROW_MAJOR, ANN_COLUMN_MAJOR } ann_layout;

typedef enum ann_metric {
    ANN_L2,
    ANN_L2_SQUARED,
    ANN_INNER_PRODUCT, /* a search returns the largest */
    ANN_COSINE,        /* 1 - cos; 1 if a vector is zero */
    ANN_L1,
    ANN_LINF,
    ANN_MINKOWSKI,
    ANN_CANBERRA,
    ANN_HAMMING,       /* the number of coordinates that differ */
    ANN_JENSEN_SHANNON /* of probability vectors, in natural logarithms */
} ann_metric;

/* A set of vectors, each a row of a count x dim matrix. */
typedef struct ann_vectors {
    const void *data;  /* aligned for its type; wider alignment is faster */
    ann_dtype dtype;   /* of an element */
    ann_layout layout; /* of the matrix */
    int64_t count;     /* vectors */
    int64_t dim;       /* coordinates in each */
    int64_t stride;    /* elements between rows, or between columns if column-major; 0 if dense */
} ann_vectors;

/* Writes the x->count by y->count distances, in the inputs' layout. `p` is for ANN_MINKOWSKI.
 * `out_stride` is like a set's stride: 0 if dense. */
ANN_API ann_status ann_pairwise(ann_metric metric, double p, const ann_vectors *x,
                                const ann_vectors *y, void *out, int64_t out_stride,
                                cudaStream_t stream);

/* Where a search puts each query's k results, nearest first. Those that do not exist have an index
 * of all ones and the worst possible distance. */
typedef struct ann_neighbors {
    int64_t k;                 /* results for each query */
    ann_index_type index_type; /* of `indices` */
    void *indices;             /* [queries][k] */
    void *distances;           /* [queries][k] */
} ann_neighbors;

/* Scratch memory, aligned to 16 bytes. Calls may share one if they run one after another. */
typedef struct ann_workspace {
    void *data;   /* its contents do not matter */
    size_t bytes; /* its size */
} ann_workspace;

/* The workspace that ann_knn needs on the current device. Reads no data. */
ANN_API ann_status ann_knn_workspace(const ann_vectors *queries, const ann_vectors *base, int64_t k,
                                     size_t *bytes);

/* Finds each query's nearest vectors of `base`. Both are row-major. Ties go to the lower index,
 * and a distance of NaN comes last. */
ANN_API ann_status ann_knn(ann_metric metric, double p, const ann_vectors *queries,
                           const ann_vectors *base, const ann_neighbors *out,
                           ann_workspace workspace, cudaStream_t stream);

/* An IVF-PQ index: a slot stands for its list's centre plus one codeword from each codebook. */
typedef struct ann_ivfpq_index {
    const float *centers;        /* [lists][pq_dim * pq_len] */
    const float *codebooks;      /* [pq_dim][pq_len][1 << pq_bits], aligned to 16 bytes */
    const void *codes;           /* as ivfpq_args.h lays them out, aligned to 16 bytes */
    const int64_t *list_offsets; /* each list's first slot, a multiple of 32 */
    const uint32_t *list_sizes;  /* each list's length */
    const void *ids;             /* of the results' index type, one a slot; null for slot numbers */
    int64_t lists;               /* at least 1 */
    int64_t slots;               /* in `codes`: a multiple of 32 */
    int64_t longest_list;        /* no less than any of list_sizes */
    int32_t pq_dim;              /* codes in a slot */
    int32_t pq_len;              /* coordinates that one code stands for */
    int32_t pq_bits;             /* 4 to 8 */
} ann_ivfpq_index;

/* The type of the look-up table: float, half, or an 8-bit float with scores in half. */
typedef enum ann_level { ANN_LEVEL_EXACT, ANN_LEVEL_FAST, ANN_LEVEL_FASTEST } ann_level;

typedef struct ann_ivfpq_options {
    ann_metric metric; /* ANN_L2, ANN_L2_SQUARED or ANN_INNER_PRODUCT */
    ann_level level;   /* precision against speed */
    int64_t probes;    /* lists to scan for each query; more than there are means all */
} ann_ivfpq_options;

/* The workspace that ann_ivfpq_search needs on the current device. Reads no data, and of `out`
 * only k and the index type. */
ANN_API ann_status ann_ivfpq_workspace(const ann_ivfpq_index *index,
                                       const ann_ivfpq_options *options, int64_t n_queries,
                                       const ann_neighbors *out, size_t *bytes);

/* Searches for dense, row-major `queries`. Distances are float. */
ANN_API ann_status ann_ivfpq_search(const ann_ivfpq_index *index, const ann_ivfpq_options *options,
                                    const float *queries, int64_t n_queries,
                                    const ann_neighbors *out, ann_workspace workspace,
                                    cudaStream_t stream);

/* y = A x at each point of a grid. */
typedef struct ann_matvec_batch {
    const void *a;   /* [points][size][size], or if planar [size][size][points] */
    const void *x;   /* [points][size], or if planar [size][points] */
    void *y;         /* as x; overlaps neither input */
    ann_dtype dtype; /* ANN_F32 or ANN_F64 */
    int32_t planar;  /* not 0: each entry is a plane of points, as a layered model stores fields */
    int64_t size;    /* rows and columns of a matrix */
    int64_t points;  /* in the grid */
} ann_matvec_batch;

/* Multiplies on the GPU. */
ANN_API ann_status ann_matvec(const ann_matvec_batch *batch, cudaStream_t stream);

/* Multiplies host memory on the calling thread. Needs no GPU. */
ANN_API ann_status ann_matvec_host(const ann_matvec_batch *batch);

#ifdef __cplusplus
}
#endif

#endif
