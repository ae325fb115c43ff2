/* NVRTC's precompiled headers, for a process that compiles several rows alike. The first compile
 * makes none, since it may be the only one; the second makes one, and the later ones use it. */
#ifndef INSTGEN_RUNTIME_NVRTC_PCH_H
#define INSTGEN_RUNTIME_NVRTC_PCH_H

#include "runtime/nvrtc/compile.h"

/* That of one recipe on one GPU. */
typedef struct instgen_pch {
    struct instgen_pch *next;
    uint32_t recipe;
    int capability;
    uint32_t compiles; /* that have started */
    int file;          /* open and unlinked, so that it ends with the process; or -1 */
} instgen_pch;

/* Finds or adds one; NULL if there is no memory. The caller guards the list. */
INSTGEN_RARE instgen_pch *instgen_find_pch(instgen_pch **list, uint32_t recipe, int capability) {
    while (*list && ((*list)->recipe != recipe || (*list)->capability != capability))
        list = &(*list)->next;
    if (!*list && (*list = (instgen_pch *)calloc(1, sizeof **list))) {
        (*list)->recipe = recipe;
        (*list)->capability = capability;
        (*list)->file = -1;
    }
    return *list;
}

/* As instgen_compile. Sets `*suspect` if the compile made or used a precompiled header, which
 * may then be the cause of a failure. */
INSTGEN_RARE bool instgen_compile_with_pch(const instgen_nvrtc *nvrtc, instgen_pch *pch,
                                           const instgen_compilation *job, instgen_binary *binary,
                                           char **log, bool *suspect) {
    char folder[INSTGEN_PATH_SIZE], option[INSTGEN_PATH_SIZE];
    const char *temporary = instgen_setting("TMPDIR");
    instgen_path(folder, "%s/instgen-XXXXXX", temporary ? temporary : "/tmp");
    bool makes = __atomic_fetch_add(&pch->compiles, 1, __ATOMIC_RELAXED) == 1 && mkdtemp(folder);
    int file = __atomic_load_n(&pch->file, __ATOMIC_ACQUIRE);
    instgen_compilation own = *job;
    if (makes)
        own.extra = instgen_path(option, "--create-pch=%s/headers.pch", folder);
    else if (file >= 0)
        own.extra = instgen_path(option, "--use-pch=/proc/self/fd/%d", file);
    *suspect = own.extra != NULL;
    bool done = instgen_compile(nvrtc, &own, binary, log);
    if (makes) {
        instgen_path(option, "%s/headers.pch", folder);
        __atomic_store_n(&pch->file, done ? open(option, O_RDONLY | O_CLOEXEC) : -1,
                         __ATOMIC_RELEASE);
        unlink(option);
        rmdir(folder);
    }
    return done;
}

#endif
