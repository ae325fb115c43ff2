#include "probe/clang/unit.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

/* In a folder that has no headers of its own, so that only the include path is searched. */
#define MAIN_FILE "/dev/instgen-probe"

const char *unit_string(CXString string) {
    const char *text = CLANG(getCString)(string);
    text = text ? arena_copy(text, strlen(text)) : "";
    CLANG(disposeString)(string);
    return text;
}

CXTranslationUnit unit_parse(const Session *session, const char *text, unsigned options) {
    /* clang's CUDA prelude includes these, and not every toolkit has them. */
    static const char *const optional[] = {"texture_fetch_functions.h", "curand_mtgp32_kernel.h"};
    struct CXUnsavedFile files[1 + COUNT_OF(optional)] = {{MAIN_FILE, text, strlen(text)}};
    unsigned count = 1;
    for (size_t i = 0; session->toolkit && i < COUNT_OF(optional); i++) {
        const char *path = arena_format("%s/include/%s", session->toolkit, optional[i]);
        if (!file_exists(path))
            files[count++] = (struct CXUnsavedFile){path, "", 0};
    }
    CXTranslationUnit unit = NULL;
    CLANG(parseTranslationUnit2)
    (CLANG(createIndex)(0, 0), MAIN_FILE, session->arguments.items, (int)session->arguments.count,
     files, count, options | CXTranslationUnit_KeepGoing, &unit);
    return unit;
}

bool unit_needs_traits(const char *text) {
    return strstr(text, "std::is_") || strstr(text, "std::add_pointer<");
}

const char *unit_describe(CXDiagnostic diagnostic) {
    CXFile file;
    unsigned line, column;
    CLANG(getExpansionLocation)(CLANG(getDiagnosticLocation)(diagnostic), &file, &line, &column, 0);
    const char *path = file ? unit_string(CLANG(getFileName)(file)) : MAIN_FILE;
    const char *message = unit_string(CLANG(getDiagnosticSpelling)(diagnostic));
    if (text_equal(path, MAIN_FILE))
        return message;
    return arena_format("%s:%u:%u: %s", path, line, column, message);
}

static size_t offset_in_text(CXTranslationUnit unit, CXDiagnostic diagnostic) {
    CXFile file;
    unsigned offset;
    CLANG(getExpansionLocation)(CLANG(getDiagnosticLocation)(diagnostic), &file, 0, 0, &offset);
    return file && CLANG(File_isEqual)(file, CLANG(getFile)(unit, MAIN_FILE)) ? offset : SIZE_MAX;
}

size_t unit_blame(CXTranslationUnit unit, CXDiagnostic diagnostic) {
    size_t offset = offset_in_text(unit, diagnostic);
    CXDiagnosticSet notes = CLANG(getChildDiagnostics)(diagnostic);
    for (unsigned i = CLANG(getNumDiagnosticsInSet)(notes); offset == SIZE_MAX && i-- > 0;)
        offset = offset_in_text(unit, CLANG(getDiagnosticInSet)(notes, i));
    return offset;
}

static void add_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData files) {
    (void)stack;
    if (depth)
        map_add(files, unit_string(CLANG(getFileName)(file)));
}

Strings unit_files(CXTranslationUnit unit) {
    Map files = {0};
    CLANG(getInclusions)(unit, add_file, &files);
    return files.keys;
}
