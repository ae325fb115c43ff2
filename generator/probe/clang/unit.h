/* Parses text in memory as a session's translation unit. */
#ifndef INSTGEN_PROBE_CLANG_UNIT_H
#define INSTGEN_PROBE_CLANG_UNIT_H

#include "probe/clang/library.h"
#include "probe/session.h"

#include <clang-c/Index.h>

/* Copies a libclang string into the arena, and disposes of it. */
const char *unit_string(CXString string);
/* Parses `text` with CXTranslationUnit_* `options`. NULL if clang refuses the arguments. */
CXTranslationUnit unit_parse(const Session *session, const char *text, unsigned options);
/* Whether text uses <type_traits> as generated code does. A target may have no such header. */
bool unit_needs_traits(const char *text);
/* A diagnostic as "file:line:col: message", without a place if it is in the text itself. */
const char *unit_describe(CXDiagnostic diagnostic);
/* Where in the text a diagnostic or the last of its notes points; SIZE_MAX if nowhere. */
size_t unit_blame(CXTranslationUnit unit, CXDiagnostic diagnostic);
/* The files that the unit includes. */
Strings unit_files(CXTranslationUnit unit);

#endif
