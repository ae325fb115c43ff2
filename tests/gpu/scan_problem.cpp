#include "scan_problem.hpp"

#include <cuda_fp16.h>

#include <cmath>

#include "ivfpq_args.h"

namespace {

// What a compute level stores.
struct level_facts {
    size_t entry_bytes, score_bytes; // sizeof(LutT), sizeof(OutT)
    int entry_digits, score_digits;  // their significant bits
    double sum_error;                // what adding entries may lose, of their magnitudes
    double tolerance;                // half a unit in their last places, plus the sums' error
};

level_facts facts_of(const ivfpq_scan_key &key) {
    if (key.level == ivfpq_scan_level_exact)
        return {4, 4, 24, 24, 1e-6, 2e-6};
    if (key.level == ivfpq_scan_level_fast)
        return {2, 4, 11, 24, 1e-6, 5e-4};
    return {1, 2, 3, 11, 0.008, 0.126}; // up to 15 additions in half
}

// Rounds to `digits` significant bits. Both narrow types turn subnormal below 2^-14.
double round_to(double value, int digits) {
    int exponent = 0;
    std::frexp(value, &exponent);
    const double unit =
        std::ldexp(1.0, (digits < 24 ? std::max(exponent, -13) : exponent) - digits);
    return std::nearbyint(value / unit) * unit;
}

} // namespace

// A table entry or a score.
struct scan_problem::expected {
    double exact = 0;         // in float64 throughout
    double magnitude = 0;     // the sum of its terms' magnitudes
    double low = 0, high = 0; // the range of a kernel that rounds as its level says
};

scan_problem::scan_problem(const scan_shape &shape, uint64_t seed) : shape_(shape) {
    random_numbers random(seed);
    const size_t dim = size_t(shape.pq_dim) * shape.pq_len, lists = shape.list_sizes.size();
    queries_ = random.floats(shape.n_queries * dim, -1, 1);
    centers_ = random.floats(lists * dim, -1, 1);
    codebooks_ = random.floats(dim << shape.pq_bits, -1, 1);
    for (uint32_t query = 0; query < shape.n_queries; query++) {
        scales_.push_back(shape.scaled ? 8.0f / float(1 << query % 8) : 1.0f);
        for (size_t probe = 0; probe < lists; probe++)
            probes_.push_back(uint32_t((probe + 3 * query) % lists));
    }
    size_t slots = 0;
    for (uint32_t size : shape.list_sizes) {
        offsets_.push_back(shape.first_slot + int64_t(slots));
        slots += (size + ANN_GROUP_SLOTS - 1) / ANN_GROUP_SLOTS * ANN_GROUP_SLOTS;
    }
    codes_.resize(slots * shape.pq_dim);
    for (uint8_t &code : codes_)
        code = uint8_t(random.below(1u << shape.pq_bits));
}

double scan_problem::tolerance(const ivfpq_scan_key &key) {
    return facts_of(key).tolerance;
}

scan_result scan_problem::run(const ivfpq_scan_key &key, const void *kernel, bool bounded) const {
    ivfpq_scan_key actual;
    REQUIRE(ivfpq_scan_resolve(&key, &actual) == INSTGEN_OK, "the key has no row");
    REQUIRE(actual.PqBits == shape_.pq_bits, "the data has %u-bit codes", shape_.pq_bits);
    const level_facts level = facts_of(key);
    const std::vector<uint32_t> &lengths = shape_.list_sizes;
    const uint32_t width = actual.Capacity ? uint32_t(key.Capacity)
                                           : *std::max_element(lengths.begin(), lengths.end());

    const size_t slot_bytes = ann_scan_chunks(shape_.pq_dim, shape_.pq_bits) * ANN_CHUNK_BYTES;
    std::vector<uint8_t> packed(codes_.size() / shape_.pq_dim * slot_bytes);
    for (size_t i = 0; i < codes_.size(); i++)
        ann_scan_put_code(packed.data(), shape_.pq_dim, shape_.pq_bits, i / shape_.pq_dim,
                          uint32_t(i % shape_.pq_dim), codes_[i]);

    const size_t table_bytes = (size_t(shape_.pq_dim) << shape_.pq_bits) * level.entry_bytes;
    const size_t outputs = probes_.size() * width;
    const size_t index_bytes = key.IdxT == ivfpq_scan_IdxT_int64_t ? 8 : 4;
    const device_array<float> queries(queries_), centers(centers_), codebooks(codebooks_);
    const device_array<float> scales(scales_);
    const device_array<uint32_t> probes(probes_), sizes(lengths), bounds(shape_.n_queries);
    const device_array<int64_t> offsets(offsets_);
    const device_array<uint8_t> codes(packed), scores(outputs * level.score_bytes);
    const device_array<uint8_t> indices(actual.Capacity ? outputs * index_bytes : 0);
    const device_array<uint8_t> tables(key.SmemLut ? 0 : shape_.blocks * table_bytes);
    bounds.fill(0xff);

    ann_scan_args args = {};
    args.queries = queries.data();
    args.centers = centers.data();
    args.codebooks = codebooks.data();
    // The slots before the first list are never read, so they need no memory.
    args.codes = reinterpret_cast<const void *>(reinterpret_cast<uintptr_t>(codes.data()) -
                                                shape_.first_slot * slot_bytes);
    args.list_offsets = offsets.data();
    args.list_sizes = sizes.data();
    args.probes = probes.data();
    args.scales = shape_.scaled ? scales.data() : nullptr;
    args.bounds = bounded ? bounds.data() : nullptr;
    args.tables = tables.data();
    args.n_queries = shape_.n_queries;
    args.n_probes = uint32_t(lengths.size());
    args.pq_dim = shape_.pq_dim;
    args.pq_len = shape_.pq_len;
    args.width = width;
    args.inner_product = shape_.inner_product;
    void *scores_pointer = scores.data(), *indices_pointer = indices.data();
    void *parameters[] = {&args, &scores_pointer, &indices_pointer};

    const size_t shared = ann_scan_shared_bytes(key.SmemLut ? table_bytes : 0,
                                                key.Precomp ? shape_.pq_dim * shape_.pq_len : 0,
                                                actual.Capacity, shape_.threads);
    if (shared > 48 * 1024)
        REQUIRE_CUDA(
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int(shared)));
    REQUIRE_CUDA(
        cudaLaunchKernel(kernel, dim3(shape_.blocks), dim3(shape_.threads), parameters, shared, 0));
    REQUIRE_CUDA(cudaDeviceSynchronize());

    scan_result result = {width, {}, {}};
    const std::vector<uint8_t> raw_scores = scores.read(), raw_indices = indices.read();
    for (size_t i = 0; i < outputs; i++)
        result.scores.push_back(level.score_bytes == 4
                                    ? element<float>(raw_scores, i)
                                    : __half2float(element<__half>(raw_scores, i)));
    for (size_t i = 0; i < raw_indices.size() / index_bytes; i++)
        result.indices.push_back(index_bytes == 8 ? element<int64_t>(raw_indices, i)
                                                  : element<int32_t>(raw_indices, i));
    return result;
}

// The scores of one (query, probe) pair's slots.
std::vector<scan_problem::expected> scan_problem::reference(const ivfpq_scan_key &key,
                                                            size_t pair) const {
    const level_facts level = facts_of(key);
    const size_t query = pair / shape_.list_sizes.size(), list = probes_[pair];
    const size_t dim = size_t(shape_.pq_dim) * shape_.pq_len, words = size_t(1) << shape_.pq_bits;
    const double scale = scales_[query], float_error = 1e-6;

    expected base;
    std::vector<expected> table(shape_.pq_dim * words);
    for (size_t i = 0; i < dim; i++) {
        const double q = queries_[query * dim + i], c = centers_[list * dim + i];
        if (shape_.inner_product) {
            base.exact -= q * c * scale;
            base.magnitude += std::fabs(q * c * scale);
        }
        for (size_t word = 0; word < words; word++) {
            const double w = codebooks_[i * words + word], gap = q - c - w;
            expected &entry = table[i / shape_.pq_len * words + word];
            const double term = scale * (shape_.inner_product ? -q * w : gap * gap);
            entry.exact += term;
            entry.magnitude += std::fabs(term);
        }
    }
    for (expected &entry : table) {
        const double slack = float_error * (entry.magnitude + scale);
        entry.low = round_to(entry.exact - slack, level.entry_digits);
        entry.high = round_to(entry.exact + slack, level.entry_digits);
    }
    base.low = base.high = base.exact;

    std::vector<expected> scores(shape_.list_sizes[list], base);
    const uint8_t *code = codes_.data() + (offsets_[list] - shape_.first_slot) * shape_.pq_dim;
    for (expected &score : scores) {
        for (size_t j = 0; j < shape_.pq_dim; j++) {
            const expected &entry = table[j * words + *code++];
            score.exact += entry.exact;
            score.magnitude += entry.magnitude;
            score.low += entry.low;
            score.high += entry.high;
        }
        score.low = round_to(score.low - level.sum_error * score.magnitude, level.score_digits);
        score.high = round_to(score.high + level.sum_error * score.magnitude, level.score_digits);
    }
    return scores;
}

double scan_problem::check(const ivfpq_scan_key &key, const scan_result &result) const {
    const bool sorted = !result.indices.empty();
    double worst = 0;
    for (size_t pair = 0; pair < probes_.size(); pair++) {
        const std::vector<expected> want = reference(key, pair);
        std::vector<bool> seen(want.size());
        double last = -INFINITY;
        for (size_t i = 0; i < result.width; i++) {
            const size_t at = pair * result.width + i;
            const double got = result.scores[at];
            if (i >= want.size()) {
                REQUIRE(got == INFINITY && (!sorted || result.indices[at] == -1),
                        "pair %zu, output %zu: %g is not padding", pair, i, got);
                continue;
            }
            const size_t slot = sorted ? size_t(result.indices[at] - offsets_[probes_[pair]]) : i;
            REQUIRE(slot < want.size() && !seen[slot], "pair %zu, output %zu: bad slot %zu", pair,
                    i, slot);
            REQUIRE(got >= want[slot].low && got <= want[slot].high,
                    "pair %zu, slot %zu: %.9g is outside [%.9g, %.9g]", pair, slot, got,
                    want[slot].low, want[slot].high);
            REQUIRE(!sorted || got >= last, "pair %zu, output %zu is out of order", pair, i);
            worst = std::max(worst, std::fabs(got - want[slot].exact) / want[slot].magnitude);
            seen[slot] = true;
            last = got;
        }
        for (size_t slot = 0; slot < want.size(); slot++)
            REQUIRE(seen[slot] || want[slot].high >= last, "pair %zu: slot %zu was missed", pair,
                    slot);
    }
    REQUIRE(worst <= tolerance(key), "the error is %g", worst);
    return worst;
}
