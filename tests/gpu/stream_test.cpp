// Records calls in a CUDA graph, which fails if one allocates, waits or leaves its stream. The
// graph must repeat the results of direct calls, with one workspace for both searches.
#include "trained_index.hpp"

namespace {

// What `work` enqueues on the stream.
template <typename Work> cudaGraph_t record(cudaStream_t stream, Work work) {
    cudaGraph_t graph = nullptr;
    REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
    return graph;
}

} // namespace

int main(int argc, char **argv) {
    skip_without_gpu();
    case_counter cases(argc, argv);
    const int64_t n = 900, m = 12, dim = 12, k = 5;
    const std::vector<float> points = clustered_points(n, dim, 10, 1);
    const vector_set base(points, ANN_F32, ANN_ROW_MAJOR, n, dim);
    const vector_set queries(clustered_points(m, dim, 10, 2), ANN_F32, ANN_ROW_MAJOR, m, dim);
    const trained_index trained(points, 8, dim / 2, 2, 8);
    const ann_ivfpq_index index = trained.view(ANN_INDEX_U32);
    const ann_ivfpq_options options = {ANN_L2, ANN_LEVEL_FAST, 3};

    const device_array<uint32_t> results(4 * m * k + m * dim + m * n);
    uint32_t *const out = results.data();
    const ann_neighbors exact = {k, ANN_INDEX_U32, out, out + m * k};
    const ann_neighbors rough = {k, ANN_INDEX_U32, out + 2 * m * k, out + 3 * m * k};
    const ann_matvec_batch batch = {
        base.view.data, queries.view.data, out + 4 * m * k, ANN_F32, 0, dim, m};
    const device_array<uint8_t> scratch(1 << 20);
    cudaStream_t stream = nullptr;
    REQUIRE_CUDA(cudaStreamCreate(&stream));
    const auto search = [&](size_t bytes) {
        return ann_ivfpq_search(&index, &options, static_cast<const float *>(queries.view.data), m,
                                &rough, {scratch.data(), bytes}, stream);
    };
    const auto call_all = [&] {
        cases.ran(ann_knn(ANN_L2, 0, &queries.view, &base.view, &exact,
                          {scratch.data(), scratch.bytes()}, stream));
        cases.ran(search(scratch.bytes()));
        cases.ran(ann_matvec(&batch, stream));
        cases.ran(ann_pairwise(ANN_L1, 0, &queries.view, &base.view, out + 4 * m * k + m * dim, 0,
                               stream));
    };
    call_all();
    const std::vector<uint32_t> direct = results.read();

    results.fill(0xfe);
    const std::vector<uint32_t> blank = results.read();
    cudaGraphExec_t replay = nullptr;
    REQUIRE_CUDA(cudaGraphInstantiate(&replay, record(stream, call_all), 0));
    REQUIRE(results.read() == blank, "a kernel ran outside the stream");
    REQUIRE_CUDA(cudaGraphLaunch(replay, stream));
    REQUIRE(results.read() == direct && direct != blank, "the graph gives other results");

    size_t nodes = 1;
    const auto refuse = [&] { REQUIRE(search(16) != ANN_OK, "16 bytes of workspace were enough"); };
    REQUIRE_CUDA(cudaGraphGetNodes(record(stream, refuse), nullptr, &nodes));
    REQUIRE(nodes == 0, "a refused call enqueued %zu operations", nodes);
    std::puts("stream: the graph repeats the direct calls");
    return 0;
}
