/* Stands in for the CUDA runtime, for programs with deferred kernels. MOCK_GPUS=80,90 gives the
 * compute capability of each GPU. A launch prints the kernel's symbol and the code that it has, and
 * with MOCK_DUMP=FILE writes its fatbin there. A kernel that is not registered is an error. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_DRIVER = 35, UNKNOWN_KERNEL = 98, MAJOR = 75, MOST_MODULES = 256, MOST_KERNELS = 256 };

typedef struct {
    int magic, version;
    const unsigned char *fatbin;
} Wrapper;

typedef struct {
    const void *stub;
    const char *symbol;
    const Wrapper **module; /* which holds NULL once it is unregistered */
} Kernel;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const Wrapper *modules[MOST_MODULES];
static Kernel kernels[MOST_KERNELS];
static int module_count, kernel_count;
static _Thread_local int current, last_error;

static int capability(int device) {
    char *next = getenv("MOCK_GPUS");
    int found = 0;
    for (; device >= 0 && next; device--, next += *next == ',')
        found = (int)strtol(next, &next, 10);
    return found;
}

int cudaGetDeviceCount(int *count) {
    for (*count = 0; capability(*count);)
        ++*count;
    return *count ? 0 : NO_DRIVER;
}

int cudaSetDevice(int device) {
    current = device;
    return 0;
}

int cudaGetDevice(int *device) {
    *device = current;
    return capability(current) ? 0 : NO_DRIVER;
}

int cudaDeviceGetAttribute(int *value, int attribute, int device) {
    *value = attribute == MAJOR ? capability(device) / 10 : capability(device) % 10;
    return 0;
}

int cudaRuntimeGetVersion(int *version) {
    *version = 13000;
    return 0;
}

int cudaGetLastError(void) {
    int error = last_error;
    last_error = 0;
    return error;
}

const Wrapper **__cudaRegisterFatBinary(const Wrapper *wrapper) {
    const Wrapper **module = &modules[__atomic_fetch_add(&module_count, 1, __ATOMIC_RELAXED)];
    *module = wrapper;
    return module;
}

void __cudaRegisterFunction(const Wrapper **module, const void *stub, const char *function,
                            const char *symbol) {
    (void)function;
    pthread_mutex_lock(&lock);
    kernels[kernel_count++] = (Kernel){stub, symbol, module};
    pthread_mutex_unlock(&lock);
}

void __cudaUnregisterFatBinary(const Wrapper **module) {
    *module = NULL;
}

/* How many fatbins are registered now. */
int mock_modules(void) {
    int count = 0;
    for (int i = 0; i < module_count; i++)
        count += modules[i] != NULL;
    return count;
}

int __cudaGetKernel(const void **handle, const void *stub) {
    pthread_mutex_lock(&lock);
    *handle = NULL;
    for (int i = 0; i < kernel_count && !*handle; i++)
        if (kernels[i].stub == stub && *kernels[i].module)
            *handle = &kernels[i];
    pthread_mutex_unlock(&lock);
    return *handle ? 0 : (last_error = capability(current) ? UNKNOWN_KERNEL : NO_DRIVER);
}

static uint32_t number_at(const unsigned char *bytes) {
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return number;
}

int __cudaLaunchKernel(const Kernel *kernel) {
    enum { HEAD = 16, SIZE = 8, HEAD_SIZE = 4, ARCHITECTURE = 28, PTX = 1 };
    if (!kernel)
        return last_error = UNKNOWN_KERNEL;
    const unsigned char *fatbin = (*kernel->module)->fatbin;
    const unsigned char *end = fatbin + HEAD + number_at(fatbin + SIZE);
    flockfile(stdout);
    printf("%s", kernel->symbol);
    for (const unsigned char *entry = fatbin + HEAD; entry < end;
         entry += number_at(entry + HEAD_SIZE) + number_at(entry + SIZE))
        printf(" %s_%u", *entry == PTX ? "compute" : "sm", number_at(entry + ARCHITECTURE));
    printf("\n");
    funlockfile(stdout);
    const char *path = getenv("MOCK_DUMP");
    FILE *dump = path ? fopen(path, "wb") : NULL;
    if (dump) {
        fwrite(fatbin, 1, (size_t)(end - fatbin), dump);
        fclose(dump);
    }
    return 0;
}

int cudaLaunchKernel(const void *stub) {
    const void *handle;
    int error = __cudaGetKernel(&handle, stub);
    return error ? error : __cudaLaunchKernel(handle);
}

int cudaFuncSetAttribute(const void *stub) {
    const void *handle;
    return __cudaGetKernel(&handle, stub);
}

static int succeed(void) {
    return 0;
}

#define SUCCEEDS(name) int name(void) __attribute__((alias("succeed")))
SUCCEEDS(__cudaPushCallConfiguration);
SUCCEEDS(__cudaPopCallConfiguration);
SUCCEEDS(__cudaRegisterFatBinaryEnd);
SUCCEEDS(__cudaRegisterVar);
SUCCEEDS(__cudaInitModule);
SUCCEEDS(cudaLaunchKernel_ptsz);
SUCCEEDS(__cudaLaunchKernel_ptsz);
