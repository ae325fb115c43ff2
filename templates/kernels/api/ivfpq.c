/* IVF-PQ search: an exact search of the centres picks the probes; batches then scan and merge. */
#include "../ivfpq_args.h"
#include "common.h"
#include "ivfpq_merge.h"
#include "ivfpq_scale.h"
#include "ivfpq_scan.h"

/* A batch takes as many queries as keep its intermediate results under this. */
#define BATCH_BYTES ((int64_t)64 << 20)

/* How a search will run, and where its arrays lie in the workspace. */
typedef struct search_plan {
    instgen_entry scan;                    /* the kernel that scans */
    ivfpq_scan_key row;                    /* its row */
    int64_t probes, width, batch;          /* lists a query, outputs a list, queries a launch */
    int64_t table_bytes;                   /* in one look-up table */
    int processors, shared_limit;          /* the device's */
    int threads;                           /* in a block of the scan */
    int64_t most_blocks;                   /* in its grid */
    size_t shared_bytes;                   /* for each of them */
    size_t probed, coarse, scales, bounds; /* offsets of what lasts through the search */
    size_t scratch;                        /* where the search of the centres works, and later: */
    size_t lists, scores, slots, tables;   /* offsets of a batch's arrays */
    size_t bytes;                          /* the whole */
} search_plan;

static ann_vectors dense(const float *data, int64_t count, const ann_ivfpq_index *index) {
    return (ann_vectors){
        data, ANN_F32, ANN_ROW_MAJOR, count, (int64_t)index->pq_dim * index->pq_len, 0};
}

/* Returns the offset of a new array. */
static size_t reserve(search_plan *plan, int64_t bytes) {
    size_t offset = plan->bytes;
    plan->bytes += (size_t)divide_up(bytes, 256) * 256;
    return offset;
}

static ann_status check_sizes(const ann_ivfpq_index *index, const ann_ivfpq_options *options) {
    NEED(index && options, "the index or the options are null");
    NEED(options->metric == ANN_L2 || options->metric == ANN_L2_SQUARED ||
             options->metric == ANN_INNER_PRODUCT,
         "IVF-PQ takes L2, squared L2 or the inner product");
    NEED((unsigned)options->level <= ANN_LEVEL_FASTEST, "the level %d is unknown",
         (int)options->level);
    NEED(options->probes > 0 && index->lists > 0, "probes and lists must be positive");
    NEED(smaller(options->probes, index->lists) <= MOST_K, "a query probes at most 2^24 lists");
    NEED(index->pq_bits >= 4 && index->pq_bits <= 8, "pq_bits must be from 4 to 8, not %d",
         index->pq_bits);
    NEED(index->pq_dim > 0 && index->pq_len > 0 && index->pq_dim <= (1 << 20) / index->pq_len,
         "pq_dim and pq_len must be positive, with a product of at most 2^20");
    NEED(index->slots >= 0 && index->slots % ANN_GROUP_SLOTS == 0,
         "slots must be a multiple of 32");
    NEED(index->longest_list >= 0 && index->longest_list <= smaller(index->slots, INT32_MAX),
         "longest_list must be from 0 to slots, and under 2^31");
    return ANN_OK;
}

/* Chooses the scan's row and its launch, with as much in shared memory as the device allows. */
static ann_status plan_scan(search_plan *plan, const ann_ivfpq_index *index, ann_level level,
                            const ann_neighbors *out) {
    static const int64_t entry_bytes[] = {4, 2, 1}; /* by level */
    int64_t dim = (int64_t)index->pq_dim * index->pq_len;
    int64_t residual_bytes = dim * (int64_t)sizeof(float);
    plan->table_bytes = ((int64_t)index->pq_dim << index->pq_bits) * entry_bytes[level];
    ivfpq_scan_key key = {.IdxT = INDEX_LABEL(ivfpq_scan, out->index_type),
                          .level = LEVEL_LABEL(ivfpq_scan, level),
                          .PqBits = index->pq_bits,
                          .Capacity = out->k,
                          .Precomp = residual_bytes <= plan->shared_limit,
                          .SmemLut = residual_bytes + plan->table_bytes <= plan->shared_limit};
    FIND(ivfpq_scan, &key, &plan->scan);
    /* The table knows which capacity serves k, if any does. */
    ivfpq_scan_resolve(&key, &plan->row);

    /* Fewer blocks fit beside a larger table, so each needs more threads to fill the SM. */
    int64_t share = key.SmemLut ? plan->shared_limit / plan->table_bytes : 2;
    plan->threads = share >= 4 ? 256 : share >= 2 ? 512 : 1024;
    plan->shared_bytes =
        ann_scan_shared_bytes(key.SmemLut ? plan->table_bytes : 0, key.Precomp ? dim : 0,
                              plan->row.Capacity, plan->threads);
    plan->most_blocks = key.SmemLut ? INT32_MAX : 2 * plan->processors;
    return ANN_OK;
}

static ann_status plan_search(search_plan *plan, const ann_ivfpq_index *index,
                              const ann_ivfpq_options *options, int64_t n_queries,
                              const ann_neighbors *out) {
    static const int64_t score_bytes[] = {4, 4, 2}; /* by level */
    int64_t k = out->k;
    *plan = (search_plan){.probes = smaller(options->probes, index->lists)};
    if (n_queries == 0 || k == 0)
        return ANN_OK;
    ann_vectors queries = dense(NULL, n_queries, index), centers = dense(NULL, index->lists, index);
    size_t coarse_bytes = 0;
    TRY(ann_knn_workspace(&queries, &centers, plan->probes, &coarse_bytes));
    TRY(device_attribute(cudaDevAttrMultiProcessorCount, &plan->processors));
    TRY(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, &plan->shared_limit));
    TRY(plan_scan(plan, index, options->level, out));
    bool fused = plan->row.Capacity > 0;
    plan->width = fused ? k : index->longest_list;
    NEED(plan->probes * plan->width <= INT32_MAX, "a query has 2^31 candidates or more");

    int64_t scores = plan->probes * plan->width * score_bytes[options->level];
    int64_t slots = fused ? plan->probes * k * (int64_t)index_bytes(out->index_type) : 0;
    plan->batch = smaller(n_queries, divide_up(BATCH_BYTES, scores + slots + 8 * k + plan->probes));
    plan->probed = reserve(plan, n_queries * plan->probes * 4);
    plan->coarse = reserve(plan, n_queries * plan->probes * 4);
    plan->scales = reserve(plan, n_queries * 4);
    plan->bounds = reserve(plan, n_queries * 4);
    plan->scratch = plan->bytes;
    plan->lists = reserve(plan, plan->batch * k * 8);
    plan->scores = reserve(plan, plan->batch * scores);
    plan->slots = reserve(plan, plan->batch * slots);
    int64_t blocks = smaller(plan->most_blocks, plan->batch * plan->probes);
    plan->tables = reserve(plan, plan->row.SmemLut ? 0 : blocks * plan->table_bytes);
    if (plan->bytes < plan->scratch + coarse_bytes)
        plan->bytes = plan->scratch + coarse_bytes;
    return ANN_OK;
}

ann_status ann_ivfpq_workspace(const ann_ivfpq_index *index, const ann_ivfpq_options *options,
                               int64_t n_queries, const ann_neighbors *out, size_t *bytes) {
    NEED(bytes, "bytes is null");
    search_plan plan;
    TRY(check_request(out, n_queries));
    TRY(check_sizes(index, options));
    TRY(plan_search(&plan, index, options, n_queries, out));
    *bytes = plan.bytes;
    return ANN_OK;
}

static ann_status check_pointers(const ann_ivfpq_index *index, const float *queries,
                                 int64_t n_queries, const ann_neighbors *out) {
    int64_t dim = (int64_t)index->pq_dim * index->pq_len;
    TRY(check_array("queries", queries, 4, n_queries, dim));
    TRY(check_array("centers", index->centers, 4, index->lists, dim));
    TRY(check_array("codebooks", index->codebooks, 16, 1, dim));
    TRY(check_array("codes", index->codes, 16, index->slots, index->pq_dim));
    TRY(check_array("list_offsets", index->list_offsets, 8, index->lists, 1));
    TRY(check_array("list_sizes", index->list_sizes, 4, index->lists, 1));
    TRY(check_array("ids", index->ids, index_bytes(out->index_type), index->ids ? index->slots : 0,
                    1));
    NEED(out->index_type == ANN_INDEX_I64 || index->slots <= UINT32_MAX,
         "an index of 2^32 slots needs ANN_INDEX_I64");
    return ANN_OK;
}

/* Scans and merges the queries of `all`, a batch at a time. */
static ann_status run_batches(const search_plan *plan, const void *merge, ann_scan_args all,
                              ann_merge_args results, size_t id_bytes, cudaStream_t stream) {
    for (int64_t first = 0; first < all.n_queries; first += plan->batch) {
        ann_scan_args args = all;
        args.n_queries = (uint32_t)smaller(plan->batch, all.n_queries - first);
        args.queries += first * all.pq_dim * all.pq_len;
        args.probes += first * all.n_probes;
        args.scales = all.scales ? all.scales + first : NULL;
        args.bounds += first;
        ann_merge_args part = results;
        part.neighbors = (char *)results.neighbors + (size_t)first * results.k * id_bytes;
        part.distances += first * results.k;

        void *scan_parameters[] = {&args, &part.scores, &part.slots};
        void *merge_parameters[] = {&args, &part};
        TRY(device_launch(plan->scan.kernel,
                          smaller(plan->most_blocks, args.n_queries * plan->probes), plan->threads,
                          plan->shared_bytes, scan_parameters, stream));
        TRY(device_launch(merge, divide_up(args.n_queries, ANN_WARPS), ANN_THREADS, 0,
                          merge_parameters, stream));
    }
    return ANN_OK;
}

ann_status ann_ivfpq_search(const ann_ivfpq_index *index, const ann_ivfpq_options *options,
                            const float *queries, int64_t n_queries, const ann_neighbors *out,
                            ann_workspace workspace, cudaStream_t stream) {
    search_plan plan;
    TRY(check_neighbors(out, n_queries));
    TRY(check_sizes(index, options));
    TRY(check_pointers(index, queries, n_queries, out));
    TRY(plan_search(&plan, index, options, n_queries, out));
    if (n_queries == 0 || out->k == 0)
        return ANN_OK;

    bool inner_product = options->metric == ANN_INNER_PRODUCT;
    ivfpq_scale_key scale_key = {.InnerProduct = inner_product};
    ivfpq_merge_key merge_key = {.IdxT = INDEX_LABEL(ivfpq_merge, out->index_type),
                                 .level = LEVEL_LABEL(ivfpq_merge, options->level)};
    instgen_entry scale, merge;
    FIND(ivfpq_scale, &scale_key, &scale);
    FIND(ivfpq_merge, &merge_key, &merge);
    TRY(check_workspace(workspace, plan.bytes));
    /* Always the device's limit, so that no other thread's call can lower it under this one. */
    TRY(error_from_cuda(cudaFuncSetAttribute(
        plan.scan.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, plan.shared_limit)));

    char *base = workspace.data;
    ann_vectors from = dense(queries, n_queries, index);
    ann_vectors centers = dense(index->centers, index->lists, index);
    ann_neighbors probed = {plan.probes, ANN_INDEX_U32, base + plan.probed, base + plan.coarse};
    TRY(ann_knn(inner_product ? ANN_INNER_PRODUCT : ANN_L2_SQUARED, 0, &from, &centers, &probed,
                (ann_workspace){base + plan.scratch, plan.bytes - plan.scratch}, stream));

    ann_scan_args args = {.queries = queries,
                          .centers = index->centers,
                          .codebooks = index->codebooks,
                          .codes = index->codes,
                          .list_offsets = index->list_offsets,
                          .list_sizes = index->list_sizes,
                          .probes = probed.indices,
                          .bounds = (uint32_t *)(base + plan.bounds),
                          .tables = base + plan.tables,
                          .n_queries = (uint32_t)n_queries,
                          .n_probes = (uint32_t)plan.probes,
                          .pq_dim = (uint32_t)index->pq_dim,
                          .pq_len = (uint32_t)index->pq_len,
                          .pq_bits = (uint32_t)index->pq_bits,
                          .width = (uint32_t)plan.width,
                          .inner_product = inner_product};
    TRY(error_from_cuda(cudaMemsetAsync(args.bounds, 0xff, (size_t)n_queries * 4, stream)));
    if (options->level != ANN_LEVEL_EXACT) {
        args.scales = (const float *)(base + plan.scales);
        void *parameters[] = {&args, &probed.distances, &args.scales};
        int64_t blocks = smaller(divide_up(n_queries, ANN_SCALE_THREADS / 32), plan.processors);
        TRY(device_launch(scale.kernel, blocks, ANN_SCALE_THREADS, 0, parameters, stream));
    }
    ann_merge_args results = {.lists = (uint64_t *)(base + plan.lists),
                              .scores = base + plan.scores,
                              .slots = plan.row.Capacity ? base + plan.slots : NULL,
                              .ids = index->ids,
                              .neighbors = out->indices,
                              .distances = out->distances,
                              .k = (uint32_t)out->k,
                              .root = options->metric == ANN_L2};
    return run_batches(&plan, merge.kernel, args, results, index_bytes(out->index_type), stream);
}
