/* The functions of the CUDA runtime that take a kernel. `instgen defer` points an object's calls of
 * each at a function of link/redirect.h, which first makes sure that the kernel is linked. */
#ifndef INSTGEN_RUNTIME_LINK_CALLS_H
#define INSTGEN_RUNTIME_LINK_CALLS_H

/* What those functions' names start with. The number is the version of the record's format, and of
 * all that copies of this runtime share. */
#define INSTGEN_DEFER_PREFIX "instgen_defer1_"

/* These two serve <<<>>>. */
#define INSTGEN_LAUNCH_CALLS " cudaLaunchKernel cudaLaunchKernel_ptsz "

/* The others: X(name, parameters, arguments, the kernel). Enums are ints, and handles are pointers.
 */
// clang-format off
#define INSTGEN_KERNEL_CALLS(X) \
    X(cudaLaunchCooperativeKernel, (const void *f, instgen_dim3 a, instgen_dim3 b, void *c, size_t d, void *e), (f, a, b, c, d, e), f) \
    X(cudaLaunchCooperativeKernel_ptsz, (const void *f, instgen_dim3 a, instgen_dim3 b, void *c, size_t d, void *e), (f, a, b, c, d, e), f) \
    X(cudaLaunchKernelExC, (void *a, const void *f, void *b), (a, f, b), f) \
    X(cudaLaunchKernelExC_ptsz, (void *a, const void *f, void *b), (a, f, b), f) \
    X(cudaLaunchCooperativeKernelMultiDevice, (void *p, unsigned a, unsigned b), (p, a, b), instgen_first_pointer(p)) \
    X(cudaFuncGetAttributes, (void *a, const void *f), (a, f), f) \
    X(cudaFuncGetName, (void *a, const void *f), (a, f), f) \
    X(cudaFuncGetParamCount, (const void *f, void *a), (f, a), f) \
    X(cudaFuncGetParamInfo, (const void *f, size_t a, void *b, void *c), (f, a, b, c), f) \
    X(cudaFuncSetAttribute, (const void *f, int a, int b), (f, a, b), f) \
    X(cudaFuncSetCacheConfig, (const void *f, int a), (f, a), f) \
    X(cudaFuncSetSharedMemConfig, (const void *f, int a), (f, a), f) \
    X(cudaOccupancyMaxActiveBlocksPerMultiprocessor, (void *a, const void *f, int b, size_t c), (a, f, b, c), f) \
    X(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, (void *a, const void *f, int b, size_t c, unsigned d), (a, f, b, c, d), f) \
    X(cudaOccupancyAvailableDynamicSMemPerBlock, (void *a, const void *f, int b, int c), (a, f, b, c), f) \
    X(cudaOccupancyMaxPotentialClusterSize, (void *a, const void *f, void *b), (a, f, b), f) \
    X(cudaOccupancyMaxActiveClusters, (void *a, const void *f, void *b), (a, f, b), f) \
    X(cudaGetKernel, (void *a, const void *f), (a, f), f) \
    X(cudaGetFuncBySymbol, (void *a, const void *f), (a, f), f) \
    X(cudaGraphAddKernelNode, (void *a, void *b, void *c, size_t d, void *p), (a, b, c, d, p), instgen_first_pointer(p)) \
    X(cudaGraphKernelNodeSetParams, (void *a, void *p), (a, p), instgen_first_pointer(p)) \
    X(cudaGraphExecKernelNodeSetParams, (void *a, void *b, void *p), (a, b, p), instgen_first_pointer(p)) \
    X(cudaGraphAddNode, (void *a, void *b, void *c, void *d, void *e, void *p), (a, b, c, d, e, p), instgen_node_kernel(instgen_cuda_major() < 13 ? e : p)) \
    X(cudaGraphAddNode_v2, (void *a, void *b, void *c, void *d, size_t e, void *p), (a, b, c, d, e, p), instgen_node_kernel(p)) \
    X(cudaGraphNodeSetParams, (void *a, void *p), (a, p), instgen_node_kernel(p)) \
    X(cudaGraphExecNodeSetParams, (void *a, void *b, void *p), (a, b, p), instgen_node_kernel(p))
// clang-format on

#endif
