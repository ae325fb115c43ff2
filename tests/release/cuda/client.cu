// The names that NAME.hpp adds for a `kernel` spec.
#include "../check.h"
#include "painter.hpp"

extern "C" {
#include "launches.h"
}

int main() {
    float out[1];
    instgen_config config = instgen_config_1d(2, 32, 0, nullptr);
    instgen_entry entry;
    painter_key key = painter_row<float, 2>::key();
    CHECK(painter_find(&key, &entry) == INSTGEN_OK);
    CHECK(painter_for<float>::launch({2}, config, out, 3, 0.5) == INSTGEN_OK);
    CHECK(launched.kernel == entry.kernel && launched.count == 3 && launched.value == 0.5f);
    CHECK(painter_row<float, 1>::launch(config, out, 4, 1) == INSTGEN_OK);
    CHECK(launched.kernel != entry.kernel && launched.out == out && launched.value == 1);
    CHECK(painter_for<float>::launch({3}, config, out, 3, 0.5) == INSTGEN_UNKNOWN_VALUE);
}
