// Times scan_find beside a nested switch. Each is a call into another translation unit.
#include <scan.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <vector>

using Function = int (*)();

Function nested_switch(const scan_key &key);

namespace {

constexpr size_t KEYS = 1 << 16;
constexpr int ROUNDS = 201;

Function by_table(const scan_key &key) {
    instgen_entry entry;
    scan_find(&key, &entry);
    return reinterpret_cast<Function>(entry.function);
}

std::vector<scan_key> random_keys() {
    std::mt19937 random(1);
    std::vector<scan_key> keys(KEYS);
    for (scan_key &key : keys) {
        key.IdxT = scan_IdxT_uint32_t + int(random() % 2);
        key.level = scan_level_exact + int(random() % 3);
        key.PqBits = 4 + random() % 5;
        key.Capacity = 1 + random() % 160;
        key.Precomp = random() % 3;
        key.SmemLut = key.Precomp && random() % 2;
    }
    return keys;
}

template <Function (*Find)(const scan_key &)> double time_round(const std::vector<scan_key> &keys) {
    auto start = std::chrono::steady_clock::now();
    for (const scan_key &key : keys)
        asm volatile("" : : "r"(Find(key)));
    std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
    return took.count() / double(keys.size());
}

void compare(const char *title, const std::vector<scan_key> &keys) {
    std::vector<double> table, nested;
    for (int round = 0; round < ROUNDS; round++) {
        table.push_back(time_round<by_table>(keys));
        nested.push_back(time_round<nested_switch>(keys));
    }
    std::sort(table.begin(), table.end());
    std::sort(nested.begin(), nested.end());
    std::printf("%-12s NAME_find %.1f ns, nested switch %.1f ns, ratio %.2f\n", title,
                table[ROUNDS / 2], nested[ROUNDS / 2], table[ROUNDS / 2] / nested[ROUNDS / 2]);
}

} // namespace

int main() {
    std::vector<scan_key> keys = random_keys();
    for (const scan_key &key : keys) {
        if (!by_table(key) || by_table(key)() != nested_switch(key)()) {
            std::puts("the table and the switch disagree");
            return 1;
        }
    }
    compare("random keys:", keys);
    compare("one key:", std::vector<scan_key>(KEYS, keys[0]));
}
