/* The functions that objects call in place of the CUDA runtime's, once `instgen defer` has seen
 * them. They are hidden, so each shared library has its own, bound to its own CUDA runtime. They
 * are weak, since two static libraries in one program each bring a copy. */
#ifndef INSTGEN_RUNTIME_LINK_REDIRECT_H
#define INSTGEN_RUNTIME_LINK_REDIRECT_H

#include "runtime/link/calls.h"
#include "runtime/link/libraries.h"

#ifdef __cplusplus
#define INSTGEN_REDIRECTED extern "C" __attribute__((weak, visibility("hidden")))
#else
#define INSTGEN_REDIRECTED __attribute__((weak, visibility("hidden")))
#endif

/* Passed as dim3 is. */
typedef struct {
    unsigned x, y, z;
} instgen_dim3;

static instgen_status instgen_load_stub(instgen_stub *stub);

static instgen_link_source instgen_own_source;
static instgen_registry instgen_own = {
    NULL,
    INSTGEN_JIT_INITIALIZER(&instgen_linker_maker, &instgen_own_source),
    &instgen_own_source,
    NULL,
    NULL,
    NULL,
    instgen_load_stub,
    NULL};

static instgen_status instgen_load_stub(instgen_stub *stub) {
    return instgen_use_stub(&instgen_own, stub);
}

/* At exit or dlclose, when nvcc's own code would unregister. */
INSTGEN_RARE void instgen_unregister_all(void) {
    instgen_remove_library(&instgen_own);
    const instgen_stub_table *table =
        __atomic_exchange_n(&instgen_own.stubs, NULL, __ATOMIC_ACQ_REL);
    for (size_t i = 0; table && i <= table->mask; i++) {
        instgen_stub *stub = table->places[i];
        if (stub && __atomic_load_n(&stub->handle, __ATOMIC_ACQUIRE)) {
            instgen_cuda_unregister(stub->handle);
            free((void *)(uintptr_t)stub->wrapper.fatbin); // NOLINT(performance-no-int-to-ptr)
        }
    }
    instgen_own.retired = table;
    for (instgen_registered_unit *unit = instgen_own.units; unit; unit = unit->next)
        instgen_end_recording(&unit->recorder);
    instgen_print_timing(&instgen_own.jit, "deferred kernels");
}

/* In place of __cudaRegisterLinkedBinary. The callback registers the unit's kernels and variables.
 */
INSTGEN_REDIRECTED void instgen_defer1_register_unit(void (*callback)(instgen_registered_unit *),
                                                     const instgen_fatbin_wrapper *wrapper) {
    instgen_registered_unit *unit = (instgen_registered_unit *)calloc(1, sizeof *unit);
    if (!unit)
        return;
    unit->record = (const instgen_record_head *)wrapper->fatbin;
    unit->next = instgen_own.units; /* the dynamic loader runs one constructor at a time */
    __atomic_store_n(&instgen_own.units, unit, __ATOMIC_RELEASE);
    if (!unit->next) {
        instgen_add_library(&instgen_own);
        atexit(instgen_unregister_all);
    }
    callback(unit);
}

/* In place of __cudaRegisterFunction, whose other arguments say nothing. */
INSTGEN_REDIRECTED void instgen_defer1_register_kernel(instgen_registered_unit *unit,
                                                       const void *stub, const char *function,
                                                       const char *symbol) {
    (void)function;
    instgen_add_stub(&instgen_own, unit, stub, symbol);
}

/* In place of __cudaRegisterVar. A deferred unit has only constants, and each kernel has a copy. */
INSTGEN_REDIRECTED void instgen_defer1_register_variable(void) {
}

/* For a table of --mode deferred: loads the kernel that a row gives, so that anyone can launch it.
 * Under `peek` it only reports this thread's last failure with that kernel. */
INSTGEN_REDIRECTED instgen_status instgen_defer1_load_row(instgen_code *code) {
    INSTGEN_THREAD_LOCAL const void *failed;
    INSTGEN_THREAD_LOCAL instgen_status status;
    instgen_stub *stub = instgen_find_stub(&instgen_own, code->address);
    code->error = instgen_defer1_failure;
    if (stub && code->peek)
        return stub == failed && !__atomic_load_n(&stub->handle, __ATOMIC_ACQUIRE) ? status
                                                                                   : INSTGEN_OK;
    status = stub ? instgen_load_stub(stub) : INSTGEN_OK;
    failed = stub;
    code->lasting = !stub || __atomic_load_n(&stub->ready, __ATOMIC_ACQUIRE);
    return status;
}

/* Makes sure that the CUDA runtime knows a kernel. Returns its stub if that failed. */
static __attribute__((noinline)) instgen_stub *instgen_before_call(const void *kernel) {
    instgen_stub *stub = instgen_find_stub(&instgen_own, kernel);
    if (!stub || __builtin_expect(__atomic_load_n(&stub->ready, __ATOMIC_ACQUIRE), 1))
        return NULL;
    return instgen_load_stub(stub) == INSTGEN_OK ? NULL : stub;
}

/* The CUDA runtime refuses a kernel that it does not know, which gives the caller an error by the
 * usual ways. It accepts one whose stub a whole unit shares, and then nothing is wrong. */
static __attribute__((noinline)) int instgen_after_call(instgen_stub *failed, int error) {
    if (failed && error && !__atomic_exchange_n(&failed->has_complained, true, __ATOMIC_RELAXED))
        fprintf(stderr, "instgen: %s\n", instgen_defer1_failure);
    return error;
}

/* The kernel of a cudaKernelNodeParams or a cudaLaunchParams. */
INSTGEN_LOCAL const void *instgen_first_pointer(const void *parameters) {
    return parameters ? *(const void *const *)parameters : NULL;
}

/* The kernel of a cudaGraphNodeParams, if it has one. */
INSTGEN_LOCAL const void *instgen_node_kernel(const void *parameters) {
    enum { KERNEL_NODE = 0, UNION_OFFSET = 16 };
    return parameters && *(const int *)parameters == KERNEL_NODE
               ? instgen_first_pointer((const char *)parameters + UNION_OFFSET)
               : NULL;
}

extern int instgen_cuda_version(int *version) INSTGEN_CUDA(cudaRuntimeGetVersion);

/* CUDA 13 gave cudaGraphAddNode one more parameter, and made stubs launch by a handle. */
INSTGEN_LOCAL int instgen_cuda_major(void) {
    static int known;
    int version = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (!version && instgen_cuda_version(&version) == 0)
        __atomic_store_n(&known, version, __ATOMIC_RELAXED);
    return version / 1000;
}

/* The real function is weak, since no version of CUDA has them all. */
// NOLINTBEGIN(bugprone-macro-parentheses): lists of parameters and arguments
#define INSTGEN_REDIRECT(name, parameters, arguments, kernel)                                      \
    extern int instgen_real_##name parameters INSTGEN_CUDA(name) __attribute__((weak));            \
    INSTGEN_REDIRECTED int instgen_defer1_##name parameters {                                      \
        instgen_stub *failed = instgen_before_call(kernel);                                        \
        return instgen_after_call(failed, instgen_real_##name arguments);                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

INSTGEN_KERNEL_CALLS(INSTGEN_REDIRECT)

typedef int instgen_launcher(const void *kernel, instgen_dim3 grid, instgen_dim3 block,
                             void *arguments, size_t shared_bytes, void *stream);

extern int instgen_cuda_launch_handle(const void **handle, const void *stub)
    INSTGEN_CUDA(__cudaGetKernel);

/* The handle by which nvcc's own stubs launch, to spare the CUDA runtime a search. NULL until the
 * kernel is ready. */
INSTGEN_LOCAL const void *instgen_launch_handle(const void *kernel) {
    instgen_stub *stub = instgen_find_stub(&instgen_own, kernel);
    const void *handle = stub ? __atomic_load_n(&stub->launch_handle, __ATOMIC_ACQUIRE) : NULL;
    if (handle || !stub || !__atomic_load_n(&stub->ready, __ATOMIC_ACQUIRE))
        return handle;
    if (instgen_cuda_major() < 13 || instgen_cuda_launch_handle(&handle, kernel) != 0)
        return NULL;
    __atomic_store_n(&stub->launch_handle, handle, __ATOMIC_RELEASE);
    return handle;
}

#define INSTGEN_REDIRECT_LAUNCH(name)                                                              \
    extern instgen_launcher instgen_real_##name INSTGEN_CUDA(name);                                \
    extern instgen_launcher instgen_by_handle_##name INSTGEN_CUDA(__##name);                       \
    INSTGEN_REDIRECTED int instgen_defer1_##name(const void *kernel, instgen_dim3 grid,            \
                                                 instgen_dim3 block, void *arguments,              \
                                                 size_t shared_bytes, void *stream) {              \
        const void *handle = instgen_launch_handle(kernel);                                        \
        if (handle)                                                                                \
            return instgen_by_handle_##name(handle, grid, block, arguments, shared_bytes, stream); \
        instgen_stub *failed = instgen_before_call(kernel);                                        \
        return instgen_after_call(                                                                 \
            failed, instgen_real_##name(kernel, grid, block, arguments, shared_bytes, stream));    \
    }

INSTGEN_REDIRECT_LAUNCH(cudaLaunchKernel)
INSTGEN_REDIRECT_LAUNCH(cudaLaunchKernel_ptsz)

#endif
