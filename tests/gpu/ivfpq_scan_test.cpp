// Runs every row of specs/ivfpq_scan.json through the generated table, against float64.
// With --complete, a row that the build left out is a failure. --tiny shortens the lists, for
// racecheck.
#include <cstring>
#include <utility>

#include "scan_problem.hpp"

namespace {

// Each query's best `width` results over all of its probes.
std::vector<std::pair<double, int64_t>> merged(const scan_result &result, uint32_t n_queries) {
    std::vector<std::pair<double, int64_t>> best, all;
    for (size_t i = 0; i < result.scores.size(); i++) {
        all.emplace_back(result.scores[i], result.indices[i]);
        if (all.size() == result.scores.size() / n_queries) {
            std::sort(all.begin(), all.end());
            best.insert(best.end(), all.begin(), all.begin() + result.width);
            all.clear();
        }
    }
    return best;
}

// Checks one row with both metrics, and returns its largest error.
double check_row(ivfpq_scan_key key, const instgen_entry &entry, uint64_t seed, bool tiny) {
    static const uint32_t block_sizes[] = {256, 32, 1024, 64, 128};
    const int64_t capacity = key.Capacity;
    double worst = 0;
    for (bool inner_product : {false, true}) {
        scan_shape shape;
        shape.pq_bits = uint32_t(key.PqBits);
        shape.inner_product = inner_product;
        shape.scaled = seed % 3 == 0;
        shape.threads = block_sizes[(seed + inner_product) % 5];
        if (tiny) {
            shape.list_sizes = {130, 33};
            shape.n_queries = shape.blocks = 1;
            shape.threads = 128;
            shape.pq_dim = 7;
        }
        if (key.IdxT == ivfpq_scan_IdxT_int64_t)
            shape.first_slot = int64_t(5) << 32;
        // One metric asks for a k between two listed capacities, or above them all.
        if (inner_product) {
            key.Capacity = capacity ? capacity - 21 : 129;
            shape.pq_dim = 128 / shape.pq_bits;
        }
        instgen_entry same;
        REQUIRE(ivfpq_scan_find(&key, &same) == INSTGEN_OK && same.kernel == entry.kernel,
                "k = %d has another row", int(key.Capacity));

        const scan_problem problem(shape, seed);
        const scan_result result = problem.run(key, entry.kernel);
        worst = std::max(worst, problem.check(key, result));
        if (capacity && !tiny)
            REQUIRE(merged(problem.run(key, entry.kernel, true), shape.n_queries) ==
                        merged(result, shape.n_queries),
                    "bounds changed a query's best");
    }
    return worst;
}

const char *running; // the instance under test

void name_the_row() {
    if (running)
        std::fprintf(stderr, "in %s\n", running);
}

} // namespace

int main(int argc, char **argv) {
    const bool complete = has_flag(argc, argv, "--complete");
    const bool tiny = has_flag(argc, argv, "--tiny");
    skip_without_gpu();
    test_part part(argc, argv);
    std::atexit(name_the_row);

    const std::pair<int32_t, const char *> levels[] = {{ivfpq_scan_level_exact, "exact"},
                                                       {ivfpq_scan_level_fast, "fast"},
                                                       {ivfpq_scan_level_fastest, "fastest"}};
    int rows = 0, ran = 0, refused = 0, omitted = 0;
    for (const auto &[level, label] : levels) {
        ivfpq_scan_key key = {};
        key.level = level;
        double worst = 0;
        const int ran_before = ran;
        for (int row = 0; row < 2 * 5 * 4 * 2 * 2; row++, rows++) {
            key.IdxT = row / 80 ? ivfpq_scan_IdxT_int64_t : ivfpq_scan_IdxT_uint32_t;
            key.PqBits = 4 + row / 16 % 5;
            key.Capacity = row / 4 % 4 ? 16 << row / 4 % 4 : 0;
            key.Precomp = row / 2 % 2;
            key.SmemLut = row % 2;
            instgen_entry entry;
            const int status = ivfpq_scan_find(&key, &entry);
            char why[1024] = "";
            ivfpq_scan_explain(&key, why, sizeof why);
            if (key.SmemLut && !key.Precomp) {
                REQUIRE(status == INSTGEN_INVALID && std::strstr(why, "smem-needs-precomp"),
                        "status %d: %s", status, why);
                refused++;
            } else if (status == INSTGEN_OMITTED && !complete) {
                omitted++;
            } else if (part.takes()) {
                REQUIRE(status == INSTGEN_OK, "%s", why);
                running = entry.name;
                worst = std::max(worst, check_row(key, entry, rows, tiny));
                running = nullptr;
                ran++;
            }
        }
        if (ran > ran_before)
            std::printf("%-8s %3d rows, largest error %.2g, tolerance %.3g\n", label,
                        ran - ran_before, worst, scan_problem::tolerance(key));
    }
    std::printf("%d rows: %d agree with float64, %d refused as invalid, %d omitted\n", rows, ran,
                refused, omitted);
    REQUIRE(ran > 0, "the build holds no row");
    return 0;
}
