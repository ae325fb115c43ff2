/* A deferred kernel's first use. Its code goes to the CUDA runtime through the calls that nvcc's
 * own code makes at start-up, so from then on it is a kernel like any other: it has one address on
 * all GPUs, and graphs, attributes and tools see no difference. */
#ifndef INSTGEN_RUNTIME_LINK_FIRST_USE_H
#define INSTGEN_RUNTIME_LINK_FIRST_USE_H

#include "runtime/link/registry.h"
#include "runtime/load/device.h"

/* link/toolkit_check.c compares these with the toolkit's headers before a unit is deferred. */
extern void **instgen_cuda_register(instgen_fatbin_wrapper *wrapper)
    INSTGEN_CUDA(__cudaRegisterFatBinary);
extern void instgen_cuda_register_kernel(void **handle, const void *stub, const char *function,
                                         const char *name, int thread_limit, void *thread,
                                         void *block, void *block_size, void *grid_size,
                                         int *warp_size) INSTGEN_CUDA(__cudaRegisterFunction);
extern void instgen_cuda_register_end(void **handle) INSTGEN_CUDA(__cudaRegisterFatBinaryEnd);
extern void instgen_cuda_unregister(void **handle) INSTGEN_CUDA(__cudaUnregisterFatBinary);
extern char *instgen_demangle(const char *symbol, char *text, size_t *size,
                              int *status) __asm__("__cxa_demangle")
    __attribute__((weak, visibility("default")));

/* All copies of this runtime in a process share it. */
#define INSTGEN_SHARED __attribute__((weak, visibility("default")))

/* The cause of this thread's last failure. */
INSTGEN_SHARED __thread char instgen_defer1_failure[4096];

INSTGEN_RARE instgen_status instgen_fail_kernel(const char *name, const char *source,
                                                instgen_status status, const char *cause) {
    int ignored;
    char *plain = instgen_demangle ? instgen_demangle(name, NULL, NULL, &ignored) : NULL;
    instgen_text out = {instgen_defer1_failure, sizeof instgen_defer1_failure, 0};
    instgen_say(&out, "the deferred kernel %.1024s of %.256s cannot run: %s", plain ? plain : name,
                source, cause ? cause : "there is not enough memory");
    free(plain);
    return status;
}

/* Adds the code for one kind of GPU to a kernel's fatbin, unless it was prelinked. */
INSTGEN_RARE instgen_status instgen_add_code(instgen_jit *jit, instgen_deferred *kernel,
                                             int capability, instgen_binary *fatbin) {
    const char *source = kernel->unit->source;
    if (instgen_is_prelinked(kernel, capability))
        return INSTGEN_OK;
    instgen_jit_mode mode = instgen_allowed(jit);
    if (mode == INSTGEN_JIT_OFF && !instgen_is_stripped(kernel->unit))
        return instgen_fail_kernel(kernel->name, source, INSTGEN_JIT_UNAVAILABLE,
                                   INSTGEN_FORBIDDEN);
    instgen_task *task =
        instgen_open_jit(jit) ? instgen_claim(jit, &kernel->item, capability) : NULL;
    if (!task)
        return instgen_fail_kernel(kernel->name, source, INSTGEN_JIT_UNAVAILABLE, NULL);
    instgen_status status = INSTGEN_OK;
    if (!instgen_supply(jit, task, mode == INSTGEN_JIT_ON))
        status = instgen_fail_kernel(kernel->name, source, task->status, task->error);
    else if (!instgen_add_entries(fatbin, task->binary.bytes, task->binary.size))
        status = instgen_fail_kernel(kernel->name, source, INSTGEN_JIT_UNAVAILABLE, NULL);
    instgen_drop_binary(task);
    instgen_release(jit, task);
    return status;
}

/* Whether a GPU is the first of its kind. */
INSTGEN_RARE bool instgen_is_new_kind(int device) {
    for (int earlier = 0; earlier < device; earlier++)
        if (instgen_capability(earlier) == instgen_capability(device))
            return false;
    return true;
}

/* Makes a fatbin for every GPU, since a kernel is registered only once. Another GPU's failure does
 * not stop the current one: it is reported, and that GPU later finds no image. */
INSTGEN_RARE instgen_status instgen_gather_code(instgen_jit *jit, instgen_deferred *kernel,
                                                int current, instgen_binary *fatbin) {
    const size_t head = sizeof(instgen_fatbin_head);
    if (kernel->prelinked && !instgen_add_entries(fatbin, kernel->prelinked + head,
                                                  instgen_fatbin_size(kernel->prelinked) - head))
        return instgen_fail_kernel(kernel->name, kernel->unit->source, INSTGEN_JIT_UNAVAILABLE,
                                   NULL);
    instgen_status status = instgen_add_code(jit, kernel, current, fatbin);
    for (int device = instgen_device_count(); status == INSTGEN_OK && device-- > 0;) {
        int other = instgen_capability(device);
        if (other != current && instgen_is_new_kind(device) &&
            instgen_pick_ir(kernel->unit, other) &&
            instgen_add_code(jit, kernel, other, fatbin) != INSTGEN_OK)
            fprintf(stderr, "instgen: on sm_%d, %s\n", other, instgen_defer1_failure);
    }
    return status;
}

INSTGEN_RARE void instgen_register_code(instgen_stub *stub, const void *fatbin) {
    const instgen_fatbin_wrapper wrapper = {0x466243b1, 1, fatbin, NULL};
    stub->wrapper = wrapper;
    void **handle = instgen_cuda_register(&stub->wrapper);
    instgen_cuda_register_kernel(handle, stub->address, stub->symbol, stub->symbol, -1, NULL, NULL,
                                 NULL, NULL, NULL);
    instgen_cuda_register_end(handle);
    __atomic_store_n(&stub->handle, handle, __ATOMIC_RELEASE);
}

/* Loads a kernel, once however many threads ask. With no GPU it does nothing, and leaves the CUDA
 * runtime to say so. The task for the capability 0 is the lock. */
INSTGEN_RARE instgen_status instgen_load_kernel(instgen_jit *jit, instgen_stub *stub,
                                                instgen_deferred *kernel) {
    int current = instgen_current_capability();
    if (!current)
        return INSTGEN_OK;
    instgen_task *lock = instgen_claim(jit, &kernel->item, 0);
    if (!lock)
        return instgen_fail_kernel(kernel->name, kernel->unit->source, INSTGEN_JIT_UNAVAILABLE,
                                   NULL);
    instgen_binary fatbin = {NULL, 0};
    instgen_status status =
        stub->handle ? INSTGEN_OK : instgen_gather_code(jit, kernel, current, &fatbin);
    if (status == INSTGEN_OK && !stub->handle) {
        uint64_t start = instgen_now();
        instgen_register_code(stub, fatbin.bytes);
        instgen_jit_state *state = __atomic_load_n(&jit->state, __ATOMIC_ACQUIRE);
        if (state)
            instgen_count(&state->stats.load, start);
    } else {
        free(fatbin.bytes);
    }
    instgen_release(jit, lock);
    return status;
}

INSTGEN_RARE void instgen_describe_kernel(instgen_text *out, const instgen_recording *recording,
                                          uint32_t number) {
    const instgen_unit *unit = (const instgen_unit *)recording->owner;
    instgen_say(out, "\"" INSTGEN_KERNELS_AXIS "\": \"%s\"", unit->kernels[number].name);
}

/* The slow way of any use: records it, and loads the kernel. */
INSTGEN_LOCAL instgen_status instgen_use_stub(instgen_registry *registry, instgen_stub *stub) {
    instgen_deferred *kernel = instgen_kernel_of_stub(registry, stub);
    if (!kernel)
        return instgen_fail_kernel(stub->symbol, (const char *)(stub->owner->record + 1),
                                   INSTGEN_NO_IMAGE, "no architecture's code defines it");
    const instgen_unit *unit = kernel->unit;
    instgen_recorder *recorder = &stub->owner->recorder;
    instgen_recording *recording = instgen_recording_of(
        recorder, INSTGEN_KERNELS_SPEC, unit, instgen_describe_kernel, unit->kernel_count, 0);
    if (recording) {
        uint32_t number = (uint32_t)(kernel - unit->kernels);
        instgen_publish_call(recorder, number, instgen_count_call(recording, number));
    }
    instgen_status status = __atomic_load_n(&stub->handle, __ATOMIC_ACQUIRE)
                                ? INSTGEN_OK
                                : instgen_load_kernel(&registry->jit, stub, kernel);
    if (!recording && __atomic_load_n(&stub->handle, __ATOMIC_ACQUIRE))
        __atomic_store_n(&stub->ready, true, __ATOMIC_RELEASE);
    return status;
}

#endif
