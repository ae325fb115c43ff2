// Recall and speed of IVF-PQ search at each level, beside a build whose PqBits is a run-time value.
#include "trained_index.hpp"
#include "variant.hpp"

int main(int argc, char **argv) {
    REQUIRE(argc == 2, "usage: %s libann_runtime_bits.so", argv[0]);
    skip_without_gpu();
    const auto other = load_variant<decltype(ann_ivfpq_search)>(argv[1], "ann_ivfpq_search");
    const int count = 1000000, dim = 128, clusters = 2000, lists = 1024, n_queries = 10000, k = 10;
    const std::vector<float> points = clustered_points(count, dim, clusters, 1);
    const device_array<float> queries(clustered_points(n_queries, dim, clusters, 2));
    const std::vector<uint32_t> truth = exact_neighbors(
        ANN_L2, {queries.data(), ANN_F32, ANN_ROW_MAJOR, n_queries, dim, 0},
        {device_array<float>(points).data(), ANN_F32, ANN_ROW_MAJOR, count, dim, 0}, k);
    const device_array<uint32_t> indices(n_queries * k), distances(n_queries * k);
    const ann_neighbors out = {k, ANN_INDEX_U32, indices.data(), distances.data()};

    std::puts("bits  level    recall      ms  queries/s  run-time bits ms  ratio");
    for (int bits : {8, 6, 5, 4}) {
        const trained_index index(points, lists, dim / 2, 2, bits);
        const ann_ivfpq_index view = index.view(ANN_INDEX_U32);
        for (ann_level level : {ANN_LEVEL_EXACT, ANN_LEVEL_FAST, ANN_LEVEL_FASTEST}) {
            static const char *const names[] = {"exact", "fast", "fastest"};
            const ann_ivfpq_options options = {ANN_L2, level, 32};
            size_t bytes = 0;
            REQUIRE_ANN(ann_ivfpq_workspace(&view, &options, n_queries, &out, &bytes));
            const device_array<uint8_t> workspace(bytes);
            const auto run = [&](auto *search) {
                REQUIRE_ANN(search(&view, &options, queries.data(), n_queries, &out,
                                   {workspace.data(), bytes}, 0));
            };
            const auto [fixed, run_time] = time_both(ann_ivfpq_search, other, run);
            const std::vector<uint32_t> from_other = indices.read();
            run(ann_ivfpq_search);
            REQUIRE(indices.read() == from_other, "the two builds disagree");
            std::printf("%4d  %-7s  %6.3f  %6.2f  %9.0f  %16.2f  %5.2f\n", bits, names[level],
                        recall(from_other, truth, k), fixed, n_queries / fixed * 1000, run_time,
                        run_time / fixed);
        }
    }
    return 0;
}
