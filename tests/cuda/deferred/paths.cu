// Takes each way to a kernel, with a kernel that nothing has used before.
#include "report.hpp"

#include <cooperative_groups.h>

#include <cstring>
#include <thread>
#include <vector>

static const __device__ int squares[] = {0, 1, 4, 9, 16};

template <int Value> __global__ void put(int *cell) {
    *cell = Value;
}

static __global__ void look_up(int *cell, int index) {
    *cell = squares[index];
}

namespace {
__global__ void architecture(int *cell) {
#ifdef __CUDA_ARCH__
    *cell = __CUDA_ARCH__;
#endif
#ifdef __CUDACC_RDC__
    *cell = -1;
#endif
}
} // namespace

// The name of one is the start of the other's.
extern "C" __global__ void name(int *cell) {
    *cell = 1;
}

extern "C" __global__ void name_longer(int *cell) {
    *cell = 2;
}

template <int Tag> __global__ void use_much_shared_memory(int *cell, int last) {
    extern __shared__ int words[];
    words[last] = last + Tag;
    __syncthreads();
    *cell = words[last];
}

__global__ void across_the_grid(int *cell) {
    const auto grid = cooperative_groups::this_grid();
    if (grid.thread_rank() == 0)
        *cell = 100;
    grid.sync();
    atomicAdd(cell, 1);
}

template <int Tag> __global__ void count(int *cell) {
    atomicAdd(cell, 1);
}

static void launch(int *cell) {
    void *arguments[] = {&cell};
    put<1><<<1, 1>>>(cell);
    report("chevrons", cell);
    look_up<<<1, 1>>>(cell, 3);
    report("constant table", cell);
    architecture<<<1, 1>>>(cell);
    report("architecture", cell);
    name<<<1, 1>>>(cell);
    report("short name", cell);
    name_longer<<<1, 1>>>(cell);
    report("long name", cell);
    cudaLaunchKernel(put<2>, 1, 1, arguments);
    report("by address", cell);
    cudaLaunchConfig_t config = {1, 1};
    cudaLaunchKernelEx(&config, put<3>, cell);
    report("with a config", cell);
    cudaLaunchCooperativeKernel(across_the_grid, 4, 32, arguments);
    report("cooperative", cell);
    cudaKernel_t handle = nullptr;
    cudaGetKernel(&handle, put<4>);
    cudaLaunchKernel(static_cast<const void *>(handle), 1, 1, arguments, 0, nullptr);
    report("by handle", cell);
    launch_from_host_code(reinterpret_cast<const void *>(put<5>), cell);
    put<6><<<1, 4096>>>(cell);
    report("too many threads", cell);
}

static void ask(int *cell) {
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, put<10>);
    int blocks = 0, with_flags = 0, cluster = 0, clusters = 0;
    size_t room = 0, offset = 9, size = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, put<11>, 256, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&with_flags, put<12>, 256, 0, 0);
    cudaOccupancyAvailableDynamicSMemPerBlock(&room, put<13>, 4, 256);
    cudaFuncGetParamInfo(reinterpret_cast<const void *>(put<14>), 0, &offset, &size);
    const char *symbol = "";
    cudaFuncGetName(&symbol, put<15>);
    cudaFunction_t function = nullptr;
    cudaGetFuncBySymbol(&function, reinterpret_cast<const void *>(put<16>));
    cudaFuncSetCacheConfig(put<17>, cudaFuncCachePreferL1);
    std::printf("PTX %d, code %d; %d and %d blocks; %zu bytes; %zu at %zu; %s; %d\n",
                attributes.ptxVersion, attributes.binaryVersion, blocks, with_flags, room, size,
                offset, symbol, function != nullptr);
    report("questions", cell);
    cudaLaunchAttribute pairs = {cudaLaunchAttributeClusterDimension};
    pairs.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t config = {8, 32, 0, nullptr, &pairs, 1};
    cudaOccupancyMaxPotentialClusterSize(&cluster, put<18>, &config);
    cudaOccupancyMaxActiveClusters(&clusters, put<19>, &config);
    std::printf("clusters of %d; %d pairs\n", cluster, clusters);
    report("clusters", cell);

    const int bytes = 60 << 10, last = bytes / 4 - 1;
    const auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
    cudaFuncSetAttribute(use_much_shared_memory<0>, limit, bytes);
    cudaFuncSetAttribute(use_much_shared_memory<1>, limit, bytes); // and never launched
    use_much_shared_memory<0><<<1, 1, bytes>>>(cell, last);
    report("attribute", cell);
    cudaFuncSetAttribute(use_much_shared_memory<2>, limit, 1 << 30);
    report("attribute out of range", cell);
}

static void run_graph(cudaGraph_t graph, const char *step, int *cell) {
    cudaGraphExec_t executable = nullptr;
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, nullptr);
    report(step, cell);
    cudaGraphExecDestroy(executable);
}

static void use_graphs(int *cell) {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    put<20><<<1, 1, 0, stream>>>(cell);
    cudaStreamEndCapture(stream, &graph);
    run_graph(graph, "first launch in a capture", cell);

    cudaGraphNode_t node;
    size_t one = 1;
    cudaKernelNodeParams kernel = {};
    cudaGraphGetNodes(graph, &node, &one);
    cudaGraphKernelNodeGetParams(node, &kernel);
    std::printf("the node has the stub: %d\n", kernel.func == reinterpret_cast<void *>(put<20>));
    void *arguments[] = {&cell};
    kernel = {reinterpret_cast<void *>(put<21>), 1, 1, 0, arguments, nullptr};
    cudaGraphKernelNodeSetParams(node, &kernel);
    run_graph(graph, "changed node", cell);
    cudaGraphNode_t first = node;
    kernel.func = reinterpret_cast<void *>(put<22>);
    cudaGraphAddKernelNode(&node, graph, &first, 1, &kernel);
    run_graph(graph, "added node", cell);

    cudaGraphNodeParams any = {cudaGraphNodeTypeKernel};
    any.kernel.func = reinterpret_cast<void *>(put<23>);
    any.kernel.gridDim = any.kernel.blockDim = dim3(1);
    any.kernel.kernelParams = arguments;
    first = node;
#if CUDART_VERSION >= 13000
    cudaGraphAddNode(&node, graph, &first, nullptr, 1, &any);
#else
    cudaGraphAddNode(&node, graph, &first, 1, &any);
#endif
    run_graph(graph, "added node of any type", cell);
    any.kernel.func = reinterpret_cast<void *>(put<24>);
    cudaGraphNodeSetParams(node, &any);
    run_graph(graph, "changed node of any type", cell);

    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph);
    kernel.func = reinterpret_cast<void *>(put<25>);
    cudaGraphExecKernelNodeSetParams(executable, node, &kernel);
    cudaGraphLaunch(executable, stream);
    report("changed executable", cell);
    any.kernel.func = reinterpret_cast<void *>(put<26>);
    cudaGraphExecNodeSetParams(executable, node, &any);
    cudaGraphLaunch(executable, stream);
    report("changed executable of any type", cell);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
}

static void race(int *cell) {
    cudaMemset(cell, 0, sizeof *cell);
    std::vector<std::thread> threads;
    for (int i = 0; i < 12; i++)
        threads.emplace_back([=] {
            void (*const kernels[])(int *) = {count<0>, count<1>, count<2>, count<3>};
            for (int turn = 0; turn < 400; turn++)
                kernels[(turn + i) % 4]<<<1, 1>>>(cell);
        });
    for (std::thread &thread : threads)
        thread.join();
    report("threads", cell);
}

// With `unrecorded` it launches only a
// kernel that no other run uses.
int main(int argc, char **argv) {
    int *cell = nullptr;
    cudaMalloc(&cell, sizeof *cell);
    cudaMemset(cell, 0, sizeof *cell);
    if (argc > 1 && std::strcmp(argv[1], "unrecorded") == 0) {
        put<99><<<1, 1>>>(cell);
        report("unrecorded", cell);
        use_shared_state(cell);
        return 0;
    }
    launch(cell);
    ask(cell);
    use_graphs(cell);
    race(cell);
    use_fast_math(cell);
    use_shared_state(cell);
    cudaDeviceReset();
    cudaMalloc(&cell, sizeof *cell);
    put<1><<<1, 1>>>(cell);
    report("after a reset", cell);
    put<30><<<1, 1>>>(cell);
    report("first launch after a reset", cell);
    cudaFree(cell);
}
