/* Finds a library of the CUDA toolkit and the toolkit's headers, and tells their versions apart,
 * without loading the library. */
#ifndef INSTGEN_RUNTIME_LOAD_TOOLKIT_H
#define INSTGEN_RUNTIME_LOAD_TOOLKIT_H

#include "runtime/load/files.h"

#include <dlfcn.h>

/* A library's build ID, and the sizes of its segments, lie within this many bytes. */
#define INSTGEN_LIBRARY_HEAD 65536

/* A library that makes machine code: NVRTC or nvJitLink. */
typedef struct {
    const char *name;     /* for messages */
    const char *stem;     /* its file's name, up to ".so" */
    const char *variable; /* by which users name its file */
    const char *symbol;   /* any of its functions */
} instgen_tool;

typedef struct {
    const instgen_tool *tool;
    char soname[32];                 /* libnvrtc.so.13 */
    char library[INSTGEN_PATH_SIZE]; /* the tool's file; empty if it was not found */
    char include[INSTGEN_PATH_SIZE]; /* the headers; empty if they were not found or not needed */
    bool lacks_headers;              /* they are needed, and were not found */
    char stamp[48];                  /* differs between versions of the library and the headers */
} instgen_toolkit;

/* Takes the file as the tool's, unless that is known already. */
INSTGEN_RARE void instgen_try_library(instgen_toolkit *toolkit, const char *path) {
    if (!*toolkit->library && (access(path, R_OK) != 0 || !realpath(path, toolkit->library)))
        *toolkit->library = '\0';
}

INSTGEN_RARE void instgen_try_library_root(instgen_toolkit *toolkit, const char *root) {
    char path[INSTGEN_PATH_SIZE];
    instgen_try_library(toolkit, instgen_path(path, "%s/lib64/%s", root, toolkit->soname));
    instgen_try_library(toolkit, instgen_path(path, "%s/lib/%s", root, toolkit->soname));
}

INSTGEN_RARE void instgen_try_header_root(instgen_toolkit *toolkit, const char *root) {
    char path[INSTGEN_PATH_SIZE];
    if (!*toolkit->include &&
        access(instgen_path(path, "%s/include/cuda_runtime_api.h", root), R_OK) == 0)
        instgen_path(toolkit->include, "%s/include", root);
}

/* Offers each place where a toolkit may be installed. */
INSTGEN_RARE void instgen_try_roots(instgen_toolkit *toolkit,
                                    void (*try_root)(instgen_toolkit *, const char *)) {
    static const char *const variables[] = {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX"};
    char path[INSTGEN_PATH_SIZE];
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        if (instgen_setting(variables[i]))
            try_root(toolkit, instgen_setting(variables[i]));
    for (const char *folder = instgen_setting("PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        if (*folder == '/' && access(instgen_path(path, "%.*s/nvcc", length, folder), X_OK) == 0)
            try_root(toolkit, instgen_path(path, "%.*s/..", length, folder));
        folder += length + (folder[length] == ':');
    }
    try_root(toolkit, "/usr/local/cuda");
}

/* The copy that the program has loaded for some other use. */
INSTGEN_RARE void instgen_try_loaded(instgen_toolkit *toolkit) {
    void *library = dlopen(toolkit->soname, RTLD_LAZY | RTLD_NOLOAD);
    Dl_info info;
    if (library && dladdr(dlsym(library, toolkit->tool->symbol), &info))
        instgen_try_library(toolkit, info.dli_fname);
    if (library)
        dlclose(library);
}

/* The folders that the dynamic loader would search from here, and then its cache. */
INSTGEN_RARE void instgen_try_loader(instgen_toolkit *toolkit) {
    char path[INSTGEN_PATH_SIZE];
#ifdef __GLIBC__
    static const char here = 0;
    Dl_info info;
    void *self = dladdr(&here, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    self = self ? self : dlopen(NULL, RTLD_LAZY);
    Dl_serinfo sizes, *search = NULL;
    if (self && dlinfo(self, RTLD_DI_SERINFOSIZE, &sizes) == 0)
        search = (Dl_serinfo *)malloc(sizes.dls_size + sizeof sizes);
    if (search && dlinfo(self, RTLD_DI_SERINFOSIZE, search) == 0 &&
        dlinfo(self, RTLD_DI_SERINFO, search) == 0) {
        const Dl_serpath *folders = search->dls_serpath;
        for (unsigned i = 0; i < search->dls_cnt; i++)
            if (!strstr(folders[i].dls_name, "/stubs"))
                instgen_try_library(
                    toolkit, instgen_path(path, "%s/%s", folders[i].dls_name, toolkit->soname));
    }
    free(search);
    if (self)
        dlclose(self);
#endif
    size_t length = 0, whole;
    char *cache =
        *toolkit->library ? NULL : instgen_read("/etc/ld.so.cache", 1 << 24, &length, &whole);
    size_t tail = strlen(instgen_path(path, "/%s", toolkit->soname)) + 1;
    const char *found = cache ? (const char *)memmem(cache, length, path, tail) : NULL;
    while (found && found > cache && found[-1])
        found--;
    if (found)
        instgen_try_library(toolkit, strchr(found, '/'));
    free(cache);
}

/* Adds a file's size and its first bytes to a hash. False if it cannot be read. */
INSTGEN_RARE bool instgen_stamp_file(uint64_t *hash, const char *path, size_t limit) {
    size_t length, whole;
    char *bytes = instgen_read(path, limit, &length, &whole);
    if (!bytes)
        return false;
    *hash = instgen_hash(*hash + whole, bytes, length);
    free(bytes);
    return true;
}

/* Adds the headers that are named, one a line, to a hash. */
INSTGEN_RARE void instgen_stamp_headers(uint64_t *hash, const char *folder, const char *names) {
    char path[INSTGEN_PATH_SIZE];
    for (int length; *names; names += length + (names[length] == '\n')) {
        length = (int)strcspn(names, "\n");
        if (!instgen_stamp_file(hash, instgen_path(path, "%s/%.*s", folder, length, names),
                                1 << 24))
            instgen_stamp_file(hash, instgen_path(path, "%s/cccl/%.*s", folder, length, names),
                               1 << 24);
    }
}

INSTGEN_RARE void instgen_find_headers(instgen_toolkit *toolkit) {
    char root[INSTGEN_PATH_SIZE];
    const char *slash = strrchr(toolkit->library, '/');
    int folder = slash ? (int)(slash - toolkit->library) : 0;
    if (slash) { /* the second is how pip lays out CUDA 12 */
        instgen_try_header_root(toolkit, instgen_path(root, "%.*s/..", folder, toolkit->library));
        instgen_try_header_root(
            toolkit, instgen_path(root, "%.*s/../../cuda_runtime", folder, toolkit->library));
    }
    instgen_try_roots(toolkit, instgen_try_header_root);
    instgen_try_header_root(toolkit, "/usr");
}

/* Fills a zeroed `toolkit`. `headers` names those that are needed, one a line. `root` is the
 * toolkit to prefer, or NULL. */
INSTGEN_RARE void instgen_find_toolkit(instgen_toolkit *toolkit, const instgen_tool *tool,
                                       int major, const char *headers, const char *root) {
    const char *library = instgen_setting(tool->variable);
    const char *chosen = instgen_setting("INSTGEN_CUDA_PATH");
    toolkit->tool = tool;
    snprintf(toolkit->soname, sizeof toolkit->soname, "%s.so.%d", tool->stem, major);
    if (library) {
        instgen_try_library(toolkit, library);
    } else if (root || chosen) {
        instgen_try_library_root(toolkit, root ? root : chosen);
    }
    if (!library && (root || !chosen) && !*toolkit->library) {
        instgen_try_loaded(toolkit);
        instgen_try_loader(toolkit);
        if (!*toolkit->library)
            instgen_try_roots(toolkit, instgen_try_library_root);
    }
    if (*headers && (root || chosen))
        instgen_try_header_root(toolkit, root ? root : chosen);
    else if (*headers)
        instgen_find_headers(toolkit);
    toolkit->lacks_headers = *headers && !*toolkit->include;

    uint64_t of_library = 0, of_headers = 0;
    instgen_stamp_file(&of_library, toolkit->library, INSTGEN_LIBRARY_HEAD);
    if (*toolkit->include) {
        instgen_stamp_headers(&of_headers, toolkit->include, headers);
        instgen_stamp_headers(&of_headers, toolkit->include, "cuda/std/__cccl/version.h");
    }
    snprintf(toolkit->stamp, sizeof toolkit->stamp, "%016llx %016llx",
             (unsigned long long)of_library, (unsigned long long)of_headers);
}

/* Says that the tool was not found, in memory that the caller frees. */
INSTGEN_RARE char *instgen_say_tool_is_missing(const instgen_toolkit *toolkit) {
    const instgen_tool *tool = toolkit->tool;
    const char *chosen = instgen_setting(tool->variable);
    return instgen_format("%s (%s) was not found; install it, or name its file in %s", tool->name,
                          chosen ? chosen : toolkit->soname, tool->variable);
}

#endif
