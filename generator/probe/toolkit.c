#include "probe/toolkit.h"

#include "base/file.h"
#include "base/process.h"
#include "base/source.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define RUNTIME_HEADER "include/cuda_runtime_api.h"

/* conda keeps the headers under targets/, and NVIDIA's installer links to them. */
static const char *with_headers(const char *root) {
    if (!root || file_exists(file_join(root, RUNTIME_HEADER)))
        return root ? file_resolve(root) : NULL;
    const char *targets = file_join(root, "targets");
    Strings names = file_list(targets);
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
    Strings starts = text_split("cuda cub/ cublas cuComplex cudnn cufft curand cusolver cusparse "
                                "thrust/ nv/ nvfunctional nvtx crt/ sm_ device_ vector_ driver_ "
                                "host_ texture_ surface_ math_constants mma.h cooperative_ "
                                "builtin_types library_types channel_descriptor",
                                " ");
    for (size_t i = 0; i < starts.count; i++)
        if (text_starts_with(name, starts.items[i]))
            return true;
    return false;
}

static bool leads_to(const char *path, const char *file) {
    return file_exists(path) && text_equal(file_resolve(path), file);
}

const char *toolkit_header_name(const char *toolkit, const char *path) {
    const char *file = file_resolve(path), *include = file_join(toolkit, "include");
    if (!file)
        return NULL;
    /* Links may lie on either side, so the name is the shortest tail that gives the same file. */
    Strings parts = text_split(file_resolve(file_folder(path)), "/");
    const char *name = file_name(path);
    while (!leads_to(file_join(include, name), file) &&
           !leads_to(arena_format("%s/cccl/%s", include, name), file)) {
        if (!parts.count)
            return NULL;
        name = file_join(parts.items[--parts.count], name);
    }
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

/* What a command prints; NULL if it fails. */
static const char *output_of(const char *program, Strings arguments, const char *more) {
    Strings command = {0}, rest = text_split(more, " ");
    *LIST_ADD(command) = program;
    for (size_t i = 0; i < arguments.count + rest.count; i++)
        *LIST_ADD(command) =
            i < arguments.count ? arguments.items[i] : rest.items[i - arguments.count];
    Buffer output = {0};
    return process_run(command, &output) == 0 ? buffer_text(&output) : NULL;
}

/* As nvcc reads these words: machine code for each, and for `all` PTX of the last major one. */
static void add_keyword(Archs *list, const char *given_toolkit, const char *word) {
    const char *nvcc = toolkit_nvcc(toolkit_find(given_toolkit)), *output = NULL;
    bool native = text_equal(word, "native");
    if (nvcc && native)
        output = output_of(file_join(file_folder(nvcc), "__nvcc_device_query"), (Strings){0}, "");
    else if (nvcc)
        output = output_of(nvcc, (Strings){0}, "--list-gpu-code");
    Strings items = text_split(output ? output : "", " ,;\n");
    Archs found = {0};
    for (size_t i = 0; i < items.count; i++)
        arch_add(&found, items.items[i]);
    if (!found.count)
        diag_fatal(NOWHERE, "--arch %s needs %s; name the architectures instead, as in 80,90", word,
                   nvcc && native ? "a GPU, and none was found" : "nvcc, which was not found");
    int newest_major = 0;
    for (size_t i = 0; i < found.count; i++) {
        int number = found.items[i].number;
        newest_major = number % 10 ? newest_major : number;
        if (!text_equal(word, "all-major") || number % 10 == 0 || i == 0)
            arch_add(list, arena_format("%d-real", number));
    }
    if (!native)
        arch_add(list, arena_format("%d-virtual", newest_major));
}

Archs toolkit_architectures(const char *given_toolkit, const char *list) {
    Archs archs = {0};
    Strings items = text_split(list, " ,;"), keywords = text_split("native all all-major", " ");
    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.items[i];
        if (text_index(keywords, item) != SIZE_MAX)
            add_keyword(&archs, given_toolkit, item);
        else if (!arch_add(&archs, item))
            diag_fatal(
                diag_advance(source_start("--arch", list), (size_t)(strstr(list, item) - list)),
                "expected an architecture such as 80, 90a, 100f-real or all, saw '%s'", item);
    }
    return archs;
}

const char *toolkit_openmp_header(const char *compiler) {
    const char *answer = output_of(compiler, (Strings){0}, "-print-file-name=include/omp.h");
    const char *path = text_trim(answer ? answer : "");
    return *path == '/' && file_exists(path) ? path : NULL;
}

Strings toolkit_compiler_flags(const char *compiler, Strings clang_arguments) {
    Strings shared = {0}, flags = {0};
    for (size_t i = 0; i < clang_arguments.count; i++) {
        const char *argument = clang_arguments.items[i];
        if (text_starts_with(argument, "--sysroot=") || text_starts_with(argument, "-stdlib=") ||
            text_equal(argument, "-m32") || text_equal(argument, "-mx32"))
            *LIST_ADD(shared) = argument;
    }
    const char *target = output_of(compiler, shared, "-dumpmachine");
    const char *log = output_of(compiler, shared, "-x c++ -E -v /dev/null");
    const char *search = log ? strstr(log, "#include <...> search starts here:") : NULL;
    if (!target || !search)
        diag_fatal(NOWHERE, "--compiler: %s does not answer as GCC or Clang would", compiler);
    *LIST_ADD(flags) = arena_format("--target=%s", text_trim(target));
    Strings lines = text_split(search, "\n");
    for (size_t i = 1; i < lines.count && lines.items[i][0] == ' '; i++) {
        const char *folder = file_resolve(text_trim(lines.items[i]));
        /* The compiler's own intrinsics are of no use to another compiler. */
        if (!folder || file_exists(file_join(folder, "stdarg.h")))
            continue;
        *LIST_ADD(flags) = strstr(folder, "/c++/") ? "-stdlib++-isystem" : "-idirafter";
        *LIST_ADD(flags) = folder;
    }
    return flags;
}
