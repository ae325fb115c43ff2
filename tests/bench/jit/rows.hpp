// The valid requests of specs/ivfpq_scan.json.
#pragma once
#include <vector>

#include "ivfpq_scan.h"

inline std::vector<ivfpq_scan_key> valid_keys() {
    std::vector<ivfpq_scan_key> keys;
    for (int row = 0; row < 2 * 3 * 5 * 4 * 3; row++) {
        ivfpq_scan_key key = {};
        key.IdxT = row / 180 ? ivfpq_scan_IdxT_int64_t : ivfpq_scan_IdxT_uint32_t;
        key.level = row / 60 % 3 == 0   ? ivfpq_scan_level_exact
                    : row / 60 % 3 == 1 ? ivfpq_scan_level_fast
                                        : ivfpq_scan_level_fastest;
        key.PqBits = 4 + row / 12 % 5;
        key.Capacity = row / 3 % 4 ? 16 << row / 3 % 4 : 0;
        key.Precomp = row % 3 > 0;
        key.SmemLut = row % 3 > 1;
        keys.push_back(key);
    }
    return keys;
}
