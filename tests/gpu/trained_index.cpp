#include "trained_index.hpp"

#include "ivfpq_args.h"

namespace {

struct clustering {
    std::vector<float> centres;    // [count][dim]
    std::vector<uint32_t> nearest; // for each point
};

// Lloyd's algorithm on the first 64 points per centre. `points` is `host` on the device.
clustering k_means(const float *host, const ann_vectors &points, int count) {
    const int64_t dim = points.dim, stride = points.stride;
    ann_vectors sample = points;
    sample.count = std::min<int64_t>(points.count, 64 * count);
    clustering result;
    for (int64_t i = 0; i < count * dim; i++)
        result.centres.push_back(host[i / dim % points.count * stride + i % dim]);
    for (int rounds_left = 5;; rounds_left--) {
        const device_array<float> centres(result.centres);
        result.nearest =
            exact_neighbors(ANN_L2_SQUARED, rounds_left ? sample : points,
                            {centres.data(), ANN_F32, ANN_ROW_MAJOR, count, dim, 0}, 1);
        if (rounds_left == 0)
            return result;
        std::vector<float> members(count);
        for (int64_t i = 0; i < sample.count; i++) {
            float *centre = &result.centres[result.nearest[i] * dim];
            const float weight = 1 / ++members[result.nearest[i]];
            for (int64_t d = 0; d < dim; d++)
                centre[d] += (host[i * stride + d] - centre[d]) * weight;
        }
    }
}

} // namespace

std::vector<float> clustered_points(int64_t count, int dim, int clusters, uint64_t seed,
                                    float scale) {
    const std::vector<float> centres = random_numbers(0).floats(size_t(clusters) * dim, -1, 1);
    random_numbers random(seed);
    std::vector<float> points(count * dim);
    for (int64_t i = 0; i < count; i++) {
        const float *centre = &centres[size_t(random.below(clusters)) * dim];
        for (int d = 0; d < dim; d++)
            points[i * dim + d] = scale * (centre[d] + 0.5f * random.bell());
    }
    return points;
}

std::vector<uint32_t> exact_neighbors(ann_metric metric, const ann_vectors &queries,
                                      const ann_vectors &base, int k) {
    size_t bytes = 0;
    REQUIRE_ANN(ann_knn_workspace(&queries, &base, k, &bytes));
    const device_array<uint8_t> workspace(bytes);
    const device_array<uint32_t> indices(queries.count * k), distances(queries.count * k);
    const ann_neighbors out = {k, ANN_INDEX_U32, indices.data(), distances.data()};
    REQUIRE_ANN(ann_knn(metric, 0, &queries, &base, &out, {workspace.data(), bytes}, 0));
    return indices.read();
}

double recall(const std::vector<uint32_t> &found, const std::vector<uint32_t> &truth, int k) {
    size_t hits = 0;
    for (size_t i = 0; i < truth.size(); i++)
        hits += std::count(&found[i / k * k], &found[i / k * k] + k, truth[i]) > 0;
    return double(hits) / double(truth.size());
}

template <typename T> const T *trained_index::upload(const std::vector<T> &host) {
    const auto array = std::make_shared<device_array<T>>(host);
    device_memory_.push_back(array);
    return array->data();
}

trained_index::trained_index(const std::vector<float> &points, int lists, int pq_dim, int pq_len,
                             int pq_bits) {
    const int64_t dim = pq_dim * pq_len, count = points.size() / dim, words = 1 << pq_bits;
    view_.lists = lists;
    view_.pq_dim = pq_dim;
    view_.pq_len = pq_len;
    view_.pq_bits = pq_bits;

    const clustering coarse = k_means(
        points.data(),
        {device_array<float>(points).data(), ANN_F32, ANN_ROW_MAJOR, count, dim, dim}, lists);
    centers = coarse.centres;
    list_of = coarse.nearest;
    std::vector<float> residuals = points;
    for (int64_t i = 0; i < count; i++) {
        for (int64_t d = 0; d < dim; d++)
            residuals[i * dim + d] -= centers[list_of[i] * dim + d];
    }

    const device_array<float> on_device(residuals);
    for (int64_t first = 0; first < dim; first += pq_len) {
        const clustering book =
            k_means(&residuals[first],
                    {on_device.data() + first, ANN_F32, ANN_ROW_MAJOR, count, pq_len, dim}, words);
        for (int64_t i = 0; i < pq_len * words; i++)
            codebooks_.push_back(book.centres[i % words * pq_len + i / words]);
        codes_.insert(codes_.end(), book.nearest.begin(), book.nearest.end());
    }
    lay_out();
}

void trained_index::lay_out() {
    const size_t count = list_of.size();
    std::vector<uint32_t> sizes(view_.lists);
    for (uint32_t list : list_of)
        sizes[list]++;
    std::vector<int64_t> offsets;
    for (uint32_t size : sizes) {
        offsets.push_back(view_.slots);
        view_.slots += (size + ANN_GROUP_SLOTS - 1) / ANN_GROUP_SLOTS * ANN_GROUP_SLOTS;
        view_.longest_list = std::max<int64_t>(view_.longest_list, size);
    }
    std::vector<uint8_t> packed(view_.slots * ann_scan_chunks(view_.pq_dim, view_.pq_bits) *
                                ANN_CHUNK_BYTES);
    std::vector<int64_t> next = offsets;
    point_in.assign(view_.slots, -1);
    for (size_t point = 0; point < count; point++) {
        const int64_t slot = next[list_of[point]]++;
        point_in[slot] = point;
        for (int j = 0; j < view_.pq_dim; j++)
            ann_scan_put_code(packed.data(), view_.pq_dim, view_.pq_bits, slot, j,
                              codes_[j * count + point]);
    }
    view_.centers = upload(centers);
    view_.codebooks = upload(codebooks_);
    view_.codes = upload(packed);
    view_.list_offsets = upload(offsets);
    view_.list_sizes = upload(sizes);
    ids_[ANN_INDEX_U32] = upload(std::vector<uint32_t>(point_in.begin(), point_in.end()));
    ids_[ANN_INDEX_I64] = upload(point_in);
}

ann_ivfpq_index trained_index::view(ann_index_type type) const {
    ann_ivfpq_index index = view_;
    index.ids = ids_[type];
    return index;
}

double trained_index::codeword(int64_t point, int d) const {
    const uint8_t code = codes_[d / view_.pq_len * list_of.size() + point];
    return codebooks_[(size_t(d) << view_.pq_bits) + code];
}
