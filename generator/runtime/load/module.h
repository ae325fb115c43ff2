/* The loader of device mode: gives a unit's fatbin to the CUDA runtime when one of its kernels is
 * first asked for. A CUDA library belongs to no context, so its kernels hold on every device and
 * outlast cudaDeviceReset. It is never unloaded, since callers keep entries. */
#ifndef INSTGEN_RUNTIME_LOAD_MODULE_H
#define INSTGEN_RUNTIME_LOAD_MODULE_H

#include "runtime/load/device.h"
#include "runtime/load/linux.h"
#include "runtime/load/slot.h"

#include <pthread.h>
#include <stdio.h>

extern int instgen_module_open(void **library, const void *fatbin, void *jit_options,
                               void **jit_values, unsigned jit_count, void *options, void **values,
                               unsigned count) INSTGEN_CUDA(cudaLibraryLoadData);
extern int instgen_module_kernel(void **kernel, void *library, const char *name)
    INSTGEN_CUDA(cudaLibraryGetKernel);
extern int instgen_module_clear_error(void) INSTGEN_CUDA(cudaGetLastError);
extern const char *instgen_module_error_text(int error) INSTGEN_CUDA(cudaGetErrorString);

enum {
    INSTGEN_MODULE_FOREIGN = -1,  /* the slot has another format */
    INSTGEN_MODULE_NO_IMAGE = 209 /* cudaErrorNoKernelImageForDevice */
};

/* A unit that is loaded. */
typedef struct {
    const void *fatbin; /* NULL in a free place */
    void *library;
} instgen_module;

/* What is known of a built instance. */
typedef struct {
    void *handle; /* NULL until it is loaded */
    int error;    /* of the last attempt */
} instgen_kernel;

/* Loads a fatbin, unless it is among `modules`, which has a place for every unit. */
INSTGEN_LOCAL int instgen_module_find(instgen_module *modules, const void *fatbin, void **library) {
    instgen_module *place = modules;
    while (place->fatbin && place->fatbin != fatbin)
        place++;
    int error = place->fatbin
                    ? 0
                    : instgen_module_open(&place->library, fatbin, NULL, NULL, 0, NULL, NULL, 0);
    place->fatbin = error ? NULL : fatbin;
    *library = place->library;
    return error;
}

/* A failure is not final: the next call tries again, perhaps on another device. */
INSTGEN_LOCAL int instgen_module_fetch(instgen_module *modules, const instgen_slot *slot,
                                       instgen_kernel *kernel) {
    if (slot->format != INSTGEN_SLOT_FORMAT)
        return INSTGEN_MODULE_FOREIGN;
    void *library = NULL, *handle = NULL;
    int error = instgen_module_find(modules, (const char *)slot + slot->fatbin, &library);
    if (!error)
        error = instgen_module_kernel(&handle, library, (const char *)(slot + 1));
    if (error)
        instgen_module_clear_error(); /* or the caller would blame its next launch */
    else
        __atomic_store_n(&kernel->handle, handle, __ATOMIC_RELEASE);
    return error;
}

INSTGEN_LOCAL instgen_status instgen_module_load(instgen_module *modules, const void *slot,
                                                 instgen_kernel *kernel, instgen_code *code) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    INSTGEN_THREAD_LOCAL char text[256];
    code->lasting = true;
    code->address = __atomic_load_n(&kernel->handle, __ATOMIC_ACQUIRE);
    if (code->address)
        return INSTGEN_OK;
    pthread_mutex_lock(&lock);
    if (!kernel->handle && !code->peek)
        kernel->error = instgen_module_fetch(modules, (const instgen_slot *)slot, kernel);
    int error = kernel->error;
    code->address = kernel->handle;
    pthread_mutex_unlock(&lock);
    if (!error)
        return INSTGEN_OK;
    code->error = "its unit was embedded by another release of instgen; compile the units again";
    if (error != INSTGEN_MODULE_FOREIGN) {
        snprintf(text, sizeof text, "its code did not load: %.200s (CUDA error %d)",
                 instgen_module_error_text(error), error);
        code->error = text;
    }
    return error == INSTGEN_MODULE_NO_IMAGE ? INSTGEN_NO_IMAGE : INSTGEN_LOAD_FAILED;
}

#endif
