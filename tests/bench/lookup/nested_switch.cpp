// The dispatch that a library would write by hand for scan.json.
#include "nothing.hpp"

#include <scan.h>

using Function = int (*)();

namespace {

template <class IdxT, int Level, int PqBits, int Capacity> Function by_flags(const scan_key &key) {
    if (key.SmemLut)
        return key.Precomp ? nothing<IdxT, Level, PqBits, Capacity, true, true> : nullptr;
    return key.Precomp ? nothing<IdxT, Level, PqBits, Capacity, true, false>
                       : nothing<IdxT, Level, PqBits, Capacity, false, false>;
}

template <class IdxT, int Level, int PqBits> Function by_capacity(const scan_key &key) {
    if (key.Capacity < 0)
        return nullptr;
    if (key.Capacity == 0 || key.Capacity > 128)
        return by_flags<uint32_t, Level, PqBits, 0>(key);
    if (key.Capacity <= 32)
        return by_flags<IdxT, Level, PqBits, 32>(key);
    if (key.Capacity <= 64)
        return by_flags<IdxT, Level, PqBits, 64>(key);
    return by_flags<IdxT, Level, PqBits, 128>(key);
}

template <class IdxT, int Level> Function by_bits(const scan_key &key) {
    switch (key.PqBits) {
    case 4:
        return by_capacity<IdxT, Level, 4>(key);
    case 5:
        return by_capacity<IdxT, Level, 5>(key);
    case 6:
        return by_capacity<IdxT, Level, 6>(key);
    case 7:
        return by_capacity<IdxT, Level, 7>(key);
    case 8:
        return by_capacity<IdxT, Level, 8>(key);
    default:
        return nullptr;
    }
}

template <class IdxT> Function by_level(const scan_key &key) {
    switch (key.level) {
    case scan_level_exact:
        return by_bits<IdxT, 0>(key);
    case scan_level_fast:
        return by_bits<IdxT, 1>(key);
    case scan_level_fastest:
        return by_bits<IdxT, 2>(key);
    default:
        return nullptr;
    }
}

} // namespace

Function nested_switch(const scan_key &key) {
    switch (key.IdxT) {
    case scan_IdxT_uint32_t:
        return by_level<uint32_t>(key);
    case scan_IdxT_int64_t:
        return by_level<int64_t>(key);
    default:
        return nullptr;
    }
}
