/* Pseudo-random numbers that are the same on every machine. */
#ifndef INSTGEN_BASE_RANDOM_H
#define INSTGEN_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* The next 32 bits of the sequence that `state` is in: the top of a linear congruence. */
static inline uint32_t random_next(uint64_t *state) {
    *state = (*state * UINT64_C(6364136223846793005)) + UINT64_C(1442695040888963407);
    return (uint32_t)(*state >> 32);
}

/* Shuffles an array, the same way each time. */
static inline void random_shuffle(uint32_t *items, size_t count) {
    uint64_t state = 1;
    for (size_t left = count; left > 1; left--) {
        size_t other = (size_t)(((uint64_t)random_next(&state) * left) >> 32);
        uint32_t item = items[other];
        items[other] = items[left - 1];
        items[left - 1] = item;
    }
}

#endif
