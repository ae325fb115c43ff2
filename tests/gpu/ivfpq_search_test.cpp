// ann_ivfpq_search against a float64 search of the same index, and its recall against ann_knn.
// --small leaves out the large searches, for compute-sanitizer.
#include <cmath>
#include <numeric>

#include "trained_index.hpp"

namespace {

// Of a score, as a fraction of the sum of its terms' magnitudes, by level.
constexpr double tolerances[] = {1e-5, 5e-4, 0.126};

struct search {
    ann_ivfpq_options options;
    int64_t k;
    ann_index_type type;
    bool ids; // otherwise slot numbers
};

// Which lists a query should probe.
std::vector<bool> probed_lists(const trained_index &index, const float *query, int dim,
                               const ann_ivfpq_options &options) {
    std::vector<double> scores(index.centers.size() / dim);
    for (size_t i = 0; i < index.centers.size(); i++) {
        const double q = query[i % dim], c = index.centers[i];
        scores[i / dim] += options.metric == ANN_INNER_PRODUCT ? -q * c : (q - c) * (q - c);
    }
    std::vector<bool> probed;
    for (double score : scores)
        probed.push_back(std::count_if(scores.begin(), scores.end(), [&](double other) {
                             return other < score;
                         }) < options.probes);
    return probed;
}

// The score of a point as the index spells it: a squared distance or a negated inner product.
reference_distance score_of(const trained_index &index, const float *query, int dim, int64_t point,
                            const ann_ivfpq_options &options) {
    double sum = 0, magnitude = 0;
    for (int d = 0; d < dim; d++) {
        const double q = query[d], c = index.centers[size_t(index.list_of[point]) * dim + d];
        const double w = index.codeword(point, d), square = (q - c - w) * (q - c - w);
        const bool product = options.metric == ANN_INNER_PRODUCT;
        sum += product ? -q * (c + w) : square;
        magnitude += product ? std::fabs(q * c) + std::fabs(q * w) : square;
    }
    return {sum, magnitude * tolerances[options.level]};
}

void check_query(const trained_index &index, const float *query, int dim, const search &s,
                 const std::vector<uint8_t> &indices, const std::vector<float> &distances) {
    const std::vector<bool> probed = probed_lists(index, query, dim, s.options);
    std::vector<bool> seen(index.list_of.size());
    double last = -INFINITY;
    for (int64_t i = 0; i < s.k; i++) {
        const double got = distances[i];
        const double score = s.options.metric == ANN_INNER_PRODUCT ? -got
                             : s.options.metric == ANN_L2          ? got * got
                                                                   : got;
        REQUIRE(score >= last, "result %ld is out of order", i);
        last = score;
        int64_t point = index_at(s.type, indices, i);
        REQUIRE((point == -1) == (score == INFINITY), "result %ld is half padding", i);
        if (point == -1)
            continue;
        point = s.ids ? point : index.point_in.at(point);
        REQUIRE(!seen.at(point) && probed[index.list_of[point]], "bad point %ld", point);
        seen[point] = true;
        const reference_distance want = score_of(index, query, dim, point, s.options);
        REQUIRE(std::fabs(score - want.value) <= want.tolerance, "level %d, k %ld: %.9g, not %.9g",
                int(s.options.level), s.k, score, want.value);
    }
    for (size_t point = 0; point < seen.size(); point++) {
        if (seen[point] || !probed[index.list_of[point]])
            continue;
        const reference_distance other = score_of(index, query, dim, point, s.options);
        REQUIRE(other.value + other.tolerance >= last, "point %zu was missed", point);
    }
}

// Searches, checks up to a dozen of the queries, and returns the raw indices, if the row is built.
std::vector<uint8_t> check_search(case_counter &cases, const trained_index &index,
                                  const std::vector<float> &queries, const search &s) {
    ann_ivfpq_index view = index.view(s.type);
    view.ids = s.ids ? view.ids : nullptr;
    const int64_t dim = view.pq_dim * view.pq_len, count = queries.size() / dim;
    const size_t line = s.k * (s.type == ANN_INDEX_I64 ? 8 : 4);
    size_t bytes = 0;
    const device_array<float> on_device(queries), distances(count * s.k);
    const device_array<uint8_t> indices(count * line);
    const ann_neighbors out = {s.k, s.type, indices.data(), distances.data()};
    const ann_status sized = ann_ivfpq_workspace(&view, &s.options, count, &out, &bytes);
    if (sized != ANN_OK && !cases.ran(sized))
        return {};
    const device_array<uint8_t> workspace(bytes);
    const auto run = [&](size_t size) {
        return ann_ivfpq_search(&view, &s.options, on_device.data(), count, &out,
                                {workspace.data(), size}, 0);
    };
    if (bytes > 0) {
        const ann_status status = run(bytes - 1);
        REQUIRE(status == ANN_SMALL_WORKSPACE || status == ANN_NOT_BUILT, "status %d", status);
        REQUIRE(workspace.read(0, 1)[0] == 0xfe && indices.read(0, 1)[0] == 0xfe, "a kernel ran");
    }
    if (!cases.ran(run(bytes)))
        return {};
    for (int64_t query = count - 1; query >= 0 && s.k > 0; query -= count / 12 + 1)
        check_query(index, &queries[query * dim], int(dim), s, indices.read(query * line, line),
                    distances.read(query * s.k, s.k));
    return indices.read();
}

// Every level, metric and index type, with k on both sides of the largest capacity and past the
// number of candidates.
void check_levels(case_counter &cases, const trained_index &index,
                  const std::vector<float> &queries, std::initializer_list<int64_t> ks) {
    int number = 0;
    for (ann_level level : {ANN_LEVEL_EXACT, ANN_LEVEL_FAST, ANN_LEVEL_FASTEST}) {
        for (ann_metric metric : {ANN_L2, ANN_L2_SQUARED, ANN_INNER_PRODUCT}) {
            for (int64_t k : ks) {
                if (cases.takes())
                    check_search(
                        cases, index, queries,
                        {{metric, level, 3}, k, ann_index_type(number % 2), number % 7 < 4});
                number++;
            }
        }
    }
}

void check_recall(case_counter &cases, const trained_index &index, const std::vector<float> &points,
                  int dim) {
    const int64_t count = 100, k = 10;
    const std::vector<float> queries = clustered_points(count, dim, 30, 3);
    const std::vector<uint32_t> truth = exact_neighbors(
        ANN_L2, vector_set(queries, ANN_F32, ANN_ROW_MAJOR, count, dim).view,
        vector_set(points, ANN_F32, ANN_ROW_MAJOR, points.size() / dim, dim).view, k);
    for (ann_level level : {ANN_LEVEL_EXACT, ANN_LEVEL_FAST, ANN_LEVEL_FASTEST}) {
        const std::vector<uint8_t> raw =
            check_search(cases, index, queries, {{ANN_L2, level, 4}, k, ANN_INDEX_U32, true});
        if (raw.empty())
            continue;
        std::vector<uint32_t> found(truth.size());
        std::memcpy(found.data(), raw.data(), raw.size());
        REQUIRE(recall(found, truth, k) > 0.8, "level %d: %g", int(level), recall(found, truth, k));
    }
}

} // namespace

int main(int argc, char **argv) {
    skip_without_gpu();
    case_counter cases(argc, argv);
    const int dim = 34;
    const std::vector<float> points = clustered_points(3001, dim, 30, 1);
    const trained_index index(points, 20, dim / 2, 2, 8);
    check_levels(cases, index, clustered_points(5, dim, 30, 2), {0, 1, 100, 129, 4000});
    check_levels(cases, index, {}, {10});

    // Squares that half cannot hold, above and below.
    for (float scale : {1e4f, 1e-5f})
        check_levels(cases, trained_index(clustered_points(500, 8, 30, 1, scale), 6, 4, 2, 5),
                     clustered_points(3, 8, 30, 2, scale), {10});
    if (!has_flag(argc, argv, "--small")) {
        check_recall(cases, index, points, dim);
        // More probes than lists, and enough queries for several batches.
        for (int64_t k : {128, 300})
            check_search(cases, index, clustered_points(9001, dim, 30, 4),
                         {{ANN_L2, ANN_LEVEL_FAST, 99}, k, ANN_INDEX_I64, true});
        // A table that fits in shared memory at some levels only.
        check_levels(cases, trained_index(clustered_points(400, 240, 30, 1), 5, 240, 1, 8),
                     clustered_points(3, 240, 30, 2), {10});
        // A residual that does not fit either.
        check_search(cases, trained_index(clustered_points(70, 60000, 30, 1), 2, 60, 1000, 4),
                     clustered_points(2, 60000, 30, 2),
                     {{ANN_L2, ANN_LEVEL_FAST, 2}, 5, ANN_INDEX_U32, true});
    }
    cases.report("ivfpq search");
    return 0;
}
