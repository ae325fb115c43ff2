// A seeded input for the IVF-PQ scan, its launch through the generated table, and its reference.
//
//     scan_problem problem(scan_shape{});
//     scan_result result = problem.run(key, entry.kernel);
//     double error = problem.check(key, result);
#pragma once
#include "ivfpq_scan.h"
#include "support.hpp"

struct scan_shape {
    uint32_t pq_bits = 8;       // must equal the key's PqBits
    uint32_t pq_dim = 39;       // full chunks and a partial one, at every width
    uint32_t pq_len = 3;        // coordinates a code
    uint32_t n_queries = 2;     // each probes every list, in its own order
    uint32_t threads = 256;     // a block's
    uint32_t blocks = 7;        // fewer than the (query, probe) pairs, so that blocks loop
    bool inner_product = false; // otherwise L2
    bool scaled = false;        // pass a scale for each query
    int64_t first_slot = 0;     // where the first list claims to start
    std::vector<uint32_t> list_sizes = {1301, 0, 1, 33, 200};
};

// [n_queries][lists][width], widened from the row's types.
struct scan_result {
    uint32_t width;               // k, or the longest list where the row has no top-k
    std::vector<double> scores;   // infinite where there is no slot
    std::vector<int64_t> indices; // -1 where there is no slot; empty where the row has no top-k
};

class scan_problem {
  public:
    explicit scan_problem(const scan_shape &shape, uint64_t seed = 1);

    // Launches the kernel found for `key`, whose Capacity is the k asked for, and waits for it.
    scan_result run(const ivfpq_scan_key &key, const void *kernel, bool bounded = false) const;

    // Ends the program unless the result agrees with a float64 reference. Returns the largest
    // error of a score, as a fraction of the sum of its terms' magnitudes.
    double check(const ivfpq_scan_key &key, const scan_result &result) const;

    // The most that check() allows for the key's level.
    static double tolerance(const ivfpq_scan_key &key);

  private:
    struct expected;
    std::vector<expected> reference(const ivfpq_scan_key &key, size_t pair) const;

    scan_shape shape_;
    std::vector<float> queries_, centers_, codebooks_, scales_;
    std::vector<uint32_t> probes_;
    std::vector<int64_t> offsets_;
    std::vector<uint8_t> codes_; // [slots][pq_dim], one to a byte
};
