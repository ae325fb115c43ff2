/* Finds the folders that hold the CUDA toolkit's headers. */
#ifndef INSTGEN_RUNTIME_LOAD_TOOLKIT_HEADERS_H
#define INSTGEN_RUNTIME_LOAD_TOOLKIT_HEADERS_H

#include "runtime/load/toolkit_roots.h"

/* CUB, Thrust and libcu++ have very many headers, for which this one stands. */
#define INSTGEN_CCCL_VERSION "cuda/std/__cccl/version.h"
#define INSTGEN_LARGEST_HEADER (1 << 24)

typedef struct {
    const char *needed;              /* their names, one a line */
    int major;                       /* of the CUDA that they must belong to; 0 takes any */
    char folders[INSTGEN_PATH_SIZE]; /* each ends in a line break; empty if none was found */
    char missing[256];               /* a needed header that they lack; empty if there is none */
} instgen_headers;

/* The path of the first `length` characters of `name` in one of the folders; or empty. */
INSTGEN_RARE char *instgen_header_path(char *path, const char *folders, const char *name,
                                       int length) {
    for (const char *end; (end = strchr(folders, '\n')) != NULL; folders = end + 1)
        if (access(instgen_path(path, "%.*s/%.*s", (int)(end - folders), folders, length, name),
                   R_OK) == 0)
            return path;
    *path = '\0';
    return path;
}

INSTGEN_RARE void instgen_add_folder(char *folders, const char *folder) {
    size_t used = strlen(folders);
    if (used + strlen(folder) + 2 <= INSTGEN_PATH_SIZE)
        snprintf(folders + used, INSTGEN_PATH_SIZE - used, "%s\n", folder);
}

/* Adds the folder of the one of pip's packages that has a header. False if none has. */
INSTGEN_RARE bool instgen_add_package(char *folders, const char *root, const char *name,
                                      int length) {
    char folder[INSTGEN_PATH_SIZE], path[INSTGEN_PATH_SIZE];
    DIR *packages = opendir(root);
    bool found = false;
    for (const struct dirent *entry; packages && !found && (entry = readdir(packages)) != NULL;) {
        /* The folder cu13 is another version's. */
        if (*entry->d_name == '.' || strncmp(entry->d_name, "cu1", strlen("cu1")) == 0)
            continue;
        instgen_path(folder, "%s/%s/include", root, entry->d_name);
        found = access(instgen_path(path, "%s/%.*s", folder, length, name), R_OK) == 0;
    }
    if (found)
        instgen_add_folder(folders, folder);
    if (packages)
        closedir(packages);
    return found;
}

/* Whether a folder has the CUDA runtime's header, of the version that is wanted. */
INSTGEN_RARE bool instgen_has_runtime_header(const instgen_headers *headers, const char *folder) {
    static const char macro[] = "#define CUDART_VERSION";
    char path[INSTGEN_PATH_SIZE];
    size_t length, whole;
    char *text =
        instgen_read(instgen_path(path, "%s/cuda_runtime_api.h", folder), 1 << 16, &length, &whole);
    const char *line = text && headers->major ? strstr(text, macro) : NULL;
    bool suits = text && (!line || strtol(line + strlen(macro), NULL, 10) / 1000 == headers->major);
    free(text);
    return suits;
}

/* The first root that lacks no header wins; if there is none, the first that has some. A toolkit
 * that has a header's folder counts as having the header, which another version may not need.
 * `context` is an instgen_headers. */
INSTGEN_RARE void instgen_try_header_root(void *context, const char *root) {
    instgen_headers *headers = (instgen_headers *)context, found = {headers->needed, 0, "", ""};
    char path[INSTGEN_PATH_SIZE];
    if (*headers->folders && !*headers->missing)
        return;
    bool is_whole = instgen_has_runtime_header(headers, instgen_path(path, "%s/include", root));
    if (!is_whole &&
        !instgen_has_runtime_header(headers, instgen_path(path, "%s/cuda_runtime/include", root)))
        return;
    instgen_add_folder(found.folders, path);
    if (is_whole)
        instgen_add_folder(found.folders, instgen_path(path, "%s/include/cccl", root));
    else
        instgen_add_package(found.folders, root, "cuda", (int)strlen("cuda"));
    for (const char *name = found.needed; *name; name += *name == '\n') {
        int first = (int)strcspn(name, "/\n"), length = (int)strcspn(name, "\n");
        if (!*instgen_header_path(path, found.folders, name, first) &&
            (is_whole || !instgen_add_package(found.folders, root, name, first)) && !*found.missing)
            snprintf(found.missing, sizeof found.missing, "%.*s", length, name);
        name += length;
    }
    found.major = headers->major;
    if (!*headers->folders || !*found.missing)
        *headers = found;
}

/* Fills a zeroed `headers`: from the toolkit `chosen` if that is not NULL, or else from the one
 * that `library` belongs to, or any other. */
INSTGEN_RARE void instgen_find_headers(instgen_headers *headers, int major, const char *needed,
                                       const char *library, const char *chosen) {
    instgen_root_search search = {major, instgen_try_header_root, headers};
    headers->needed = needed;
    headers->major = chosen ? 0 : major;
    snprintf(headers->missing, sizeof headers->missing, "%.*s", (int)strcspn(needed, "\n"), needed);
    if (*needed && chosen)
        instgen_offer_root(&search, chosen);
    else if (*needed)
        instgen_offer_root_of(&search, library);
    if (*headers->missing && !chosen)
        instgen_offer_roots(&search);
}

/* Adds a file's size and its first bytes to a hash, if it can be read. */
INSTGEN_RARE void instgen_stamp_file(uint64_t *hash, const char *path, size_t limit) {
    size_t length, whole;
    char *bytes = instgen_read(path, limit, &length, &whole);
    if (bytes)
        *hash = instgen_hash(*hash + whole, bytes, length);
    free(bytes);
}

/* A hash of the needed headers. */
INSTGEN_RARE uint64_t instgen_stamp_headers(const instgen_headers *headers) {
    const char *const lists[] = {headers->needed, INSTGEN_CCCL_VERSION};
    char path[INSTGEN_PATH_SIZE];
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        for (const char *name = lists[i]; *name; name += *name == '\n') {
            int length = (int)strcspn(name, "\n");
            instgen_stamp_file(&hash, instgen_header_path(path, headers->folders, name, length),
                               INSTGEN_LARGEST_HEADER);
            name += length;
        }
    }
    return hash;
}

#endif
