#include "matvec.h"

#include "common.h"
#include "matvec_host.h"

static bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes) {
    return (uintptr_t)a < (uintptr_t)b + b_bytes && (uintptr_t)b < (uintptr_t)a + a_bytes;
}

static ann_status check_batch(const ann_matvec_batch *batch, ann_matvec_args *args) {
    NEED(batch, "the batch is null");
    NEED(batch->dtype == ANN_F32 || batch->dtype == ANN_F64, "the dtype is not ANN_F32 or ANN_F64");
    NEED(batch->size >= 0 && batch->size <= 1 << 20, "the size must be from 0 to 2^20, not %lld",
         (long long)batch->size);
    size_t element = dtype_bytes(batch->dtype);
    TRY(check_array("a", batch->a, element, batch->points, batch->size * batch->size));
    TRY(check_array("x", batch->x, element, batch->points, batch->size));
    TRY(check_array("y", batch->y, element, batch->points, batch->size));
    size_t bytes = (size_t)(batch->points * batch->size) * element;
    NEED(!overlap(batch->y, bytes, batch->x, bytes) &&
             !overlap(batch->y, bytes, batch->a, bytes * (size_t)batch->size),
         "y overlaps an input");
    *args = (ann_matvec_args){batch->a, batch->x, batch->y, batch->points, (int32_t)batch->size};
    return ANN_OK;
}

ann_status ann_matvec(const ann_matvec_batch *batch, cudaStream_t stream) {
    ann_matvec_args args;
    TRY(check_batch(batch, &args));
    if (args.points == 0 || args.size == 0)
        return ANN_OK;
    matvec_key key = {.T = LABEL(batch->dtype, matvec_T_f32, matvec_T_f64),
                      .Size = args.size,
                      .Planar = batch->planar != 0};
    instgen_entry entry;
    FIND(matvec, &key, &entry);
    int64_t threads = key.Planar ? args.points : args.points * args.size;
    void *parameters[] = {&args};
    return device_launch(entry.kernel, divide_up(threads, ANN_THREADS), ANN_THREADS, 0, parameters,
                         stream);
}

ann_status ann_matvec_host(const ann_matvec_batch *batch) {
    ann_matvec_args args;
    TRY(check_batch(batch, &args));
    if (args.points == 0 || args.size == 0)
        return ANN_OK;
    matvec_host_key key = {.T = LABEL(batch->dtype, matvec_host_T_f32, matvec_host_T_f64),
                           .Size = args.size,
                           .Planar = batch->planar != 0};
    instgen_entry entry;
    FIND(matvec_host, &key, &entry);
    ((void (*)(const ann_matvec_args *))entry.function)(&args);
    return ANN_OK;
}
