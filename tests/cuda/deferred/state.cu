// Its kernels share variables and a function's address, so it must be compiled whole.
#include "report.hpp"

__constant__ int step;
__device__ int total;
__device__ int (*operation)(int);

__device__ int twice(int x) {
    return 2 * x;
}

__global__ void add_step() {
    total += step;
    operation = twice;
}

__global__ void read_total(int *cell) {
    *cell = operation(total);
}

void use_shared_state(int *cell) {
    const int seven = 7;
    cudaMemcpyToSymbol(step, &seven, sizeof seven);
    add_step<<<1, 1>>>();
    add_step<<<1, 1>>>();
    read_total<<<1, 1>>>(cell);
    report("shared state", cell);
}
