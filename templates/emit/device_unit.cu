#ifndef __CUDA_ARCH__
// With -fatbin the host side is only preprocessed, and only for a dependency file.
static_assert(false, "instgen: this is a unit of --mode device. Compile it with nvcc -fatbin -c, "
                     "and link the object that instgen embed makes of the result.");
#elif defined(__CUDACC_RDC__)
#error instgen: a unit of --mode device has no device link, so it cannot take -rdc. Use --mode objects.
#elif defined(__NVCC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1208
#error instgen: a unit of --mode device needs nvcc 12.8 or later. Use --mode objects.
#else
// -D__CUDA_RUNTIME_H__ keeps nvcc from reading that header for the host side too.
#if __CUDA_RUNTIME_H__ + 0
#undef __CUDA_RUNTIME_H__
#include <cuda_runtime.h>
#endif

{{>unit_head.hpp}}

// These instantiate the kernels. instgen embed writes the slots that are linked (slot format {{slot_format}}).
typedef void (*instgen_function)(void);
{{#instances}}

/* {{#of_spec}}{{of_spec}}: {{/of_spec}}{{*row}} */
extern "C" const instgen_function {{slot}} =
    reinterpret_cast<instgen_function>({{address}});
{{/instances}}
{{^instances}}
extern "C" __global__ void instgen_only_checks() {} // tells instgen embed that no row is missing
{{/instances}}
{{#parts}}
{{>assertions.hpp}}
{{/parts}}
{{>kernel_names.cu}}
#endif
