/* Stands in for the CUDA runtime, as far as a table uses it. The environment describes it:
 *
 *   MOCK_GPUS=80,90     the compute capability of each GPU; none means no driver
 *   MOCK_LOAD_ERROR=2   what the first cudaLibraryLoadData returns
 *
 * The handle of a kernel is its mangled name. */
#include "mock_cudart.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { INVALID_VALUE = 1, NO_DRIVER = 35, INVALID_DEVICE = 101, INVALID_IMAGE = 200 };
enum { MAJOR = 75, MINOR = 76, MOST_GPUS = 32 };

static int capabilities[MOST_GPUS], gpu_count, attempts, loads;
static _Thread_local int current, last_error;

__attribute__((constructor)) static void read_gpus(void) {
    char *next = getenv("MOCK_GPUS");
    for (; next && *next && gpu_count < MOST_GPUS; next += *next == ',')
        capabilities[gpu_count++] = (int)strtol(next, &next, 10);
}

static int fail(int error) {
    last_error = error;
    return error;
}

int cudaGetDeviceCount(int *count) {
    *count = gpu_count;
    return gpu_count ? 0 : fail(NO_DRIVER);
}

int cudaSetDevice(int device) {
    if (device >= gpu_count)
        return fail(INVALID_DEVICE);
    current = device;
    return 0;
}

int cudaGetDevice(int *device) {
    *device = current;
    return gpu_count ? 0 : fail(NO_DRIVER);
}

int cudaDeviceGetAttribute(int *value, int attribute, int device) {
    if (device >= gpu_count || (attribute != MAJOR && attribute != MINOR))
        return fail(INVALID_VALUE);
    *value = attribute == MAJOR ? capabilities[device] / 10 : capabilities[device] % 10;
    return 0;
}

int cudaLibraryLoadData(const void **library, const void *fatbin, void *jit_options,
                        void **jit_values, unsigned jit_count, void *options, void **values,
                        unsigned count) {
    const char *error = getenv("MOCK_LOAD_ERROR");
    if (!gpu_count)
        return fail(NO_DRIVER);
    if (jit_options || jit_values || jit_count || options || values || count)
        return fail(INVALID_VALUE);
    if (!__atomic_fetch_add(&attempts, 1, __ATOMIC_RELAXED) && error)
        return fail((int)strtol(error, NULL, 10));
    if ((uintptr_t)fatbin % 8 || memcmp(fatbin, "\x50\xed\x55\xba", 4) != 0)
        return fail(INVALID_IMAGE);
    nanosleep(&(struct timespec){0, 2000000}, NULL); /* so that other threads arrive meanwhile */
    __atomic_fetch_add(&loads, 1, __ATOMIC_RELAXED);
    *library = fatbin;
    return 0;
}

/* The tests compile with no compression, so a kernel's name is in its own unit's fatbin. */
int cudaLibraryGetKernel(const void **kernel, const void *library, const char *name) {
    enum { SIZE_OFFSET = 8, HEADER_SIZE = 16, NOT_FOUND = 500 };
    uint64_t size;
    memcpy(&size, (const char *)library + SIZE_OFFSET, sizeof size);
    *kernel = memmem((const char *)library + HEADER_SIZE, size, name, strlen(name) + 1);
    return *kernel ? 0 : fail(NOT_FOUND);
}

int cudaGetLastError(void) {
    int error = last_error;
    last_error = 0;
    return error;
}

const char *cudaGetErrorString(int error) {
    return error == NO_DRIVER ? "no driver" : "a mock error";
}

int mock_loads(void) {
    return __atomic_load_n(&loads, __ATOMIC_RELAXED);
}
