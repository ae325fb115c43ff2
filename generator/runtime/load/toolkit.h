/* Finds a library of the CUDA toolkit and the toolkit's headers, and tells their versions apart,
 * without loading the library. */
#ifndef INSTGEN_RUNTIME_LOAD_TOOLKIT_H
#define INSTGEN_RUNTIME_LOAD_TOOLKIT_H

#include "runtime/load/toolkit_headers.h"

/* A library's build ID, the sizes of its segments and its symbols lie within this many bytes. */
#define INSTGEN_LIBRARY_HEAD 65536

/* A library that makes machine code: NVRTC or nvJitLink. */
typedef struct {
    const char *name;     /* for messages */
    const char *stem;     /* its file's name, up to ".so" */
    const char *variable; /* by which users name its file */
    const char *symbol;   /* any of its functions */
    const char *package;  /* its folder among pip's packages of CUDA 12 */
    /* Whether a copy has this minor version or a later one, where its name does not say: pip's. */
    bool (*is_recent)(const char *file, int major, int minor);
} instgen_tool;

typedef struct {
    const instgen_tool *tool;
    int major, minor;                /* of the CUDA that it is wanted for */
    char soname[32];                 /* libnvrtc.so.13 */
    char library[INSTGEN_PATH_SIZE]; /* the tool's file; empty if it was not found */
    bool is_recent;                  /* that file has the minor version, or a later one */
    instgen_headers headers;
    char stamp[48]; /* differs between versions of the library and the headers */
} instgen_toolkit;

/* The first copy that is recent enough wins; if there is none, the first. */
INSTGEN_RARE void instgen_try_library(instgen_toolkit *toolkit, const char *path) {
    char file[INSTGEN_PATH_SIZE];
    if (toolkit->is_recent || access(path, R_OK) != 0 || !realpath(path, file))
        return;
    const char *version = strstr(strrchr(file, '/'), toolkit->soname);
    version = version ? version + strlen(toolkit->soname) : "";
    toolkit->is_recent =
        !toolkit->minor ||
        (*version == '.' ? strtol(version + 1, NULL, 10) >= toolkit->minor
                         : toolkit->tool->is_recent(file, toolkit->major, toolkit->minor));
    if (toolkit->is_recent || !*toolkit->library)
        instgen_path(toolkit->library, "%s", file);
}

/* `context` is an instgen_toolkit. */
INSTGEN_RARE void instgen_try_library_root(void *context, const char *root) {
    instgen_toolkit *toolkit = (instgen_toolkit *)context;
    char path[INSTGEN_PATH_SIZE];
    const char *soname = toolkit->soname;
    instgen_try_library(toolkit, instgen_path(path, "%s/lib64/%s", root, soname));
    instgen_try_library(toolkit, instgen_path(path, "%s/lib/%s", root, soname));
    instgen_try_library(toolkit,
                        instgen_path(path, "%s/%s/lib/%s", root, toolkit->tool->package, soname));
}

/* The folders that the dynamic loader would search from here, and then its cache. */
INSTGEN_RARE void instgen_try_loader(instgen_toolkit *toolkit) {
    char path[INSTGEN_PATH_SIZE];
#ifdef __GLIBC__
    void *self = dlopen(instgen_own_file(), RTLD_LAZY | RTLD_NOLOAD);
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
        toolkit->is_recent ? NULL : instgen_read("/etc/ld.so.cache", 1 << 24, &length, &whole);
    const char *tail = instgen_path(path, "/%s", toolkit->soname);
    for (const char *text = cache; text && text < cache + length; text += strlen(text) + 1) {
        const char *found = strstr(text, tail);
        if (found && !found[strlen(tail)])
            instgen_try_library(toolkit, strchr(text, '/'));
    }
    free(cache);
}

INSTGEN_RARE void instgen_find_library(instgen_toolkit *toolkit, const char *root) {
    const char *named = instgen_setting(toolkit->tool->variable);
    const char *chosen = root ? root : instgen_setting("INSTGEN_CUDA_PATH");
    instgen_root_search search = {toolkit->major, instgen_try_library_root, toolkit};
    char loaded[INSTGEN_PATH_SIZE];
    if (named)
        instgen_try_library(toolkit, named);
    else if (chosen)
        instgen_offer_root(&search, chosen);
    if (named || (chosen && !root) || toolkit->is_recent)
        return;
    instgen_try_library(toolkit,
                        instgen_loaded_file(loaded, toolkit->soname, toolkit->tool->symbol));
    if (!toolkit->is_recent)
        instgen_try_loader(toolkit);
    if (!toolkit->is_recent)
        instgen_offer_roots(&search);
}

/* Fills a zeroed `toolkit`, for a version of CUDA. `headers` names those that are needed, one a
 * line. `root` is the toolkit to prefer, or NULL. */
INSTGEN_RARE void instgen_find_toolkit(instgen_toolkit *toolkit, const instgen_tool *tool,
                                       int major, int minor, const char *headers,
                                       const char *root) {
    toolkit->tool = tool;
    toolkit->major = major;
    toolkit->minor = minor;
    snprintf(toolkit->soname, sizeof toolkit->soname, "%s.so.%d", tool->stem, major);
    instgen_find_library(toolkit, root);
    instgen_find_headers(&toolkit->headers, major, headers, toolkit->library,
                         root ? root : instgen_setting("INSTGEN_CUDA_PATH"));
    uint64_t of_library = 0;
    instgen_stamp_file(&of_library, toolkit->library, INSTGEN_LIBRARY_HEAD);
    snprintf(toolkit->stamp, sizeof toolkit->stamp, "%016llx %016llx",
             (unsigned long long)of_library,
             (unsigned long long)instgen_stamp_headers(&toolkit->headers));
}

/* Says that the tool was not found, in memory that the caller frees. */
INSTGEN_RARE char *instgen_say_tool_is_missing(const instgen_toolkit *toolkit) {
    const instgen_tool *tool = toolkit->tool;
    const char *chosen = instgen_setting(tool->variable);
    return instgen_format("%s (%s) was not found; install it, or name its file in %s", tool->name,
                          chosen ? chosen : toolkit->soname, tool->variable);
}

#endif
