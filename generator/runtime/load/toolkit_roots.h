/* The places where a CUDA toolkit may be installed. A root is a folder with lib/ and include/, or
 * pip's folder nvidia/, where CUDA 12 has such a folder for each package. */
#ifndef INSTGEN_RUNTIME_LOAD_TOOLKIT_ROOTS_H
#define INSTGEN_RUNTIME_LOAD_TOOLKIT_ROOTS_H

#include "runtime/load/files.h"

#include <dirent.h>
#include <dlfcn.h>
#include <sys/auxv.h>

/* Whom roots are offered to. */
typedef struct {
    int major; /* of CUDA */
    void (*try_root)(void *context, const char *root);
    void *context;
} instgen_root_search;

/* The program or library that holds this code. */
INSTGEN_RARE const char *instgen_own_file(void) {
    static const char here = 0;
    Dl_info info;
    return dladdr(&here, &info) && info.dli_fname ? info.dli_fname : "";
}

/* The file of a library that the program has loaded, which has this symbol; or empty. */
INSTGEN_RARE char *instgen_loaded_file(char *path, const char *soname, const char *symbol) {
    void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    Dl_info info;
    if (!library || !dladdr(dlsym(library, symbol), &info) || !realpath(info.dli_fname, path))
        *path = '\0';
    if (library)
        dlclose(library);
    return path;
}

/* Offers a folder, and those below it where conda, Tegra and pip's CUDA 13 keep the toolkit. */
INSTGEN_RARE void instgen_offer_root(const instgen_root_search *search, const char *root) {
    char path[INSTGEN_PATH_SIZE];
    search->try_root(search->context, root);
#ifdef __aarch64__
    search->try_root(search->context, instgen_path(path, "%s/targets/sbsa-linux", root));
    search->try_root(search->context, instgen_path(path, "%s/targets/aarch64-linux", root));
#else
    search->try_root(search->context, instgen_path(path, "%s/targets/x86_64-linux", root));
#endif
    search->try_root(search->context, instgen_path(path, "%s/cu%d", root, search->major));
}

/* Offers the toolkit that a file in its bin/ or lib/ belongs to. `file` may be empty. */
INSTGEN_RARE void instgen_offer_root_of(const instgen_root_search *search, const char *file) {
    char path[INSTGEN_PATH_SIZE], root[INSTGEN_PATH_SIZE];
    const char *slash = strrchr(file, '/');
    if (!slash || !realpath(instgen_path(path, "%.*s/..", (int)(slash - file), file), root))
        return;
    instgen_offer_root(search, root);
    if ((slash = strstr(root, "/nvidia/")) != NULL)
        instgen_offer_root(search, instgen_path(path, "%.*s/nvidia", (int)(slash - root), root));
}

/* Offers pip's packages in a Python environment, which may be NULL. */
INSTGEN_RARE void instgen_offer_environment(const instgen_root_search *search, const char *prefix) {
    char path[INSTGEN_PATH_SIZE];
    DIR *folder = prefix ? opendir(instgen_path(path, "%s/lib", prefix)) : NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder)) != NULL;)
        if (strncmp(entry->d_name, "python3", strlen("python3")) == 0)
            instgen_offer_root(search, instgen_path(path, "%s/lib/%s/site-packages/nvidia", prefix,
                                                    entry->d_name));
    if (folder)
        closedir(folder);
}

/* Offers each place, those that belong to this program first. */
INSTGEN_RARE void instgen_offer_roots(const instgen_root_search *search) {
    static const char *const variables[] = {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX"};
    char path[INSTGEN_PATH_SIZE], file[INSTGEN_PATH_SIZE];
    instgen_offer_root_of(
        search, instgen_loaded_file(file, instgen_path(path, "libcudart.so.%d", search->major),
                                    "cudaRuntimeGetVersion"));
    /* A program's own name is its caller's choice, so one with more privilege ignores it. */
    const char *own = getauxval(AT_SECURE) ? "" : instgen_own_file();
    const char *site = strstr(own, "/site-packages/");
    if (site || (site = strstr(own, "/dist-packages/")) != NULL)
        instgen_offer_root(
            search, instgen_path(path, "%.*s/nvidia", (int)(strchr(site + 1, '/') - own), own));
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        if (instgen_setting(variables[i]))
            instgen_offer_root(search, instgen_setting(variables[i]));
    instgen_offer_environment(search, instgen_setting("VIRTUAL_ENV"));
    instgen_offer_environment(search, instgen_setting("CONDA_PREFIX"));
    for (const char *folder = instgen_setting("PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        if (*folder == '/' && access(instgen_path(path, "%.*s/nvcc", length, folder), X_OK) == 0) {
            instgen_offer_root_of(search, path);
            instgen_offer_root_of(search, realpath(path, file) ? file : "");
        }
        folder += length + (folder[length] == ':');
    }
    instgen_offer_root(search, "/usr/local/cuda");
    instgen_offer_root(search, instgen_path(path, "/usr/local/cuda-%d", search->major));
    instgen_offer_root(search, "/opt/cuda");
    instgen_offer_root(search, "/usr");
}

#endif
