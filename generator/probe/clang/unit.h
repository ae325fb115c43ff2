/* Parses text in memory as a session's translation unit. */
#ifndef INSTGEN_PROBE_CLANG_UNIT_H
#define INSTGEN_PROBE_CLANG_UNIT_H

#include "probe/clang/library.h"
#include "probe/session.h"

#include <clang-c/Index.h>

/* Copies a libclang string into the arena, and disposes of it. */
const char *unit_string(CXString string);
/* Adds an option that only the compiler behind clang's driver knows. */
void unit_add_inner_option(Strings *arguments, const char *option);
/* The text that includes the session's headers. */
const char *unit_write_headers(const Session *session, bool needs_traits);
/* Parses `text` with CXTranslationUnit_* `options`. NULL if clang refuses the arguments. */
CXTranslationUnit unit_parse(const Session *session, const char *text, unsigned options);
/* Parses other text with the arguments that `unit` had, which is quicker. NULL after a crash. */
CXTranslationUnit unit_reparse(const Session *session, CXTranslationUnit unit, const char *text);
/* Parses `text`, and calls back on what clang meets as it goes. False if it could not. */
bool unit_index(const Session *session, const char *text, IndexerCallbacks *callbacks,
                void *context);
/* The first errors of a set, on indented lines; empty if it has none. */
const char *unit_errors_in(CXDiagnosticSet set);
/* library_age_note, if the first error of a set is in a system header; or empty. */
const char *unit_age_note(CXDiagnosticSet set);
/* Those of a unit, or for NULL why there is none. */
const char *unit_errors(const Session *session, CXTranslationUnit unit);
/* "file:line:col", or empty if the location is in the text itself. */
const char *unit_place(CXSourceLocation location);
/* Whether text uses <type_traits> as generated code does. A target may have no such header. */
bool unit_needs_traits(const char *text);
/* A diagnostic as "file:line:col: message", without a place if it is in the text itself. */
const char *unit_describe(CXDiagnostic diagnostic);
/* Where in the text a diagnostic or the last of its notes points; SIZE_MAX if nowhere. */
size_t unit_blame(CXTranslationUnit unit, CXDiagnostic diagnostic);
/* The files that the unit includes. */
Strings unit_files(CXTranslationUnit unit);

#endif
