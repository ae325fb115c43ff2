#include "toolchain/host.h"

#include "base/file.h"
#include "base/map.h"
#include "base/os.h"
#include "base/process.h"
#include "base/text.h"
#include "toolchain/msvc.h"

#include <string.h>

static const char *ask(const char *compiler, Strings shared, const char *question) {
    Strings arguments = {0};
    text_append(&arguments, shared);
    text_append(&arguments, text_split(question, " "));
    return process_ask(compiler, arguments);
}

const char *host_openmp_header(const char *compiler) {
    const char *answer = ask(compiler, (Strings){0}, "-print-file-name=include/omp.h");
    const char *path = text_trim(answer ? answer : "");
    return os_is_absolute(path) && file_exists(path) ? path : NULL;
}

/* The compiler's predefined macros as NAME=VALUE; none if it refuses the flags. Those that announce
 * a feature of the language are left out, since libclang would still lack it. */
static Map macros_of(const char *compiler, Strings flags) {
    Strings arguments = text_split(arena_format("-x c++ -dM -E %s", os_null_device), " ");
    text_append(&arguments, flags);
    const char *answer = process_ask_once(compiler, arguments);
    Strings lines = text_split(answer ? answer : "", "\n");
    text_sort(lines);
    Map macros = {0};
    for (size_t i = 0; i < lines.count; i++) {
        if (!text_starts_with(lines.items[i], "#define ") || strstr(lines.items[i], " __cpp_"))
            continue;
        const char *name = lines.items[i] + strlen("#define "), *end = name + strcspn(name, " ");
        map_add(&macros, arena_format("%.*s=%s", (int)(end - name), name, end + (*end == ' ')));
    }
    return macros;
}

Strings host_macros_of_unknown_flags(const char *compiler, Flags flags) {
    Flags resolved = flags_resolve(flags), unknown = flags_with(resolved, FLAG_IS_UNKNOWN);
    Strings words = flags_words(flags_with(resolved, FLAG_CHANGES_SYSTEM)), changes = {0};
    if (!unknown.count || msvc_is_compiler(compiler))
        return changes;
    Map before = macros_of(compiler, words);
    text_append(&words, flags_words(unknown));
    Map after = macros_of(compiler, words);
    for (size_t i = 0; after.keys.count && i < before.keys.count; i++) {
        const char *macro = before.keys.items[i];
        if (map_find(&after, macro) == NOT_FOUND)
            *LIST_ADD(changes) = arena_format("-U%.*s", (int)text_word_length(macro), macro);
    }
    for (size_t i = 0; before.keys.count && i < after.keys.count; i++)
        if (map_find(&before, after.keys.items[i]) == NOT_FOUND)
            *LIST_ADD(changes) = arena_format("-D%s", after.keys.items[i]);
    return changes;
}

/* A compiler predefines only reserved names, so any other comes from a script that wraps it. */
static void add_wrapper_macros(Strings *flags, const char *compiler, Strings shared) {
    Strings macros = macros_of(compiler, shared).keys;
    for (size_t i = 0; i < macros.count; i++)
        if (!text_starts_with_any(macros.items[i], "_ linux= unix= i386="))
            *LIST_ADD(*flags) = arena_format("-D%s", macros.items[i]);
}

Strings host_clang_flags(const char *compiler, Flags compile_flags) {
    Strings shared = flags_words(flags_with(compile_flags, FLAG_CHANGES_SYSTEM)), flags = {0};
    /* For this target, clang finds Visual Studio's headers itself. */
    if (msvc_is_compiler(compiler))
        return text_split("--target=x86_64-pc-windows-msvc", " ");
    const char *target = ask(compiler, shared, "-dumpmachine");
    const char *log = ask(compiler, shared, arena_format("-x c++ -E -v %s", os_null_device));
    const char *search = log ? strstr(log, "#include <...> search starts here:") : NULL;
    if (!target || !search)
        diag_fatal(NOWHERE, "--compiler: %s does not answer as GCC or Clang would", compiler);
    *LIST_ADD(flags) = arena_format("--target=%s", text_trim(target));
    add_wrapper_macros(&flags, compiler, shared);
    Strings lines = text_split(search, "\n");
    for (size_t i = 1; i < lines.count && lines.items[i][0] == ' '; i++) {
        const char *folder = file_resolve(text_trim(lines.items[i]));
        /* The compiler's own intrinsics are of no use to another compiler. MinGW's C library
         * has a stdarg.h too. */
        if (!folder || (file_exists(file_join(folder, "stdarg.h")) &&
                        !file_exists(file_join(folder, "_mingw.h"))))
            continue;
        *LIST_ADD(flags) =
            strstr(file_join(folder, ""), "/c++/") ? "-stdlib++-isystem" : "-idirafter";
        *LIST_ADD(flags) = folder;
    }
    return flags;
}
