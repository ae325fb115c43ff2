// A file that nvcc never sees is handed a deferred kernel.
#include "report.hpp"

void launch_from_host_code(const void *kernel, int *cell) {
    void *arguments[] = {&cell};
    cudaLaunchKernel(kernel, 1, 1, arguments, 0, nullptr);
    report("from C++", cell);
}
