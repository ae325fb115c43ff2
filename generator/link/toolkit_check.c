#include "link/toolkit_check.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

#define LARGEST_HEADER ((size_t)64 << 20)
#define OLDEST_MAJOR 12
#define OLDEST_MINOR 8

/* What the headers must hold, white space aside. */
static const struct {
    const char *header, *text;
} expected[] = {
    {"crt/host_runtime.h", "void**CUDARTAPI__cudaRegisterFatBinary(void*fatCubin);"},
    {"crt/host_runtime.h", "voidCUDARTAPI__cudaRegisterFatBinaryEnd(void**fatCubinHandle);"},
    {"crt/host_runtime.h", "voidCUDARTAPI__cudaUnregisterFatBinary(void**fatCubinHandle);"},
    {"crt/host_runtime.h",
     "voidCUDARTAPI__cudaRegisterFunction(void**fatCubinHandle,constchar*hostFun,char*deviceFun,"
     "constchar*deviceName,intthread_limit,uint3*tid,uint3*bid,dim3*bDim,dim3*gDim,int*wSize);"},
    {"crt/host_runtime.h",
     "__cudaRegisterFunction(handle,(constchar*)funptr,(char*)__device_fun(fun),"
     "#fun,-1,(uint3*)0,(uint3*)0,(dim3*)0,(dim3*)0,(int*)0)"},
    {"crt/host_runtime.h", "__REGISTERFUNCNAME(__NV_MODULE_ID)((void(*)(void**))(X),(void*)&__"
                           "FATIDNAME(__NV_MODULE_ID),"},
    {"crt/device_functions.h", "cudaError_tCUDARTAPI__cudaGetKernel(cudaKernel_t*,constvoid*);"},
    {"crt/device_functions.h",
     "cudaError_tCUDARTAPI__cudaLaunchKernel(cudaKernel_tkernel,dim3gridDim,dim3blockDim,void**"
     "args,size_tsharedMem,cudaStream_tstream);"},
    {"fatbinary_section.h", "#defineFATBINC_MAGIC0x466243B1#defineFATBINC_VERSION1#"},
    {"fatbinary_section.h",
     "{intmagic;intversion;constunsignedlonglong*data;void*filename_or_fatbins;"},
};

/* Empty if it cannot be read. */
static const char *without_spaces(const NvccSteps *steps, const char *header) {
    Buffer text = {0};
    if (!steps->include || file_read(file_join(steps->include, header), LARGEST_HEADER, &text))
        return "";
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++)
        if (text.text[i] > ' ')
            text.text[length++] = text.text[i];
    return arena_copy(buffer_text(&text), length);
}

const char *toolkit_check_entry_points(const NvccSteps *steps) {
    if (steps->major < OLDEST_MAJOR ||
        (steps->major == OLDEST_MAJOR && steps->minor < OLDEST_MINOR))
        return arena_format("deferring needs CUDA %d.%d or later, and this is %d.%d", OLDEST_MAJOR,
                            OLDEST_MINOR, steps->major, steps->minor);
    const char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        if (!i || !text_equal(expected[i].header, expected[i - 1].header))
            text = without_spaces(steps, expected[i].header);
        if (!strstr(text, expected[i].text))
            return arena_format("CUDA %d.%d registers kernels in a way that this instgen does not "
                                "know: its %s lacks %s",
                                steps->major, steps->minor, expected[i].header, expected[i].text);
    }
    return NULL;
}

const char *toolkit_check_takes_kernel(const NvccSteps *steps, Strings functions) {
    const char *header = functions.count ? without_spaces(steps, "cuda_runtime_api.h") : "";
    for (size_t i = 0; i < functions.count; i++) {
        const char *declared = strstr(header, arena_format("CUDARTAPI%s(", functions.items[i]));
        const char *text = declared ? arena_copy(declared, strcspn(declared, ";")) : "";
        if (strstr(text, "constvoid*func") || strstr(text, "constvoid*entryFunc"))
            return functions.items[i];
    }
    return NULL;
}
