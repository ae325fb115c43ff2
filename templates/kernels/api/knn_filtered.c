#include "knn_filtered.h"
#include "../ann_filtered.h"
#include "knn.h"

static ann_status from_definition(instgen_status status) {
    NEED(status == INSTGEN_OK, "%s", knn_filtered_last_error());
    return ANN_OK;
}

ann_status ann_define_metric(const char *source, const char *name, int32_t *metric) {
    return from_definition(knn_filtered_define_metric(source, name, metric));
}

ann_status ann_define_filter(const char *source, const char *name, int32_t *filter) {
    return from_definition(knn_filtered_define_filter(source, name, filter));
}

ann_status ann_knn_filtered(int32_t metric, double p, ann_filter filter, const ann_vectors *queries,
                            const ann_vectors *base, const ann_neighbors *out,
                            ann_workspace workspace, cudaStream_t stream) {
    knn_request scan = {.negated = metric == ANN_INNER_PRODUCT, .filter_data = filter.data};
    int64_t width;
    TRY(knn_check(metric < 0 ? ANN_L1 : (ann_metric)metric, p, queries, base, out, &scan.args,
                  &width));
    scan.args.p = p;
    knn_filtered_key key = {
        metric < 0 ? metric
                   : LABEL(metric, [ANN_L2] = knn_filtered_metric_l2,
                           [ANN_L2_SQUARED] = knn_filtered_metric_l2,
                           [ANN_INNER_PRODUCT] = knn_filtered_metric_inner_product,
                           [ANN_L1] = knn_filtered_metric_l1, [ANN_LINF] = knn_filtered_metric_linf,
                           [ANN_HAMMING] = knn_filtered_metric_hamming),
        filter.kind < 0 ? filter.kind
                        : LABEL(filter.kind, knn_filtered_filter_none, knn_filtered_filter_bitset)};
    if (queries->dtype != ANN_F32 || !key.metric) {
        error_set("a filtered search takes ANN_F32, and an L2, L1, Linf, inner product, Hamming or "
                  "user's metric");
        return ANN_UNSUPPORTED;
    }
    if (filter.kind == ANN_FILTER_BITSET)
        TRY(check_array("the bitset", filter.data, sizeof(uint32_t), 1, scan.args.n));
    instgen_entry entry;
    FIND(knn_filtered, &key, &entry);
    scan.kernel = entry.kernel;
    scan.dtype = ANN_F32;
    return knn_run(scan, out, workspace, stream);
}
