#include "toolchain/toolkit.h"

#include "base/file.h"
#include "base/os.h"
#include "base/process.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define RUNTIME_HEADER "include/cuda_runtime_api.h"

#ifdef __aarch64__
#define OWN_TARGETS "sbsa-linux aarch64-linux"
#else
#define OWN_TARGETS "x86_64-linux"
#endif

/* conda keeps the headers under targets/, and NVIDIA's installer links to them. A cross compiler
 * adds other machines' targets, whose libraries cannot be loaded here. */
static const char *with_headers(const char *root) {
    if (!root || file_exists(file_join(root, RUNTIME_HEADER)))
        return root ? file_resolve(root) : NULL;
    const char *targets = file_join(root, "targets");
    Strings names = text_split(OWN_TARGETS, " ");
    text_append(&names, file_list(targets));
    for (size_t i = 0; i < names.count; i++)
        if (file_exists(arena_format("%s/%s/" RUNTIME_HEADER, targets, names.items[i])))
            return file_resolve(file_join(targets, names.items[i]));
    return NULL;
}

/* The folder that the toolkit's headers are links into, or NULL if they are no links. */
static const char *link_target(const char *toolkit) {
    const char *own = file_resolve(file_join(toolkit, "include"));
    const char *header = file_resolve(file_join(toolkit, RUNTIME_HEADER));
    return own && header && !text_equal(file_folder(header), own) ? file_folder(header) : NULL;
}

/* Links that lead into a whole toolkit stand for it. Those that join packages are the toolkit. */
static const char *toolkit_at(const char *root) {
    const char *toolkit = with_headers(root);
    const char *target = toolkit ? link_target(toolkit) : NULL;
    const char *nvcc = target ? toolkit_nvcc(file_folder(target)) : NULL;
    const char *whole = nvcc ? with_headers(file_folder(file_folder(nvcc))) : NULL;
    return whole ? whole : toolkit;
}

const char *toolkit_find(const char *given) {
    if (given)
        return toolkit_at(given);
    const char *nvcc = process_find("nvcc");
    nvcc = nvcc ? file_resolve(nvcc) : NULL;
    const char *roots[] = {nvcc ? file_folder(file_folder(nvcc)) : NULL, getenv("CUDA_PATH"),
                           getenv("CUDA_HOME"), "/usr/local/cuda"};
    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(roots) && !found; i++)
        found = toolkit_at(roots[i]);
    return found;
}

static bool is_named_as_toolkits(const char *name) {
    Strings patterns = text_split(
        "cuda/* cub/* thrust/* nv/* crt/* nvtx3/* cooperative_groups* cuda.h cuda_*.h cuda_*.hpp "
        "cuda_pipeline cuda[A-Z]*.h cuComplex.h cublas*.h cudnn*.h cufft*.h curand*.h cusolver*.h "
        "cusparse*.h nvfunctional mma.h sm_[0-9]* math_constants.h channel_descriptor.h "
        "host_config.h host_defines.h device_launch_parameters.h device_*functions.h* "
        "texture_*functions.h surface_*functions.h vector_functions.h* driver_functions.h "
        "math_functions.h common_functions.h builtin_types.h device_types.h driver_types.h "
        "library_types.h surface_types.h texture_types.h vector_types.h",
        " ");
    for (size_t i = 0; i < patterns.count; i++)
        if (os_name_matches(patterns.items[i], name))
            return true;
    return false;
}

static bool leads_to(const char *path, const char *file) {
    return file_exists(path) && text_equal(file_resolve(path), file);
}

/* The shortest tail of `path` that gives `file` under `include` too, or NULL. */
static const char *shared_tail(const char *include, const char *path, const char *file) {
    Strings parts = text_split(file_resolve(file_folder(path)), "/");
    const char *name = file_name(path);
    while (!leads_to(file_join(include, name), file) &&
           !leads_to(arena_format("%s/cccl/%s", include, name), file)) {
        if (!parts.count)
            return NULL;
        name = file_join(parts.items[--parts.count], name);
    }
    return name;
}

const char *toolkit_header_name(const char *toolkit, const char *path) {
    const char *file = file_resolve(path), *include = file_join(toolkit, "include");
    if (!file)
        return NULL;
    /* Links may lie on either side, and may have another name than their file. */
    const char *name = shared_tail(include, file, file);
    if (!name && !text_equal(file_name(path), file_name(file)))
        name = shared_tail(include, path, file);
    if (!name)
        return NULL;
    /* Some distributions, and folders of links, put the toolkit's headers among all the others. */
    bool is_mixed = file_exists(file_join(include, "stdio.h")) || link_target(toolkit);
    return !is_mixed || is_named_as_toolkits(name) ? name : NULL;
}

int toolkit_version(const char *toolkit) {
    static const char macro[] = "#define CUDART_VERSION";
    Buffer header = {0};
    file_read(file_join(toolkit, RUNTIME_HEADER), (size_t)16 << 20, &header);
    const char *line = strstr(buffer_text(&header), macro);
    return line ? (int)strtol(line + strlen(macro), NULL, 10) : 0;
}

const char *toolkit_nvcc(const char *toolkit) {
    if (!toolkit)
        return NULL;
    const char *above = file_folder(toolkit);
    bool in_targets = text_equal(file_name(above), "targets");
    return process_find(file_join(in_targets ? file_folder(above) : toolkit, "bin/nvcc"));
}
