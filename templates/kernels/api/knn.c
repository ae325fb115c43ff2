#include "knn.h"
#include "knn_merge.h"
#include "knn_scan.h"

static ann_status check_base(int64_t base) {
    NEED(base >= 0 && base <= UINT32_MAX - ANN_KNN_SIDE,
         "the base set must have 0 to 2^32 - 129 vectors, not %lld", (long long)base);
    return ANN_OK;
}

/* Splits the base set so that the blocks fill the GPU in nearly whole waves. */
static ann_status choose_splits(int64_t queries, int64_t base, int64_t k, uint32_t *splits) {
    *splits = 1;
    if (queries == 0 || k == 0)
        return ANN_OK;
    int processors = 0;
    TRY(device_attribute(cudaDevAttrMultiProcessorCount, &processors));
    int64_t resident = 2 * (int64_t)processors, tiles = divide_up(queries, ANN_KNN_SIDE);
    /* A split of fewer than 4k vectors would keep most of what it sees. */
    int64_t most = smaller(divide_up(4 * resident, tiles), base / (4 * k + ANN_KNN_SIDE));
    double least_time = (double)divide_up(tiles, resident);
    for (int64_t count = 2; count <= most; count++) {
        double time = (double)divide_up(tiles * count, resident) / (double)count;
        /* A second wave must gain a tenth, as each split repeats the selection. */
        if (time < least_time * (tiles * count <= resident ? 1.0 : 0.9)) {
            least_time = time;
            *splits = (uint32_t)count;
        }
    }
    return ANN_OK;
}

static size_t list_bytes(int64_t queries, uint32_t splits, int64_t k) {
    return (size_t)queries * splits * (size_t)k * sizeof(uint64_t);
}

ann_status ann_knn_workspace(const ann_vectors *queries, const ann_vectors *base, int64_t k,
                             size_t *bytes) {
    NEED(queries && base && bytes, "queries, base or bytes is null");
    TRY(check_counts(queries->count, k));
    TRY(check_base(base->count));
    uint32_t splits = 0;
    TRY(choose_splits(queries->count, base->count, k, &splits));
    *bytes = list_bytes(queries->count, splits, k);
    return ANN_OK;
}

ann_status knn_check(ann_metric metric, double p, const ann_vectors *queries,
                     const ann_vectors *base, const ann_neighbors *out, ann_distance_args *args,
                     int64_t *width) {
    TRY(check_distance(metric, p, queries, base, args, width));
    NEED(queries->layout == ANN_ROW_MAJOR, "a search takes row-major sets");
    TRY(check_base(args->n));
    return check_neighbors(out, args->m);
}

ann_status knn_run(knn_request scan, const ann_neighbors *out, ann_workspace workspace,
                   cudaStream_t stream) {
    knn_merge_key merge_key = {.IdxT = INDEX_LABEL(knn_merge, out->index_type),
                               .dtype = DTYPE_LABEL(knn_merge, scan.dtype)};
    instgen_entry merge;
    FIND(knn_merge, &merge_key, &merge);

    ann_distance_args args = scan.args;
    ann_knn_args knn = {.lists = workspace.data,
                        .queries = args.m,
                        .k = (uint32_t)out->k,
                        .root = args.root,
                        .negated = scan.negated};
    TRY(choose_splits(args.m, args.n, out->k, &knn.splits));
    TRY(check_workspace(workspace, list_bytes(args.m, knn.splits, out->k)));
    if (args.m == 0 || out->k == 0)
        return ANN_OK;

    void *indices = out->indices, *distances = out->distances;
    void *scan_parameters[] = {&args, &knn, (void *)&scan.filter_data};
    void *merge_parameters[] = {&knn, (void *)&indices, (void *)&distances};
    TRY(device_launch(scan.kernel, divide_up(args.m, ANN_KNN_SIDE) * knn.splits, ANN_THREADS, 0,
                      scan_parameters, stream));
    return device_launch(merge.kernel, divide_up(args.m, ANN_WARPS), ANN_THREADS, 0,
                         merge_parameters, stream);
}

ann_status ann_knn(ann_metric metric, double p, const ann_vectors *queries, const ann_vectors *base,
                   const ann_neighbors *out, ann_workspace workspace, cudaStream_t stream) {
    knn_request scan = {.negated = metric == ANN_INNER_PRODUCT};
    knn_scan_key key = {0};
    TRY(knn_check(metric, p, queries, base, out, &scan.args, &key.Vec));
    key.metric = METRIC_LABEL(knn_scan, metric);
    key.dtype = DTYPE_LABEL(knn_scan, queries->dtype);
    instgen_entry entry;
    FIND(knn_scan, &key, &entry);
    scan.kernel = entry.kernel;
    scan.dtype = queries->dtype;
    return knn_run(scan, out, workspace, stream);
}
