// bare ARCHITECTURE INSTANCE: the milliseconds that NVRTC alone takes from source to cubin, with
// the library and the CUDA context there already, and the least <stdint.h> that will do.
#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

int main(int argc, char **argv) {
    if (argc != 3 || cudaFree(nullptr))
        return 2;
    const char *name = "stdint.h";
    const char *text = "#pragma once\ntypedef signed char int8_t; typedef unsigned char uint8_t;"
                       "typedef unsigned short uint16_t; typedef int int32_t;"
                       "typedef unsigned uint32_t; typedef long int64_t;"
                       "typedef unsigned long uint64_t;";
    const std::string arch = std::string("-arch=sm_") + argv[1],
                      address = std::string("&") + argv[2];
    const char *options[] = {arch.c_str(), "-std=c++17", "-DNDEBUG",
                             "--no-cache", "-I" KERNELS, "-I" TOOLKIT};

    const auto start = std::chrono::steady_clock::now();
    nvrtcProgram program;
    size_t size = 0;
    if (nvrtcCreateProgram(&program, "#include <ivfpq_scan.cuh>\n", "bare.cu", 1, &text, &name) ||
        nvrtcAddNameExpression(program, address.c_str()) ||
        nvrtcCompileProgram(program, int(std::size(options)), options) ||
        nvrtcGetCUBINSize(program, &size))
        return 1;
    std::vector<char> cubin(size);
    if (nvrtcGetCUBIN(program, cubin.data()) || nvrtcDestroyProgram(&program))
        return 1;
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::printf("%.3f\n", time.count());
    return 0;
}
