#include "pairwise.h"

#include "common.h"

/* Whether every offset that a tile forms into such an array, even past its end, fits 32 bits. */
static bool fits_int32(int64_t lines, int64_t stride) {
    return stride <= INT32_MAX / (lines + 256) - 256;
}

ann_status ann_pairwise(ann_metric metric, double p, const ann_vectors *x, const ann_vectors *y,
                        void *out, int64_t out_stride, cudaStream_t stream) {
    ann_distance_args args;
    pairwise_key key = {0};
    TRY(check_distance(metric, p, x, y, &args, &key.Vec));
    key.ColMajor = x->layout == ANN_COLUMN_MAJOR;
    /* Every metric is symmetric, so a column-major result is the row-major one of (y, x). */
    if (key.ColMajor)
        TRY(check_distance(metric, p, y, x, &args, &key.Vec));
    out_stride = out_stride ? out_stride : args.n;
    NEED(out_stride >= args.n, "out has a stride of %lld, less than its %lld contiguous elements",
         (long long)out_stride, (long long)args.n);
    TRY(check_array("out", out, dtype_result_bytes(x->dtype), args.m, args.n ? out_stride : 0));
    bool empty = args.m == 0 || args.n == 0;
    bool small = empty || (fits_int32(args.m, out_stride) &&
                           fits_int32(key.ColMajor ? args.dim : args.m, args.x_stride) &&
                           fits_int32(key.ColMajor ? args.dim : args.n, args.y_stride));

    key.metric = METRIC_LABEL(pairwise, metric);
    key.dtype = DTYPE_LABEL(pairwise, x->dtype);
    key.IdxT = small ? pairwise_IdxT_int32_t : pairwise_IdxT_int64_t;
    instgen_entry entry;
    FIND(pairwise, &key, &entry);
    if (empty)
        return ANN_OK;
    pairwise_key actual;
    pairwise_resolve(&key, &actual);
    int64_t tiles = divide_up(args.m, actual.Side) * divide_up(args.n, actual.Side);
    void *parameters[] = {&args, &out, &out_stride};
    return device_launch(entry.kernel, tiles, ANN_THREADS, 0, parameters, stream);
}
