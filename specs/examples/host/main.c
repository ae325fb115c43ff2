// Picks template instances at run time, from C, and checks what they return.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "vector_distance.h"

enum { MAX_DIM = 24 };

// Finds the instance for a request, or says why there is none.
static bool find(const vector_distance_key *key, instgen_entry *entry) {
    if (vector_distance_find(key, entry) == INSTGEN_OK)
        return true;
    char why[512];
    vector_distance_explain(key, why, sizeof why);
    printf("refused: %s\n", why);
    return false;
}

static bool report(const instgen_entry *entry, int dim, double result, double expected) {
    printf("dim %2d: %s = %g%s\n", dim, entry->name, result, result == expected ? "" : " (WRONG)");
    return result == expected;
}

// The caller gives the dimension, and the table picks the largest unroll factor that divides it.
static bool squared_l2(int dim) {
    double a[MAX_DIM], b[MAX_DIM], expected = 0;
    for (int i = 0; i < dim; i++) {
        a[i] = i;
        b[i] = 3 * i;
        expected += 4.0 * i * i;
    }
    vector_distance_key key = {
        .T = vector_distance_T_double, .Metric = vector_distance_Metric_squared_l2, .Unroll = dim};
    instgen_entry entry;
    if (!find(&key, &entry))
        return false;
    typedef double (*function)(const double *, const double *, size_t);
    return report(&entry, dim, ((function)entry.function)(a, b, (size_t)dim), expected);
}

static bool hamming(void) {
    const uint8_t a[8] = {0xFF, 0x0F, 1}, b[8] = {0x00, 0x0F, 2};
    vector_distance_key key = {
        .T = vector_distance_T_uint8_t, .Metric = vector_distance_Metric_hamming, .Unroll = 8};
    instgen_entry entry;
    if (!find(&key, &entry))
        return false;
    typedef double (*function)(const uint8_t *, const uint8_t *, size_t);
    return report(&entry, 8, ((function)entry.function)(a, b, 8), 10);
}

// A rule of the spec forbids this row, so it was never compiled.
static bool hamming_of_floats_is_refused(void) {
    vector_distance_key key = {
        .T = vector_distance_T_float, .Metric = vector_distance_Metric_hamming, .Unroll = 8};
    instgen_entry entry;
    return !find(&key, &entry);
}

int main(void) {
    bool right = squared_l2(7) && squared_l2(12) && squared_l2(MAX_DIM) && hamming() &&
                 hamming_of_floats_is_refused();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
