/* Prints what the runtime's search finds for CUDA 99.5, which no machine has installed:
 *   search nvrtc|nvjitlink HEADERS [LIBRARY_TO_LOAD] */
#include "runtime/link/nvjitlink.h"
#include "runtime/nvrtc/compile.h"

int main(int argc, char **argv) {
    static instgen_toolkit toolkit;
    if (argc < 3 || (argc > 3 && !dlopen(argv[3], RTLD_LAZY)))
        return 2;
    bool is_nvrtc = strcmp(argv[1], "nvrtc") == 0;
    instgen_find_toolkit(&toolkit, is_nvrtc ? &instgen_nvrtc_tool : &instgen_nvjitlink_tool, 99, 5,
                         argv[2], NULL);
    printf("%s\n%s\n%s", toolkit.library, toolkit.headers.missing, toolkit.headers.folders);
    return 0;
}
