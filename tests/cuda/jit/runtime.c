/* Stands in for the CUDA runtime, for a table whose rows are all compiled at run time.
 *
 *   MOCK_GPUS=80,90     the compute capability of each GPU; none means no driver
 *   MOCK_LOAD_ERROR=2   what the first cudaLibraryLoadData returns
 *
 * The handle of a kernel is a text: "sm_90" or "ptx", and its symbol. */
#include <elf.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_DRIVER = 35, INVALID_IMAGE = 200, NOT_FOUND = 500, MAJOR = 75, MOST_LOADS = 64 };

typedef struct {
    char *image;
    size_t size;
    char text[256];
} Library;

static Library libraries[MOST_LOADS];
static int attempts;
static _Thread_local int current;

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

int cudaLibraryLoadData(Library **library, const void *code, void *jit_options, void **jit_values,
                        unsigned jit_count, void *options, void **values, unsigned count) {
    (void)jit_options, (void)jit_values, (void)jit_count, (void)options, (void)values, (void)count;
    const char *error = getenv("MOCK_LOAD_ERROR");
    int attempt = __atomic_fetch_add(&attempts, 1, __ATOMIC_RELAXED);
    if (!attempt && error)
        return (int)strtol(error, NULL, 10);
    const Elf64_Ehdr *elf = code;
    int is_cubin = memcmp(code, ELFMAG, SELFMAG) == 0;
    if (attempt >= MOST_LOADS || (uintptr_t)code % 8 || (!is_cubin && !strstr(code, ".entry")))
        return INVALID_IMAGE;
    Library *loaded = *library = &libraries[attempt];
    loaded->size = is_cubin ? elf->e_shoff : strlen(code);
    loaded->image = malloc(loaded->size);
    if (!loaded->image)
        return INVALID_IMAGE;
    memcpy(loaded->image, code, loaded->size);
    snprintf(loaded->text, sizeof loaded->text, is_cubin ? "sm_%u" : "ptx",
             elf->e_flags >> (elf->e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 255);
    return 0;
}

int cudaLibraryGetKernel(const void **kernel, Library *library, const char *name) {
    size_t length = strlen(library->text);
    snprintf(library->text + length, sizeof library->text - length, " %s", name);
    *kernel = library->text;
    return *name && memmem(library->image, library->size, name, strlen(name)) ? 0 : NOT_FOUND;
}

int cudaGetLastError(void) {
    return 0;
}

const char *cudaGetErrorString(int error) {
    return error ? "a mock error" : "no error";
}
