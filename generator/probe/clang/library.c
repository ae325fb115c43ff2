#include "probe/clang/library.h"

#include "base/file.h"
#include "base/text.h"

#include <clang-c/Index.h>
#include <stdlib.h>
#include <string.h>

#define OLDEST 19
#define NEWEST 22
#define WAY_OUT                                                                                    \
    "install one (Debian: libclang-22-dev), name it in INSTGEN_LIBCLANG, or do without facts "     \
    "with --no-clang"

static OsLibrary *handle;

OsFunction library_function(const char *name, OsFunction *slot) {
    if (!*slot && !(*slot = os_symbol(handle, name)))
        diag_fatal(NOWHERE, "this library is no libclang: it has no %s", name);
    return *slot;
}

static Strings candidates(void) {
    Strings names = {0};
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

const char *library_open(void) {
    const char *chosen = getenv("INSTGEN_LIBCLANG");
    if (!handle && chosen && *chosen && !(handle = os_library_open(chosen)))
        diag_fatal(NOWHERE, "INSTGEN_LIBCLANG: %s", os_library_error());
    Strings names = candidates();
    for (size_t i = 0; i < names.count && !handle; i++)
        handle = os_library_open(names.items[i]);
    if (!handle)
        diag_fatal(NOWHERE, "no libclang %d to %d was found; " WAY_OUT, OLDEST, NEWEST);
    int major = major_version();
    const char *library = os_library_path(os_symbol(handle, "clang_getClangVersion"));
    if (major < OLDEST || major > NEWEST)
        diag_fatal(NOWHERE, "%s is libclang %d, but instgen supports %d to %d; " WAY_OUT, library,
                   major, OLDEST, NEWEST);
    return resource_folder(library, major);
}
