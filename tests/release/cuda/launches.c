#include "launches.h"

Launch launched;

int cudaLaunchKernel(const void *kernel, Extent grid, Extent block, void **arguments,
                     size_t shared_bytes, void *stream) {
    enum { MOST_THREADS = 1024, INVALID_CONFIGURATION = 9 };
    launched = (Launch){kernel,
                        grid,
                        block,
                        shared_bytes,
                        stream,
                        *(float **)arguments[0],
                        *(int *)arguments[1],
                        *(float *)arguments[2]};
    return block.x > MOST_THREADS ? INVALID_CONFIGURATION : 0;
}
