
// For instgen calibrate: these name each row's kernel in the PTX, whose length hints at its cost.
{{#kernels}}
extern "C" __device__ const instgen_function instgen_sample_{{number}} =
    reinterpret_cast<instgen_function>({{address}});
{{/kernels}}
