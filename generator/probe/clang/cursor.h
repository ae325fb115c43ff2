/* Names and children of the nodes in clang's syntax tree. */
#ifndef INSTGEN_PROBE_CLANG_CURSOR_H
#define INSTGEN_PROBE_CLANG_CURSOR_H

#include "probe/clang/unit.h"

typedef LIST(CXCursor) Cursors;

/* A declaration's own name; empty if it has none. */
const char *cursor_name(CXCursor cursor);
/* Its name from the global scope, as a user writes it: with no inline or unnamed namespace. */
const char *cursor_qualified_name(CXCursor cursor);
/* The scopes around it that are part of that name, outermost first, and then itself. */
Cursors cursor_path(CXCursor cursor);
/* Its children, or with `deep` all its descendants. */
Cursors cursor_children(CXCursor cursor, bool deep);
/* Whether it has a child of this kind, such as an attribute. */
bool cursor_has(CXCursor cursor, enum CXCursorKind kind);
/* Whether it is a template parameter. */
bool cursor_is_parameter(CXCursor cursor);

#endif
