#include "probe/clang/library.h"

#include "base/file.h"
#include "base/text.h"

#include <clang-c/Index.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define OLDEST 16
#define NEWEST 22
#define WAY_OUT                                                                                    \
    "install one (Debian: libclang-22-dev), name it in INSTGEN_LIBCLANG, or do without it "        \
    "with --no-clang"

static OsLibrary *handle;

OsFunction library_function(const char *name, OsFunction *slot) {
    if (!*slot && !(*slot = os_symbol(handle, name)))
        diag_fatal(NOWHERE, "this library is no libclang: it has no %s", name);
    return *slot;
}

static Strings candidates(void) {
    if (*os_program_suffix) /* Windows: on PATH, or where LLVM's installer puts it */
        return text_split("libclang.dll|C:/Program Files/LLVM/bin/libclang.dll", "|");
    Strings names = {0};
    const char *self = os_self_path();
    if (self) /* as in the wheel */
        *LIST_ADD(names) = file_join(file_folder(self), "../lib/instgen/libclang.so.13");
    for (int major = NEWEST; major >= OLDEST; major--) {
        *LIST_ADD(names) = arena_format("/usr/lib/llvm-%d/lib/libclang-%d.so.1", major, major);
        *LIST_ADD(names) = arena_format("libclang-%d.so.%d", major, major);
        *LIST_ADD(names) = arena_format("libclang.so.%d.1", major);
    }
    /* These names say nothing of the version. The old ones are tried so that the message can. */
    *LIST_ADD(names) = "libclang.so.13";
    *LIST_ADD(names) = "libclang.so";
    for (int major = NEWEST + 4; major >= 14; major--)
        *LIST_ADD(names) = arena_format("libclang-%d.so.1", major);
    return names;
}

static int major_version(void) {
    CXString version = CLANG(getClangVersion)();
    const char *number = strstr(CLANG(getCString)(version), "version ");
    int major = number ? (int)strtol(number + strlen("version "), NULL, 10) : 0;
    CLANG(disposeString)(version);
    return major;
}

/* libclang works its resource folder out from the program's path, which is not clang's. */
static const char *resource_folder(const char *library, int major) {
    const char *folders[] = {
        arena_format("%s/clang/%d", file_folder(library), major),
        arena_format("%s/../lib/clang/%d", file_folder(library), major),
        arena_format("%s/../llvm-%d/lib/clang/%d", file_folder(library), major, major),
    };
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (file_exists(file_join(folders[i], "include/stddef.h")))
            return file_resolve(folders[i]);
    diag_fatal(NOWHERE, "%s lacks its own headers (Debian: libclang-common-%d-dev)", library,
               major);
}

/* Opens the first candidate that loads. One that is there but does not load is the likely cause. */
static OsLibrary *open_best(void) {
    Strings names = candidates();
    const char *failure = NULL;
    for (size_t i = 0; i < names.count; i++) {
        OsLibrary *library = os_library_open(names.items[i]);
        if (library)
            return library;
        const char *error = os_library_error();
        bool is_absent = text_starts_with(error, names.items[i]) && strstr(error, strerror(ENOENT));
        if (!is_absent && !failure)
            failure = arena_format("%s cannot be loaded: %s", names.items[i], error);
    }
    if (failure)
        diag_fatal(NOWHERE, "%s", failure);
    diag_fatal(NOWHERE, "no libclang %d to %d was found; " WAY_OUT, OLDEST, NEWEST);
}

const char *library_open(void) {
    os_set_variable("LIBCLANG_NOTHREADS", "1"); /* callbacks use this thread's arena */
    const char *chosen = getenv("INSTGEN_LIBCLANG");
    if (!handle && chosen && *chosen && !(handle = os_library_open(chosen)))
        diag_fatal(NOWHERE, "INSTGEN_LIBCLANG: %s", os_library_error());
    if (!handle)
        handle = open_best();
    int major = major_version();
    const char *library = os_library_path(os_symbol(handle, "clang_getClangVersion"));
    if (major < OLDEST || major > NEWEST)
        diag_fatal(NOWHERE, "%s is libclang %d, but instgen supports %d to %d; " WAY_OUT, library,
                   major, OLDEST, NEWEST);
    return resource_folder(library, major);
}

Strings library_spell(Strings arguments) {
    /* Before the version `since`, an argument was spelt `old`. */
    static const struct {
        int since;
        const char *argument, *old;
    } renamed[] = {{17, "-std=c++23", "-std=c++2b"},
                   {17, "-std=gnu++23", "-std=gnu++2b"},
                   {18, "-fclang-abi-compat=17", "-fclang-abi-compat=latest"}};
    int major = major_version();
    Strings spelt = {0};
    for (size_t a = 0; a < arguments.count; a++) {
        const char *argument = arguments.items[a];
        for (size_t r = 0; r < COUNT_OF(renamed); r++)
            if (major < renamed[r].since && text_equal(argument, renamed[r].argument))
                argument = renamed[r].old;
        *LIST_ADD(spelt) = argument;
    }
    if (major < 19 && text_index(arguments, "-nocudalib") != SIZE_MAX) /* CCCL declares some */
        text_append(&spelt, text_split("-Xclang -fcuda-allow-variadic-functions", " "));
    return spelt;
}

const char *library_age_note(void) {
    int major = major_version();
    if (major == NEWEST)
        return "";
    return arena_format(
        "\n  libclang %d may be too old for these system headers. Install a newer one, "
        "up to %d (Debian: libclang-%d-dev), and name it in INSTGEN_LIBCLANG.",
        major, NEWEST, NEWEST);
}
