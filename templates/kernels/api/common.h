/* What the entry points share: errors, argument checks, table look-ups and launches. */
#ifndef ANN_API_COMMON_H
#define ANN_API_COMMON_H

#include <stdbool.h>

#include "../ann.h"
#include "../kernel_args.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        ann_status tried = (call);                                                                 \
        if (tried != ANN_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* Refuses the call, with a printf-style reason, unless the condition holds. */
#define NEED(condition, ...)                                                                       \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            error_set(__VA_ARGS__);                                                                \
            return ANN_BAD_ARGUMENT;                                                               \
        }                                                                                          \
    } while (0)

/* Looks a key up in a spec's table; a miss ends the call with the table's own explanation. */
#define FIND(spec, key, entry)                                                                     \
    do {                                                                                           \
        int found = spec##_find(key, entry);                                                       \
        if (found != INSTGEN_OK) {                                                                 \
            spec##_explain(key, error_text(), ERROR_BYTES);                                        \
            return found == INSTGEN_UNKNOWN_VALUE                          ? ANN_BAD_ARGUMENT      \
                   : found == INSTGEN_INVALID                              ? ANN_UNSUPPORTED       \
                   : found == INSTGEN_OMITTED || found == INSTGEN_NO_IMAGE ? ANN_NOT_BUILT         \
                                                                           : ANN_CUDA_ERROR;       \
        }                                                                                          \
    } while (0)

/* A spec's label for a public enum. Anything out of range gives 0, which no table knows. */
#define LABEL(value, ...)                                                                          \
    label_pick((unsigned)(value), (const int[]){__VA_ARGS__},                                      \
               sizeof((const int[]){__VA_ARGS__}) / sizeof(int))
#define DTYPE_LABEL(spec, value)                                                                   \
    LABEL(value, spec##_dtype_f32, spec##_dtype_f64, spec##_dtype_f16, spec##_dtype_i8)
#define INDEX_LABEL(spec, value) LABEL(value, spec##_IdxT_uint32_t, spec##_IdxT_int64_t)
#define LEVEL_LABEL(spec, value)                                                                   \
    LABEL(value, spec##_level_exact, spec##_level_fast, spec##_level_fastest)
#define METRIC_LABEL(spec, value)                                                                  \
    LABEL(value, spec##_metric_l2, spec##_metric_l2_squared, spec##_metric_inner_product,          \
          spec##_metric_cosine, spec##_metric_l1, spec##_metric_linf, spec##_metric_minkowski,     \
          spec##_metric_canberra, spec##_metric_hamming, spec##_metric_jensen_shannon)

enum { ERROR_BYTES = 1024, MOST_K = 1 << 24 };

/* This thread's message, of ERROR_BYTES. */
char *error_text(void);

/* Sets it. */
void error_set(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Turns the result of a CUDA call into a status and a message. */
ann_status error_from_cuda(cudaError_t error);

/* labels[value], or 0 past the end. */
int label_pick(unsigned value, const int *labels, size_t count);

/* Bytes in an input element, and in a result, of a valid dtype. */
size_t dtype_bytes(ann_dtype dtype);
size_t dtype_result_bytes(ann_dtype dtype);

/* Bytes in an index of a search's results. */
size_t index_bytes(ann_index_type type);

/* Checks the pointer to `lines` lines of `length` elements each; an empty array may be null. */
ann_status check_array(const char *name, const void *data, size_t alignment, int64_t lines,
                       int64_t length);

/* Checks two sets and the metric's parameter, and fills the kernels' arguments. `width` gets the
 * most elements that one load may take. */
ann_status check_distance(ann_metric metric, double p, const ann_vectors *x, const ann_vectors *y,
                          ann_distance_args *args, int64_t *width);

/* Checks how many queries and neighbours a search has. */
ann_status check_counts(int64_t queries, int64_t k);

/* Checks those and the type of the indices, but no pointer in `out`. */
ann_status check_request(const ann_neighbors *out, int64_t queries);

/* Checks all that, and where the results go. */
ann_status check_neighbors(const ann_neighbors *out, int64_t queries);

/* Checks that a workspace holds `needed` bytes. */
ann_status check_workspace(ann_workspace workspace, size_t needed);

/* Reads an attribute of the current device. */
ann_status device_attribute(enum cudaDeviceAttr attribute, int *value);

/* Enqueues a kernel on a one-dimensional grid. */
ann_status device_launch(const void *kernel, int64_t blocks, int threads, size_t shared_bytes,
                         void **parameters, cudaStream_t stream);

/* a / b, rounded up. */
static inline int64_t divide_up(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

/* The smaller of a and b. */
static inline int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

#endif
