#include "common.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>

/* No array is longer, so byte counts cannot overflow. */
#define MOST_ELEMENTS ((int64_t)1 << 56)

static _Thread_local char message[ERROR_BYTES];

const char *ann_last_error(void) {
    return message;
}

char *error_text(void) {
    return message;
}

void error_set(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
}

ann_status error_from_cuda(cudaError_t error) {
    if (error == cudaSuccess)
        return ANN_OK;
    error_set("CUDA: %s", cudaGetErrorString(error));
    return ANN_CUDA_ERROR;
}

int label_pick(unsigned value, const int *labels, size_t count) {
    return value < count ? labels[value] : 0;
}

size_t dtype_bytes(ann_dtype dtype) {
    static const size_t bytes[] = {[ANN_F32] = 4, [ANN_F64] = 8, [ANN_F16] = 2, [ANN_I8] = 1};
    return bytes[dtype];
}

size_t dtype_result_bytes(ann_dtype dtype) {
    return dtype_bytes(dtype) < 4 ? 4 : dtype_bytes(dtype);
}

size_t index_bytes(ann_index_type type) {
    return type == ANN_INDEX_I64 ? sizeof(int64_t) : sizeof(uint32_t);
}

ann_status check_array(const char *name, const void *data, size_t alignment, int64_t lines,
                       int64_t length) {
    NEED(lines >= 0 && length >= 0, "%s has a negative size", name);
    if (lines == 0 || length == 0)
        return ANN_OK;
    NEED(lines <= MOST_ELEMENTS / length, "%s is too large", name);
    NEED(data, "%s is null", name);
    NEED((uintptr_t)data % alignment == 0, "%s is not aligned to %zu bytes", name, alignment);
    return ANN_OK;
}

/* Checks a set, and adds to `bits` every number that the width of a load must divide. */
static ann_status check_vectors(const char *name, const ann_vectors *set, int64_t *stride,
                                uint64_t *bits) {
    NEED(set, "%s is null", name);
    NEED((unsigned)set->dtype <= ANN_I8, "%s has the unknown dtype %d", name, (int)set->dtype);
    NEED((unsigned)set->layout <= ANN_COLUMN_MAJOR, "%s has the unknown layout %d", name,
         (int)set->layout);
    int64_t lines = set->layout == ANN_ROW_MAJOR ? set->count : set->dim;
    int64_t length = set->layout == ANN_ROW_MAJOR ? set->dim : set->count;
    *stride = set->stride ? set->stride : length;
    NEED(*stride >= length, "%s has a stride of %lld, less than its %lld contiguous elements", name,
         (long long)*stride, (long long)length);
    TRY(check_array(name, set->data, dtype_bytes(set->dtype), lines,
                    length > 0 ? *stride : length));
    *bits |= (uintptr_t)set->data / dtype_bytes(set->dtype) | (uint64_t)(*stride | length);
    return ANN_OK;
}

ann_status check_distance(ann_metric metric, double p, const ann_vectors *x, const ann_vectors *y,
                          ann_distance_args *args, int64_t *width) {
    uint64_t bits = 16;
    TRY(check_vectors("the first set", x, &args->x_stride, &bits));
    TRY(check_vectors("the second set", y, &args->y_stride, &bits));
    NEED(x->dtype == y->dtype && x->layout == y->layout, "the sets differ in dtype or layout");
    NEED(x->dim == y->dim, "the sets have %lld and %lld coordinates", (long long)x->dim,
         (long long)y->dim);
    /* 32768 squares of 255 still fit an int32_t. */
    int64_t most = x->dtype == ANN_I8 ? 32768 : 1 << 30;
    NEED(x->dim <= most, "a vector of this dtype has at most %lld coordinates", (long long)most);
    NEED((unsigned)metric <= ANN_JENSEN_SHANNON, "the metric %d is unknown", (int)metric);
    /* The kernels take p and 1 / p in the type of the results, where neither may become 0. */
    double least_p = x->dtype == ANN_F64 ? DBL_MIN : FLT_MIN;
    NEED(metric != ANN_MINKOWSKI || (p >= least_p && p <= 1 / least_p),
         "Minkowski's p must be positive and in the range of the results' type, not %g", p);
    args->x = x->data;
    args->y = y->data;
    args->m = x->count;
    args->n = y->count;
    args->p = p;
    args->dim = (int32_t)x->dim;
    args->root = metric == ANN_L2;
    *width = (int64_t)(bits & -bits);
    return ANN_OK;
}

ann_status check_counts(int64_t queries, int64_t k) {
    NEED(queries >= 0 && queries <= INT32_MAX, "a search takes 0 to 2^31 - 1 queries, not %lld",
         (long long)queries);
    NEED(k >= 0 && k <= MOST_K, "k must be from 0 to 2^24, not %lld", (long long)k);
    return ANN_OK;
}

ann_status check_request(const ann_neighbors *out, int64_t queries) {
    NEED(out, "the description of the results is null");
    NEED((unsigned)out->index_type <= ANN_INDEX_I64, "the index type %d is unknown",
         (int)out->index_type);
    return check_counts(queries, out->k);
}

ann_status check_neighbors(const ann_neighbors *out, int64_t queries) {
    TRY(check_request(out, queries));
    TRY(check_array("indices", out->indices, index_bytes(out->index_type), queries, out->k));
    return check_array("distances", out->distances, 4, queries, out->k);
}

ann_status check_workspace(ann_workspace workspace, size_t needed) {
    if (workspace.bytes < needed) {
        error_set("the workspace has %zu bytes, and the call needs %zu", workspace.bytes, needed);
        return ANN_SMALL_WORKSPACE;
    }
    return check_array("the workspace", workspace.data, 16, 1, (int64_t)needed);
}

ann_status device_attribute(enum cudaDeviceAttr attribute, int *value) {
    int device = 0;
    TRY(error_from_cuda(cudaGetDevice(&device)));
    return error_from_cuda(cudaDeviceGetAttribute(value, attribute, device));
}

ann_status device_launch(const void *kernel, int64_t blocks, int threads, size_t shared_bytes,
                         void **parameters, cudaStream_t stream) {
    NEED(blocks <= INT32_MAX, "the work needs %lld blocks, more than a launch takes",
         (long long)blocks);
    dim3 grid = {(unsigned)blocks, 1, 1}, block = {(unsigned)threads, 1, 1};
    return error_from_cuda(cudaLaunchKernel(kernel, grid, block, parameters, shared_bytes, stream));
}
