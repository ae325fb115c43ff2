#include "toolchain/host.h"

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"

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
    return *path == '/' && file_exists(path) ? path : NULL;
}

Strings host_clang_flags(const char *compiler, Flags compile_flags) {
    Strings shared = flags_words(flags_with(compile_flags, FLAG_CHANGES_SYSTEM)), flags = {0};
    const char *target = ask(compiler, shared, "-dumpmachine");
    const char *log = ask(compiler, shared, "-x c++ -E -v /dev/null");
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
