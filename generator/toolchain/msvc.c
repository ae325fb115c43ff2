#include "toolchain/msvc.h"

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"

#include <string.h>

bool msvc_is_compiler(const char *path) {
    return os_name_matches("[Cc][Ll]", file_name(path)) ||
           os_name_matches("[Cc][Ll].[Ee][Xx][Ee]", file_name(path)) ||
           text_starts_with(file_name(path), "clang-cl");
}

/* Each follows a - or a /. Their value is joined to them, or is the next word. */
static const struct {
    const char *name, *for_gcc;
    bool is_path;
} with_value[] = {{"D", "-D", false},
                  {"U", "-U", false},
                  {"I", "-I", true},
                  {"FI", "-include", true},
                  {"external:I", "-isystem", true},
                  {"imsvc", "-isystem", true},
                  {"std:", "-std=", false}};

static const struct {
    const char *name, *for_gcc;
} plain[] = {{"J", "-funsigned-char"},         {"MD", "-D_MT -D_DLL"},
             {"MDd", "-D_MT -D_DLL -D_DEBUG"}, {"MT", "-D_MT"},
             {"MTd", "-D_MT -D_DEBUG"},        {"arch:AVX", "-mavx"},
             {"arch:AVX2", "-march=haswell"},  {"arch:AVX512", "-march=skylake-avx512"},
             {"std:c++latest", "-std=c++23"}};

Strings msvc_flags_for_gcc(Strings words) {
    Strings flags = {0};
    for (size_t i = 0; i < words.count && !text_is_among(words.items[i], " -c /c -- "); i++) {
        if (*words.items[i] != '-' && *words.items[i] != '/')
            continue;
        const char *word = words.items[i] + 1;
        size_t before = flags.count;
        for (size_t p = 0; p < COUNT_OF(plain); p++)
            if (text_equal(word, plain[p].name))
                text_append(&flags, text_split(plain[p].for_gcc, " "));
        for (size_t v = 0; v < COUNT_OF(with_value) && flags.count == before; v++) {
            if (!text_starts_with(word, with_value[v].name))
                continue;
            const char *value = word + strlen(with_value[v].name);
            if (!*value && i + 1 < words.count)
                value = words.items[++i];
            *LIST_ADD(flags) = arena_format("%s%s", with_value[v].for_gcc,
                                            with_value[v].is_path ? os_with_slashes(value) : value);
        }
    }
    return flags;
}
