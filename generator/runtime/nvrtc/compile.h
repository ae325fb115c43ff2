/* Opens NVRTC, and runs one compile. Its functions are declared here, so no header is needed. */
#ifndef INSTGEN_RUNTIME_NVRTC_COMPILE_H
#define INSTGEN_RUNTIME_NVRTC_COMPILE_H

#include "runtime/load/supply.h"
#include "runtime/nvrtc/bundle.h"
#include "runtime/nvrtc/mend.h"

#define INSTGEN_MOST_ARCHS 256
#define INSTGEN_LAST_MINOR 20

/* The second library of a version of NVRTC, which lies beside the first. */
INSTGEN_RARE char *instgen_nvrtc_builtins(char *path, const char *file, int major, int minor) {
    return instgen_path(path, "%.*s/libnvrtc-builtins.so.%d.%d", (int)(strrchr(file, '/') - file),
                        file, major, minor);
}

INSTGEN_RARE bool instgen_nvrtc_is_recent(const char *file, int major, int minor) {
    char path[INSTGEN_PATH_SIZE];
    for (; minor <= INSTGEN_LAST_MINOR; minor++)
        if (access(instgen_nvrtc_builtins(path, file, major, minor), R_OK) == 0)
            return true;
    return false;
}

INSTGEN_LOCAL const instgen_tool instgen_nvrtc_tool = {
    "NVRTC", "libnvrtc", "INSTGEN_NVRTC", "nvrtcVersion", "cuda_nvrtc", instgen_nvrtc_is_recent};

/* Each function returns 0 for success. */
typedef struct {
    int (*version)(int *major, int *minor);
    int (*arch_count)(int *count);
    int (*archs)(int *numbers);
    int (*create)(void **program, const char *source, const char *name, int count,
                  const char *const *texts, const char *const *names);
    int (*destroy)(void **program);
    int (*add_name)(void *program, const char *expression);
    int (*compile)(void *program, int count, const char *const *options);
    int (*lowered_name)(void *program, const char *expression, const char **name);
    int (*log_size)(void *program, size_t *size);
    int (*log)(void *program, char *text);
    int (*cubin_size)(void *program, size_t *size);
    int (*cubin)(void *program, char *bytes);
    int (*ptx_size)(void *program, size_t *size);
    int (*ptx)(void *program, char *text);
} instgen_nvrtc_calls;

typedef struct {
    instgen_nvrtc_calls call;
    int archs[INSTGEN_MOST_ARCHS]; /* the architectures that it knows, in order */
    int arch_count;                /* 0 until it is open */
    int minor;                     /* of its version */
    bool has_cache; /* it would start the driver, to keep a second copy of each kernel */
    bool has_pch;   /* it can precompile headers */
} instgen_nvrtc;

/* One compile. */
typedef struct {
    const instgen_pairs *headers;
    const char *folders; /* of the toolkit's headers, as in instgen_headers */
    const instgen_recipe *recipe;
    instgen_target target;
    const char *prologue;
    const char *const *addresses; /* the kernels to instantiate */
    size_t address_count;
    const char *extra; /* one more option, or NULL */
} instgen_compilation;

/* Returns NULL, or the reason for a failure. The library stays open for good. */
INSTGEN_RARE const char *instgen_open_nvrtc(instgen_nvrtc *nvrtc, const char *file) {
    static const char names[] = /* in the order of instgen_nvrtc_calls */
        "Version\0GetNumSupportedArchs\0GetSupportedArchs\0CreateProgram\0DestroyProgram\0"
        "AddNameExpression\0CompileProgram\0GetLoweredName\0GetProgramLogSize\0GetProgramLog\0"
        "GetCUBINSize\0GetCUBIN\0GetPTXSize\0GetPTX\0";
    char text[INSTGEN_PATH_SIZE], *slot = (char *)&nvrtc->call;
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return dlerror();
    for (const char *name = names; *name; name += strlen(name) + 1, slot += sizeof library) {
        void *function = dlsym(library, instgen_path(text, "nvrtc%s", name));
        if (!function)
            return dlerror();
        memcpy(slot, (const void *)&function, sizeof function);
    }
    int major = 0, minor = 0, count = 0;
    if (nvrtc->call.version(&major, &minor) || nvrtc->call.arch_count(&count) || count < 1 ||
        count > INSTGEN_MOST_ARCHS || nvrtc->call.archs(nvrtc->archs))
        return "it names no version or no architectures";
    /* NVRTC opens this by its bare name, which fails outside the loader's path. */
    dlopen(instgen_nvrtc_builtins(text, file, major, minor), RTLD_LAZY | RTLD_LOCAL);
    nvrtc->has_pch = dlsym(library, "nvrtcGetPCHCreateStatus") != NULL;
    nvrtc->has_cache = major * 100 + minor >= 1209;
    nvrtc->minor = minor;
    nvrtc->arch_count = count;
    return NULL;
}

/* A GPU that NVRTC does not know gets the PTX of an earlier one, which its driver compiles. This is
 * that architecture, or 0 for machine code. */
INSTGEN_RARE int instgen_ptx_arch(const instgen_nvrtc *nvrtc, instgen_target target) {
    int earlier = 0;
    for (int i = 0; i < nvrtc->arch_count && nvrtc->archs[i] <= target.number; i++) {
        if (nvrtc->archs[i] == target.number || *target.suffix)
            return 0;
        earlier = instgen_is_tegra(nvrtc->archs[i]) ? earlier : nvrtc->archs[i];
    }
    return earlier;
}

/* NULL on failure. NVRTC copies the texts. */
INSTGEN_RARE void *instgen_create_program(const instgen_nvrtc *nvrtc,
                                          const instgen_compilation *job, const char *source) {
    const instgen_pairs *headers = job->headers;
    const char **texts = (const char **)calloc(2 * (size_t)headers->count + 1, sizeof *texts);
    if (!texts)
        return NULL;
    const char **mended = texts + headers->count;
    for (uint32_t i = 0; i < headers->count; i++) {
        texts[i] = headers->values[i];
        if (*texts[i] != INSTGEN_MEND_MARK)
            continue;
        mended[i] = instgen_mend(headers->names[i], texts[i], job->folders);
        texts[i] = mended[i] ? mended[i] : "#error cannot open source file of the toolkit\n";
    }
    void *program = NULL;
    if (nvrtc->call.create(&program, source, "instgen.cu", (int)headers->count, texts,
                           headers->names))
        program = NULL;
    for (uint32_t i = 0; i < headers->count; i++)
        free((void *)mended[i]);
    free((void *)texts);
    return program;
}

INSTGEN_RARE int instgen_run_nvrtc(const instgen_nvrtc *nvrtc, const instgen_compilation *job,
                                   void *program) {
    int ptx = instgen_ptx_arch(nvrtc, job->target);
    char *lines = instgen_format("%s\n-arch=%s_%d%s", job->recipe->options, ptx ? "compute" : "sm",
                                 ptx ? ptx : job->target.number, job->target.suffix);
    for (const char *folder = job->folders, *end; lines && (end = strchr(folder, '\n')) != NULL;
         folder = end + 1) {
        char *longer = instgen_format("%s\n-I%.*s", lines, (int)(end - folder), folder);
        free(lines);
        lines = longer;
    }
    const char **options = lines ? (const char **)calloc(strlen(lines) + 2, sizeof *options) : NULL;
    char *rest = NULL;
    int count = 0, error = 1;
    if (options) {
        for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
            options[count++] = line;
        if (nvrtc->has_cache)
            options[count++] = "--no-cache";
        if (job->extra)
            options[count++] = job->extra;
        error = nvrtc->call.compile(program, count, options);
    }
    free((void *)options);
    free(lines);
    return error;
}

INSTGEN_RARE bool instgen_take_binary(const instgen_nvrtc *nvrtc, const instgen_compilation *job,
                                      void *program, instgen_binary *binary) {
    const instgen_nvrtc_calls *call = &nvrtc->call;
    bool ptx = instgen_ptx_arch(nvrtc, job->target) != 0;
    const char *symbol = NULL;
    size_t size = 0;
    if (call->lowered_name(program, job->addresses[0], &symbol) ||
        (ptx ? call->ptx_size : call->cubin_size)(program, &size) || !size)
        return false;
    size_t start = strlen(symbol) + 1;
    char *bytes = (char *)malloc(start + size);
    if (!bytes || (ptx ? call->ptx : call->cubin)(program, bytes + start)) {
        free(bytes);
        return false;
    }
    memcpy(bytes, symbol, start);
    binary->bytes = bytes;
    binary->size = start + size;
    return true;
}

/* NVRTC's messages, which the caller frees; NULL if there is no program or no memory. */
INSTGEN_RARE char *instgen_program_log(const instgen_nvrtc *nvrtc, void *program) {
    size_t size = 0;
    char *log =
        program && !nvrtc->call.log_size(program, &size) ? (char *)calloc(size + 1, 1) : NULL;
    if (log)
        nvrtc->call.log(program, log);
    return log;
}

/* Sets `*binary`, if that is not NULL, to the first kernel: its symbol, a NUL, and then its code.
 * After a failure `*log` is NULL or holds NVRTC's messages, which the caller frees. */
INSTGEN_RARE bool instgen_compile(const instgen_nvrtc *nvrtc, const instgen_compilation *job,
                                  instgen_binary *binary, char **log) {
    const instgen_nvrtc_calls *call = &nvrtc->call;
    char *source = instgen_format("%s%s\n", job->recipe->source, job->prologue);
    void *program = source ? instgen_create_program(nvrtc, job, source) : NULL;
    bool done = program != NULL;
    for (size_t i = 0; done && i < job->address_count; i++)
        done = !call->add_name(program, job->addresses[i]);
    done = done && !instgen_run_nvrtc(nvrtc, job, program) &&
           (!binary || instgen_take_binary(nvrtc, job, program, binary));
    *log = done ? NULL : instgen_program_log(nvrtc, program);
    if (program)
        call->destroy(&program);
    free(source);
    return done;
}

#endif
