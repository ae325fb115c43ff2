/* libclang gives diagnostics no identifiers, so they are known by their words. */
#include "probe/clang/fault.h"

#include "base/buffer.h"
#include "base/text.h"
#include "probe/clang/cursor.h"
#include "probe/trial.h"

#include <string.h>

#define ASSERTION "static assertion failed"
#define SUBSTITUTION "substitution failure"

/* Errors that are a substitution failure in themselves. */
static const char *const refusals[] = {"constraints not satisfied",
                                       "'enable_if' cannot be used to disable", NULL};
/* Errors whose notes say why each candidate was passed over. */
static const char *const mismatches[] = {"no matching ", "explicit instantiation of ",
                                         "address of overloaded function ", NULL};
/* Those notes, when the reason is substitution. */
static const char *const rejections[] = {"ignored: substitution failure", "ignored: requirement ",
                                         "ignored: disabled by ", ": constraints not satisfied",
                                         NULL};
/* Those notes, when nvcc might have taken the candidate. */
static const char *const wrong_sides[] = {"not viable: call to __", "target attributes", NULL};

static bool has_any(const char *text, const char *const *phrases) {
    while (*phrases && !strstr(text, *phrases))
        phrases++;
    return *phrases != NULL;
}

static const char *words(CXDiagnostic diagnostic) {
    return unit_string(CLANG(getDiagnosticSpelling)(diagnostic));
}

static Errors notes_of(CXDiagnostic error) {
    Errors notes = {0};
    CXDiagnosticSet set = CLANG(getChildDiagnostics)(error);
    for (unsigned i = 0; i < CLANG(getNumDiagnosticsInSet)(set); i++) {
        CXDiagnostic note = CLANG(getDiagnosticInSet)(set, i);
        if (!text_starts_with(words(note), "in file included from "))
            *LIST_ADD(notes) = note;
    }
    return notes;
}

static bool blames_side(Errors notes) {
    for (size_t i = 0; i < notes.count; i++)
        if (has_any(words(notes.items[i]), wrong_sides))
            return true;
    return false;
}

static bool is_in_kernel(CXTranslationUnit unit, CXDiagnostic diagnostic) {
    CXCursor cursor = CLANG(getCursor)(unit, CLANG(getDiagnosticLocation)(diagnostic));
    for (; !CLANG(isInvalid)(cursor.kind) && cursor.kind != CXCursor_TranslationUnit;
         cursor = CLANG(getCursorSemanticParent)(cursor))
        if (cursor_has(cursor, CXCursor_CUDAGlobalAttr))
            return true;
    return false;
}

static bool comes_from_kernel(CXTranslationUnit unit, CXDiagnostic error) {
    Errors notes = notes_of(error);
    for (size_t i = 0; i < notes.count; i++)
        if (is_in_kernel(unit, notes.items[i]))
            return true;
    return is_in_kernel(unit, error);
}

Errors fault_errors(CXTranslationUnit unit, bool on_host) {
    Errors errors = {0};
    CXDiagnosticSet set = CLANG(getDiagnosticSetFromTU)(unit);
    for (unsigned i = 0; i < CLANG(getNumDiagnosticsInSet)(set); i++) {
        CXDiagnostic diagnostic = CLANG(getDiagnosticInSet)(set, i);
        if (CLANG(getDiagnosticSeverity)(diagnostic) >= CXDiagnostic_Error &&
            !text_starts_with(words(diagnostic), "duplicate explicit instantiation") &&
            !(on_host && comes_from_kernel(unit, diagnostic)))
            *LIST_ADD(errors) = diagnostic;
    }
    return errors;
}

bool fault_is_wrong_target(Errors errors) {
    for (size_t i = 0; i < errors.count; i++)
        if (text_starts_with(words(errors.items[i]), "explicit instantiation of ") &&
            blames_side(notes_of(errors.items[i])))
            return true;
    return false;
}

/* A verdict's line. The message loses its line breaks, and the paths in the names of lambdas. */
static const char *line_of(FaultKind kind, CXDiagnostic at, const char *message) {
    Buffer text = {0};
    for (const char *c = message; *c; c++) {
        if (kind != FAULT_ASSERTION && text_starts_with(c, " at /") && strchr(c, ')'))
            c = strchr(c, ')');
        if ((unsigned char)*c > ' ')
            buffer_add_char(&text, *c);
        else if (text.length && (unsigned char)c[1] > ' ')
            buffer_add_char(&text, ' ');
    }
    const char *place = unit_place(CLANG(getDiagnosticLocation)(at));
    return arena_format("%d%s\t%s\n", (int)kind, text_join(text_split(place, "\n"), " "),
                        buffer_text(&text));
}

/* The assertion as its header spells it, which unlike clang's account is the same on every row. */
static const char *assertion_source(CXTranslationUnit unit, CXDiagnostic error) {
    CXFile file;
    unsigned offset;
    size_t size = 0;
    CLANG(getExpansionLocation)(CLANG(getDiagnosticLocation)(error), &file, 0, 0, &offset);
    const char *text = file ? CLANG(getFileContents)(unit, file, &size) : NULL;
    if (!text || offset >= size)
        return ASSERTION;
    size_t start = offset, end = offset;
    while (start && text[start - 1] != ';' && !text_starts_with(text + start, "static_assert"))
        start--;
    bool is_macro = !text_starts_with(text + start, "static_assert");
    while (end < size && text[end] != ';' && !(is_macro && text[end] == '\n'))
        end++;
    start = is_macro ? offset : start;
    char *source = arena_copy(text + start, end - start);
    for (char *c = source; *c; c++) /* a header need not be UTF-8 */
        *c = (char)((unsigned char)*c < 0x80 ? *c : '?');
    return source;
}

/* clang says "static assertion failed[ due to requirement '...'][: message]". */
static const char *assertion(CXTranslationUnit unit, CXDiagnostic error) {
    const char *text = words(error);
    if (!text_starts_with(text, ASSERTION))
        return NULL;
    text += strlen(ASSERTION);
    const char *mark = *text == ':' ? ":" : "': ", *found = strstr(text, mark);
    const char *message = found ? text_trim(found + strlen(mark)) : "";
    return line_of(FAULT_ASSERTION, error, *message ? message : assertion_source(unit, error));
}

/* Takes out " [with T = int]", which the row says already. */
static const char *without_arguments(const char *text) {
    const char *start = strstr(text, " [with "), *end = start;
    if (!start)
        return text;
    int depth = 0;
    do {
        end++;
        depth += (*end == '[') - (*end == ']');
    } while (*end && depth);
    return arena_format("%.*s%s", (int)(start - text), text, end + (*end != '\0'));
}

/* The line for a diagnostic that gives the reason; the note at `next` may elaborate on it. */
static const char *substitution_line(CXDiagnostic at, const char *reason, Errors notes,
                                     size_t next) {
    const char *detail = next < notes.count ? words(notes.items[next]) : "";
    bool elaborates = text_starts_with(detail, "because ");
    return line_of(FAULT_SUBSTITUTION, at,
                   arena_format("%s%s %s",
                                text_starts_with(reason, SUBSTITUTION) ? "" : SUBSTITUTION ": ",
                                without_arguments(reason), elaborates ? detail : ""));
}

static const char *substitution(CXDiagnostic error) {
    const char *text = words(error);
    Errors notes = notes_of(error);
    if (blames_side(notes))
        return NULL;
    for (size_t i = 0; has_any(text, mismatches) && i < notes.count; i++) {
        const char *note = words(notes.items[i]);
        /* A wrong count is a mistake, though libclang 22 calls it a substitution failure. */
        if (has_any(note, rejections) && !strstr(note, "template arguments for function template"))
            return substitution_line(notes.items[i], strstr(note, ": ") + 2, notes, i + 1);
    }
    bool in_default = notes.count && text_starts_with(words(notes.items[0]),
                                                      "in instantiation of default argument for");
    return in_default || has_any(text, refusals) ? substitution_line(error, text, notes, 0) : NULL;
}

/* An error deep in a library is shown where the user's code leads to it. */
static CXDiagnostic nearest_to_user(CXDiagnostic error) {
    Errors notes = notes_of(error);
    CXDiagnostic at = error;
    for (size_t i = 0;
         i < notes.count && CLANG(Location_isInSystemHeader)(CLANG(getDiagnosticLocation)(at)); i++)
        at = notes.items[i];
    return *unit_place(CLANG(getDiagnosticLocation)(at)) ? at : error;
}

const char *fault_verdict(CXTranslationUnit unit, Errors errors) {
    Map lines = {0};
    for (size_t i = 0; i < errors.count; i++) {
        const char *line = assertion(unit, errors.items[i]);
        /* Any other error after the first may be no more than its consequence. */
        if (!line && i == 0)
            line = substitution(errors.items[i]);
        if (!line && i == 0)
            line = line_of(FAULT_OTHER, nearest_to_user(errors.items[i]), words(errors.items[i]));
        if (line)
            map_add(&lines, line);
    }
    return text_join(lines.keys, "");
}

bool fault_is_unexplained(const char *verdict) {
    return verdict[0] == '0' + FAULT_OTHER && verdict[1] == '\t' && !strchr(verdict, '\n')[1];
}

const char *fault_of_calls(CXTranslationUnit unit, size_t count) {
    Errors errors = fault_errors(unit, false);
    const char *line = NULL;
    for (size_t i = 0; i < errors.count; i++) {
        if (!text_starts_with(words(errors.items[i]), "no matching "))
            return NULL;
        line = line ? line : substitution(errors.items[i]);
    }
    return errors.count == count ? line : NULL;
}
