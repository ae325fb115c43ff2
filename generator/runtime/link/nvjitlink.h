/* Opens nvJitLink, and runs one link. Its functions are declared here, so no header is needed. */
#ifndef INSTGEN_RUNTIME_LINK_NVJITLINK_H
#define INSTGEN_RUNTIME_LINK_NVJITLINK_H

#include "runtime/load/supply.h"

/* A copy has the entry points of its own minor version, and of all earlier ones. */
INSTGEN_RARE bool instgen_nvjitlink_is_recent(const char *file, int major, int minor) {
    char symbol[INSTGEN_PATH_SIZE];
    size_t length, whole;
    char *head = instgen_read(file, INSTGEN_LIBRARY_HEAD, &length, &whole);
    instgen_path(symbol, "__nvJitLinkCreate_%d_%d", major, minor);
    bool is_recent = head && memmem(head, length, symbol, strlen(symbol) + 1);
    free(head);
    return is_recent;
}

INSTGEN_LOCAL const instgen_tool instgen_nvjitlink_tool = {
    "nvJitLink",        "libnvJitLink", "INSTGEN_NVJITLINK",
    "nvJitLinkVersion", "nvjitlink",    instgen_nvjitlink_is_recent};

/* Each function returns 0 for success. */
typedef struct {
    int (*create)(void **link, uint32_t count, const char *const *options);
    int (*destroy)(void **link);
    int (*add)(void *link, int kind, const void *bytes, size_t size, const char *name);
    int (*complete)(void *link);
    int (*cubin_size)(void *link, size_t *size);
    int (*cubin)(void *link, char *bytes);
    int (*ptx_size)(void *link, size_t *size);
    int (*ptx)(void *link, char *text);
    int (*log_size)(void *link, size_t *size);
    int (*log)(void *link, char *text);
} instgen_nvjitlink_calls;

typedef struct {
    instgen_nvjitlink_calls call;
    unsigned major, minor;
    bool is_open;
} instgen_nvjitlink;

/* nvJitLink's numbers for kinds of input. */
typedef enum {
    INSTGEN_INPUT_PTX = 2,
    INSTGEN_INPUT_IR = 3,
    INSTGEN_INPUT_FATBIN = 4
} instgen_input_kind;

typedef struct {
    instgen_input_kind kind;
    const void *bytes;
    size_t size;
    const char *name; /* for the log */
} instgen_link_input;

/* One link. */
typedef struct {
    const instgen_link_input *inputs;
    size_t input_count;
    const char *options; /* one a line */
    bool makes_ptx;      /* they include -ptx */
} instgen_link_job;

/* How a link ended. */
typedef enum { INSTGEN_LINKED, INSTGEN_OPTIONS_REFUSED, INSTGEN_LINK_FAILED } instgen_link_end;

INSTGEN_RARE char *instgen_say_too_old(const instgen_nvjitlink *linker, const char *file, int major,
                                       int minor) {
    return instgen_format("nvJitLink %u.%u (%s) cannot read the code of CUDA %d.%d; install "
                          "%d.%d or a later %d.x, or name its file in INSTGEN_NVJITLINK",
                          linker->major, linker->minor, file, major, minor, major, minor, major);
}

/* Opens the library for good, unless it is open, and checks that it reads the IR of a version of
 * CUDA. Sets `*error` if not. */
INSTGEN_RARE bool instgen_open_nvjitlink(instgen_nvjitlink *linker, const char *file, int major,
                                         int minor, char **error) {
    static const char names[] = /* in the order of instgen_nvjitlink_calls */
        "Create\0Destroy\0AddData\0Complete\0GetLinkedCubinSize\0GetLinkedCubin\0"
        "GetLinkedPtxSize\0GetLinkedPtx\0GetErrorLogSize\0GetErrorLog\0";
    void *library = linker->is_open ? NULL : dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    void *function = library ? dlsym(library, instgen_nvjitlink_tool.symbol) : NULL;
    if (function) {
        int (*version)(unsigned *major, unsigned *minor);
        memcpy((void *)&version, (const void *)&function, sizeof function);
        version(&linker->major, &linker->minor);
    }
    if ((function || linker->is_open) &&
        ((int)linker->major != major || (int)linker->minor < minor)) {
        *error = instgen_say_too_old(linker, file, major, minor);
        return false;
    }
    char text[INSTGEN_PATH_SIZE], *slot = (char *)&linker->call;
    for (const char *name = names; function && *name; name += strlen(name) + 1) {
        function = dlsym(library, instgen_path(text, "__nvJitLink%s_%d_0", name, major));
        memcpy(slot, (const void *)&function, sizeof function);
        slot += sizeof function;
    }
    linker->is_open = linker->is_open || function;
    if (!linker->is_open)
        *error = instgen_format("nvJitLink cannot be used: %s", dlerror());
    return linker->is_open;
}

INSTGEN_RARE int instgen_start_link(const instgen_nvjitlink *linker, const char *lines,
                                    void **link) {
    char *copy = instgen_format("%s", lines), *rest = NULL;
    const char **options = copy ? (const char **)calloc(strlen(copy) + 1, sizeof *options) : NULL;
    uint32_t count = 0;
    int error = -1;
    if (options) {
        for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
            options[count++] = line;
        error = linker->call.create(link, count, options);
    }
    free((void *)options);
    free(copy);
    return error;
}

INSTGEN_RARE int instgen_take_code(const instgen_nvjitlink *linker, void *link, bool is_ptx,
                                   instgen_binary *code) {
    const instgen_nvjitlink_calls *call = &linker->call;
    int error = (is_ptx ? call->ptx_size : call->cubin_size)(link, &code->size);
    code->bytes = error ? NULL : (char *)calloc(code->size + 1, 1);
    if (code->bytes && !(error = (is_ptx ? call->ptx : call->cubin)(link, code->bytes)))
        return 0;
    free(code->bytes);
    code->bytes = NULL;
    return error ? error : -1;
}

/* Sets `*code`, or else `*error` to a text with nvJitLink's log. The caller frees either. */
INSTGEN_RARE instgen_link_end instgen_link(const instgen_nvjitlink *linker,
                                           const instgen_link_job *job, instgen_binary *code,
                                           char **error) {
    const instgen_nvjitlink_calls *call = &linker->call;
    void *link = NULL;
    int refusal = instgen_start_link(linker, job->options, &link), result = refusal;
    for (const instgen_link_input *input = job->inputs;
         !result && input < job->inputs + job->input_count; input++)
        result = call->add(link, (int)input->kind, input->bytes, input->size, input->name);
    result = result ? result : call->complete(link);
    result = result ? result : instgen_take_code(linker, link, job->makes_ptx, code);
    if (result) {
        size_t size = 0;
        char *log = link && !call->log_size(link, &size) ? (char *)calloc(size + 1, 1) : NULL;
        if (log && size)
            call->log(link, log);
        *error = instgen_format("nvJitLink failed with error %d: %s", result, log ? log : "");
        free(log);
    }
    if (link)
        call->destroy(&link);
    return !result ? INSTGEN_LINKED : refusal ? INSTGEN_OPTIONS_REFUSED : INSTGEN_LINK_FAILED;
}

#endif
