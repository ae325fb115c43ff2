#include "probe/clang/included.h"

#include "base/file.h"
#include "probe/clang/unit.h"

static enum CXChildVisitResult add_directive(CXCursor cursor, CXCursor parent,
                                             CXClientData result) {
    (void)parent;
    CXFile from, reached = cursor.kind == CXCursor_InclusionDirective
                               ? CLANG(getIncludedFile)(cursor)
                               : NULL;
    if (!reached)
        return CXChildVisit_Continue;
    unsigned line;
    CLANG(getExpansionLocation)(CLANG(getCursorLocation)(cursor), &from, &line, NULL, NULL);
    const char *path = from ? file_resolve(unit_string(CLANG(getFileName)(from))) : NULL;
    buffer_format(result, ">%s\t%u\t%s\t%s\n", path ? path : "", path ? line : line - 1,
                  unit_string(CLANG(getCursorSpelling)(cursor)),
                  unit_string(CLANG(getFileName)(reached)));
    return CXChildVisit_Continue;
}

void included_list(const Session *session, const char *text, Buffer *result) {
    /* Inside a body that is skipped, the headers are preprocessed and never parsed. */
    CXTranslationUnit unit = unit_parse(
        session, arena_format("void instgen_skipped() {\n%s}\n", text),
        CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies);
    if (!unit)
        return;
    buffer_add(result, "inclusions\n");
    CLANG(visitChildren)(CLANG(getTranslationUnitCursor)(unit), add_directive, result);
}
