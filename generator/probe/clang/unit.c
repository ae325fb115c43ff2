#include "probe/clang/unit.h"

#include "base/file.h"
#include "base/os.h"
#include "base/template.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* In a folder that has no headers of its own, so that only the include path is searched. */
#define MAIN_FILE "/dev/instgen-probe"
#define ERRORS_SHOWN 5

/* The files that exist only in memory; the first is the unit's own. */
typedef struct {
    struct CXUnsavedFile *files;
    unsigned count;
} Unsaved;

const char *unit_string(CXString string) {
    const char *text = CLANG(getCString)(string);
    text = text ? arena_copy(text, strlen(text)) : "";
    CLANG(disposeString)(string);
    return text;
}

static Unsaved unsaved_of(const Session *session, const char *name, const char *text) {
    Files stand_ins = session->stand_ins;
    Unsaved unsaved = {NEW(struct CXUnsavedFile, 1 + stand_ins.count), 1};
    unsaved.files[0] = (struct CXUnsavedFile){name, text, strlen(text)};
    for (size_t i = 0; i < stand_ins.count; i++) {
        const File *file = &stand_ins.items[i];
        unsaved.files[unsaved.count++] =
            (struct CXUnsavedFile){file->path, buffer_text(&file->content), file->content.length};
    }
    return unsaved;
}

static CXIndex the_index(void) {
    static CXIndex index;
    if (!index)
        index = CLANG(createIndex)(0, 0);
    return index;
}

void unit_add_inner_option(Strings *arguments, const char *option) {
    *LIST_ADD(*arguments) = "-Xclang";
    *LIST_ADD(*arguments) = option;
}

const char *unit_write_headers(const Session *session, bool needs_traits) {
    Buffer text = {0};
    Scope *scope = scope_new(NULL);
    scope_set_strings(scope, "headers", session->context->headers);
    scope_set_flag(scope, "needs_traits", needs_traits);
    template_render(&text, "probe.cpp", scope);
    return text.text;
}

CXTranslationUnit unit_parse(const Session *session, const char *text, unsigned options) {
    /* A saved unit becomes part of others, so it needs a name of its own. */
    const char *name =
        options & CXTranslationUnit_ForSerialization ? MAIN_FILE "-saved" : MAIN_FILE;
    Unsaved unsaved = unsaved_of(session, name, text);
    CXTranslationUnit unit = NULL;
    CLANG(parseTranslationUnit2)
    (the_index(), name, session->arguments.items, (int)session->arguments.count, unsaved.files,
     unsaved.count, options | CXTranslationUnit_KeepGoing, &unit);
    return unit;
}

CXTranslationUnit unit_reparse(const Session *session, CXTranslationUnit unit, const char *text) {
    Unsaved unsaved = unsaved_of(session, MAIN_FILE, text);
    return CLANG(reparseTranslationUnit)(unit, unsaved.count, unsaved.files, 0) == 0 ? unit : NULL;
}

/* The indexer frees unsaved files twice, so it gets files in memory under their names instead. */
bool unit_index(const Session *session, const char *text, IndexerCallbacks *callbacks,
                void *context) {
    Unsaved unsaved = unsaved_of(session, MAIN_FILE, text);
    Strings arguments = session->arguments;
    OsTemporary *copies = NEW(OsTemporary, unsaved.count);
    bool ready = true;
    for (unsigned i = 0; i < unsaved.count && ready; i++) {
        const struct CXUnsavedFile *file = &unsaved.files[i];
        copies[i] = os_temporary_new(file->Contents, file->Length);
        ready = copies[i].path != NULL;
        unit_add_inner_option(&arguments, "-remap-file");
        unit_add_inner_option(&arguments,
                              arena_format("%s;%s", file->Filename, ready ? copies[i].path : ""));
    }
    CXIndexAction action = CLANG(IndexAction_create)(the_index());
    bool done = ready && CLANG(indexSourceFile)(action, context, callbacks, sizeof *callbacks,
                                                CXIndexOpt_IndexImplicitTemplateInstantiations,
                                                MAIN_FILE, arguments.items, (int)arguments.count,
                                                NULL, 0, NULL, 0) == 0;
    CLANG(IndexAction_dispose)(action);
    for (unsigned i = 0; i < unsaved.count; i++)
        os_temporary_close(copies[i]);
    return done;
}

bool unit_needs_traits(const char *text) {
    return strstr(text, "std::is_") || strstr(text, "std::integral_constant<") ||
           strstr(text, "<__typeof__(");
}

const char *unit_place(CXSourceLocation location) {
    CXFile file;
    unsigned line, column;
    CLANG(getExpansionLocation)(location, &file, &line, &column, 0);
    const char *path = file ? unit_string(CLANG(getFileName)(file)) : MAIN_FILE;
    if (text_starts_with(path, MAIN_FILE))
        return "";
    const char *resolved = strstr(path, "/../") ? file_resolve(path) : NULL;
    return arena_format("%s:%u:%u", resolved ? resolved : path, line, column);
}

const char *unit_describe(CXDiagnostic diagnostic) {
    const char *place = unit_place(CLANG(getDiagnosticLocation)(diagnostic));
    return arena_format("%s%s%s", place, *place ? ": " : "",
                        unit_string(CLANG(getDiagnosticSpelling)(diagnostic)));
}

const char *unit_age_note(CXDiagnosticSet set) {
    for (unsigned i = 0; i < CLANG(getNumDiagnosticsInSet)(set); i++) {
        CXDiagnostic diagnostic = CLANG(getDiagnosticInSet)(set, i);
        if (CLANG(getDiagnosticSeverity)(diagnostic) >= CXDiagnostic_Error)
            return CLANG(Location_isInSystemHeader)(CLANG(getDiagnosticLocation)(diagnostic))
                       ? library_age_note()
                       : "";
    }
    return "";
}

const char *unit_errors_in(CXDiagnosticSet set) {
    Strings errors = {0};
    for (unsigned i = 0; i < CLANG(getNumDiagnosticsInSet)(set); i++) {
        CXDiagnostic diagnostic = CLANG(getDiagnosticInSet)(set, i);
        if (CLANG(getDiagnosticSeverity)(diagnostic) >= CXDiagnostic_Error &&
            errors.count < ERRORS_SHOWN)
            *LIST_ADD(errors) = unit_describe(diagnostic);
    }
    return arena_format("%s%s", text_join(errors, "\n  "), unit_age_note(set));
}

const char *unit_errors(const Session *session, CXTranslationUnit unit) {
    return unit ? unit_errors_in(CLANG(getDiagnosticSetFromTU)(unit))
                : arena_format("clang crashed, or refuses the arguments %s",
                               text_join(session->arguments, " "));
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
        map_add(files, os_with_slashes(unit_string(CLANG(getFileName)(file))));
}

Strings unit_files(CXTranslationUnit unit) {
    Map files = {0};
    CLANG(getInclusions)(unit, add_file, &files);
    return files.keys;
}
