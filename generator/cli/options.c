#include "cli/options.h"

#include "base/file.h"
#include "base/text.h"
#include "toolchain/architectures.h"

#include <stdlib.h>
#include <string.h>

const Option compiler_options[] = {
    {"-I", "DIR", "look for headers here too"},
    {"-D", "NAME[=VALUE]", "define a macro"},
    {"--std", "STANDARD", "17, c++20, gnu++17... (default: c++17)"},
    {"--arch", "LIST", "GPU architectures, as in CMAKE_CUDA_ARCHITECTURES"},
    {"--cuda-path", "DIR", "the CUDA toolkit (default: that of the nvcc on PATH)"},
    {"--compiler", "PROGRAM", "the host compiler whose target and headers count"},
    {"--clang-arg", "ARGUMENT", "pass an argument to libclang"},
    {"--cache", "DIR", "where libclang's facts are kept (default: ~/.cache/instgen)"},
    {0}};

static const char *absolute(const char *path) {
    const char *resolved = file_resolve(path), *here = resolved ? NULL : file_resolve(".");
    return resolved ? resolved : here ? file_join(here, path) : path;
}

static const char *read_standard(const char *text) {
    if (!text)
        return "c++17";
    size_t prefix = text_starts_with(text, "c++") ? 3 : text_starts_with(text, "gnu++") ? 5 : 0;
    if (text_index(text_split("11 14 17 20 23 26", " "), text + prefix) == NOT_FOUND)
        diag_fatal(NOWHERE,
                   "--std takes a C++ standard from 11 to 26, such as 17 or gnu++20, not '%s'",
                   text);
    return prefix ? text : arena_format("c++%s", text);
}

static const char *default_cache(void) {
    const char *folder = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (folder && *folder == '/')
        return file_join(folder, "instgen");
    return home && *home ? file_join(home, ".cache/instgen") : NULL;
}

ProbeOptions compiler_read(const Arguments *arguments, const char *first_folder) {
    const char *cache = option_text(arguments, "--cache");
    ProbeOptions options = {.definitions = option_list(arguments, "-D"),
                            .standard = read_standard(option_text(arguments, "--std")),
                            .cuda_path = option_text(arguments, "--cuda-path"),
                            .compiler = option_text(arguments, "--compiler"),
                            .clang_arguments = option_list(arguments, "--clang-arg"),
                            .cache = cache ? cache : default_cache(),
                            .inputs = NEW(Map, 1)};
    for (size_t i = 0; i < options.definitions.count; i++)
        if (!text_word_length(options.definitions.items[i]))
            diag_fatal(NOWHERE, "-D takes NAME or NAME=VALUE, not '%s'",
                       options.definitions.items[i]);
    Map folders = {0};
    map_add(&folders, absolute(first_folder));
    Strings given = option_list(arguments, "-I");
    for (size_t i = 0; i < given.count; i++)
        map_add(&folders, absolute(given.items[i]));
    options.include_folders = folders.keys;
    return options;
}

Archs compiler_architectures(const Arguments *arguments) {
    /* `native` starts the driver, so the answer is kept for the next caller. */
    static const char *asked;
    static Archs answer;
    const char *list = text_join(option_list(arguments, "--arch"), ";");
    if (!asked || !text_equal(asked, list))
        answer = architectures_read(option_text(arguments, "--cuda-path"), list);
    asked = list;
    return answer;
}
