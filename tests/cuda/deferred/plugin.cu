static __global__ void scale(int *cell, int x) {
    *cell = FACTOR * x;
}

extern "C" int plugin_scale(int x) {
    int *cell = nullptr;
    cudaMalloc(&cell, sizeof *cell);
    scale<<<1, 1>>>(cell, x);
    cudaMemcpy(&x, cell, sizeof x, cudaMemcpyDeviceToHost);
    cudaFree(cell);
    return cudaGetLastError() == cudaSuccess ? x : -1;
}
