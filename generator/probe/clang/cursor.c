#include "probe/clang/cursor.h"

#include "base/buffer.h"
#include "base/text.h"

typedef struct {
    Cursors found;
    bool deep;
} Walk;

const char *cursor_name(CXCursor cursor) {
    const char *name = unit_string(CLANG(getCursorSpelling)(cursor));
    return text_is_identifier(name) ? name : "";
}

static void add_path(Cursors *path, CXCursor cursor) {
    if (!CLANG(isDeclaration)(cursor.kind))
        return;
    add_path(path, CLANG(getCursorSemanticParent)(cursor));
    if (*cursor_name(cursor) && !CLANG(Cursor_isInlineNamespace)(cursor))
        *LIST_ADD(*path) = cursor;
}

Cursors cursor_path(CXCursor cursor) {
    Cursors path = {0};
    add_path(&path, cursor);
    return path;
}

const char *cursor_qualified_name(CXCursor cursor) {
    Cursors path = cursor_path(cursor);
    Buffer name = {0};
    for (size_t i = 0; i < path.count; i++)
        if (path.items[i].kind != CXCursor_EnumDecl || i + 1 == path.count ||
            CLANG(EnumDecl_isScoped)(path.items[i]))
            buffer_add_item(&name, "::", cursor_name(path.items[i]));
    return buffer_text(&name);
}

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Walk *walk = data;
    *LIST_ADD(walk->found) = cursor;
    return walk->deep ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

Cursors cursor_children(CXCursor cursor, bool deep) {
    Walk walk = {.deep = deep};
    CLANG(visitChildren)(cursor, collect, &walk);
    return walk.found;
}

bool cursor_has(CXCursor cursor, enum CXCursorKind kind) {
    Cursors children = cursor_children(cursor, false);
    for (size_t i = 0; i < children.count; i++)
        if (children.items[i].kind == kind)
            return true;
    return false;
}

bool cursor_is_parameter(CXCursor cursor) {
    return cursor.kind == CXCursor_TemplateTypeParameter ||
           cursor.kind == CXCursor_NonTypeTemplateParameter ||
           cursor.kind == CXCursor_TemplateTemplateParameter;
}
