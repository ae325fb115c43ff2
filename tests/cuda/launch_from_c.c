/* Launches the kernel of launch_kernels.json from C, with no toolkit header. */
#include "report.h"

#include <stdio.h>
#include <string.h>

#define CHECK(...)                                                                                 \
    if (!(__VA_ARGS__))                                                                            \
    return printf("C, line %d: %s\n", __LINE__, report_last_error()) < 0

/* Defined in launch_main.cu: whether the kernel saw these values. Without a GPU, whether the
 * launch got as far as the CUDA runtime. */
bool launched(instgen_status status, double value, double count, int bias, int shape);

bool launch_from_c(double *out, void *scratch, void *stream) {
    enum { HALF_OF_2 = 0x4000, HALF_OF_3 = 0x4200 };
    struct {
        _Alignas(16) uint16_t scale;
        int32_t first, last;
    } halves = {HALF_OF_3, -5, 6};
    struct {
        _Alignas(16) float scale;
        int32_t first, last;
    } singles = {3, -5, 6};
    uint16_t two = HALF_OF_2;
    float value = 1.5F;
    int32_t integer = 1;
    instgen_config line = instgen_config_1d(2, 32, sizeof(int), stream);
    instgen_config plane = {.grid = {2, 3}, .block = {64}, .shared_bytes = sizeof(int)};
    instgen_config absurd = {.grid = {INT64_C(1) << 32 | 1}, .block = {1}};
    report_key half, single;
    CHECK(report_key_parse(&half, "level=half Scratch=int64_t Bias=0") == INSTGEN_OK);
    CHECK(report_key_parse(&single, "level=single Scratch=int64_t Bias=5") == INSTGEN_OK);

#define LAUNCH(key, config, value, count, range)                                                   \
    report_launch(&(key), config, out, INSTGEN_BYTES(value), count, INSTGEN_BYTES(range), -1,      \
                  true, scratch)
    CHECK(launched(LAUNCH(half, line, two, INT32_MIN, halves), 2, INT32_MIN, 0, 2032));
    CHECK(launched(LAUNCH(single, plane, value, INT64_C(1) << 40, singles), 1.5, 0x1p40, 8, 6064));
    int64_t count = 7;
    int8_t way = -1;
    bool on = true;
    void *arguments[] = {&out, &value, &count, &singles, &way, &on, &scratch};
    CHECK(launched(report_launch_unchecked(&single, line, arguments), 1.5, 7, 8, 2032));

#define REFUSED(call, status, text) CHECK((call) == (status) && strstr(report_last_error(), text))
    REFUSED(LAUNCH(half, line, two, INT64_C(1) << 31, halves), INSTGEN_BAD_ARGUMENT, "count is");
    REFUSED(LAUNCH(half, line, value, 1, halves), INSTGEN_BAD_ARGUMENT, "value has a size of 4");
    REFUSED(LAUNCH(single, line, integer, 1, singles), INSTGEN_BAD_ARGUMENT, "is an integer");
    REFUSED(LAUNCH(single, line, value, 1, count), INSTGEN_BAD_ARGUMENT, "an object of 16 bytes");
    REFUSED(LAUNCH(single, absurd, value, 1, singles), INSTGEN_BAD_ARGUMENT, "4294967297 x 1 x 1");
    half.Bias = 5;
    REFUSED(LAUNCH(half, line, two, 1, halves), INSTGEN_INVALID, "half-is-small");
    return true;
}
