/* A HIP runtime that prints each launch. MOCK_GPUS lists the GPUs' architectures with commas
 * between them, and MOCK_DEVICE numbers the current one. It takes a kernel's parameters for those
 * of scale.h. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_CONFIGURATION = 9, INVALID_FUNCTION = 98, MOST_KERNELS = 64 };

typedef struct {
    unsigned x, y, z;
} Extent;

static struct {
    const void *handle;
    const char *name;
} kernels[MOST_KERNELS];
static int kernel_count;

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): Clang calls these. */
void *__hipRegisterFatBinary(void *wrapper) {
    return wrapper;
}

void __hipUnregisterFatBinary(void *module) {
    (void)module;
}

void __hipRegisterFunction(void *module, const void *handle, const char *name) {
    (void)module;
    if (kernel_count == MOST_KERNELS)
        abort();
    kernels[kernel_count].handle = handle;
    kernels[kernel_count++].name = name;
}

void __hipPopCallConfiguration(void) {
    abort(); /* only <<< >>> leads here */
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

static const char *gpu_at(int device) {
    const char *gpus = getenv("MOCK_GPUS");
    for (; gpus && device; device--)
        gpus = strchr(gpus, ',') ? strchr(gpus, ',') + 1 : NULL;
    return gpus;
}

int hipGetDeviceCount(int *count) {
    for (*count = 0; gpu_at(*count);)
        ++*count;
    return !*count;
}

int hipGetDevice(int *device) {
    const char *number = getenv("MOCK_DEVICE");
    *device = number ? (int)strtol(number, NULL, 10) : 0;
    return 0;
}

int hipGetDeviceProperties(char *properties, int device) {
    enum { ARCH_NAME_AT = 396, NAME_BYTES = 256 }; /* as in ROCm 5 */
    const char *gpu = gpu_at(device);
    snprintf(properties, NAME_BYTES, "A name with gfx000 in it");
    snprintf(properties + ARCH_NAME_AT, NAME_BYTES, "%.*s", (int)strcspn(gpu, ","), gpu);
    return 0;
}

const char *hipGetErrorString(int error) {
    return error == INVALID_CONFIGURATION ? "invalid configuration" : "invalid device function";
}

int hipLaunchKernel(const void *kernel, Extent grid, Extent block, void **arguments,
                    size_t shared_bytes, void *stream) {
    (void)stream;
    if (block.x > 1024)
        return INVALID_CONFIGURATION;
    for (int i = 0; i < kernel_count; i++)
        if (kernels[i].handle == kernel)
            return printf("%s<<<%u, %u, %zu>>>(%d)\n", kernels[i].name, grid.x, block.x,
                          shared_bytes, *(int *)arguments[1]) < 0;
    return INVALID_FUNCTION;
}
