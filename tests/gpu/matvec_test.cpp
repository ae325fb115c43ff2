// ann_matvec against float64, for every row. With --host, ann_matvec_host, which needs no GPU.
#include <cmath>

#include "vector_set.hpp"

namespace {

// The arrays start one element into their allocations, so they have no wider alignment.
template <typename T>
void check(case_counter &cases, bool host, int64_t size, int64_t points, bool planar) {
    random_numbers random(size);
    const auto draw = [&](int64_t count) {
        const std::vector<float> values = random.floats(count + 1, -1, 1);
        return std::vector<T>(values.begin(), values.end());
    };
    const std::vector<T> a = draw(points * size * size), x = draw(points * size);
    std::vector<T> y(points * size + 1, T(7777));
    const ann_dtype dtype = sizeof(T) == 4 ? ANN_F32 : ANN_F64;
    ann_matvec_batch batch = {a.data() + 1, x.data() + 1, y.data() + 1, dtype,
                              planar,       size,         points};
    if (host) {
        if (!cases.ran(ann_matvec_host(&batch)))
            return;
    } else {
        const device_array<T> device_a(a), device_x(x), device_y(y);
        batch.a = device_a.data() + 1;
        batch.x = device_x.data() + 1;
        batch.y = device_y.data() + 1;
        if (!cases.ran(ann_matvec(&batch, 0)))
            return;
        y = device_y.read();
    }

    REQUIRE(y[0] == 7777, "the element before y was written");
    for (int64_t point = 0; point < points; point++) {
        const auto at = [&](int64_t entry, int64_t entries) {
            return 1 + (planar ? entry * points + point : point * entries + entry);
        };
        for (int64_t i = 0; i < size; i++) {
            double sum = 0, magnitude = 0;
            for (int64_t j = 0; j < size; j++) {
                const double term = double(a[at(i * size + j, size * size)]) * x[at(j, size)];
                sum += term;
                magnitude += std::fabs(term);
            }
            REQUIRE(std::fabs(y[at(i, size)] - sum) <= magnitude * (sizeof(T) == 4 ? 1e-6 : 1e-14),
                    "size %ld, planar %d, point %ld, row %ld: %.10g, not %.10g", size, planar,
                    point, i, double(y[at(i, size)]), sum);
        }
    }
}

} // namespace

int main(int argc, char **argv) {
    const bool host = has_flag(argc, argv, "--host");
    if (!host)
        skip_without_gpu();
    case_counter cases(argc, argv);
    for (int64_t size = 0; size <= 37; size += size < 17 ? 1 : 20) {
        for (int64_t points : {0, 1, 517}) {
            for (bool planar : {false, true}) {
                check<float>(cases, host, size, points, planar);
                check<double>(cases, host, size, points, planar);
            }
        }
    }
    cases.report(host ? "matvec on the host" : "matvec");
    return 0;
}
