#include "probe/clang/answer.h"

#include "base/template.h"
#include "base/text.h"
#include "probe/clang/cursor.h"
#include "probe/clang/unit.h"

#include <stdlib.h>
#include <string.h>

#define PREFIX "instgen_question_"
#define HEADER_ERRORS_SHOWN 5

typedef struct {
    const Question *question;
    size_t end; /* of its text in the unit */
    const char *answer, *signature;
} Item;

typedef struct {
    Item *items;
    size_t count;
    size_t start; /* of the first question's text */
} Round;

static const char *write_unit(const Session *session, Round *round) {
    static const char *const kinds[] = {"integer", "defined", "macro", "identity", "function"};
    bool needs_traits = false;
    for (size_t i = 0; i < round->count; i++)
        needs_traits |= unit_needs_traits(round->items[i].question->text);
    Buffer text = {0};
    buffer_add(&text, unit_write_headers(session, needs_traits));
    Scope *scope = scope_new(NULL);
    round->start = text.length;
    Map prologues = {0};
    for (size_t i = 0; i < round->count; i++) {
        const Question *question = round->items[i].question;
        if (!round->items[i].answer) {
            bool is_new = question->prologue && map_add(&prologues, question->prologue);
            scope_set(scope, "prologue", is_new ? question->prologue : NULL);
            scope_set(scope, "name", arena_format(PREFIX "%zu", i));
            scope_set(scope, "text", question->text);
            for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
                scope_set_flag(scope, kinds[kind], kind == question->kind);
            template_render(&text, "probe_question.cpp", scope);
        }
        round->items[i].end = text.length;
    }
    return text.text;
}

static Item *item_at(const Round *round, size_t offset) {
    size_t low = 0, high = round->count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (round->items[middle].end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return &round->items[low];
}

/* clang's message, with the reason that a candidate was passed over where it gives one. */
static const char *explain(CXDiagnostic diagnostic) {
    const char *message = unit_describe(diagnostic);
    CXDiagnosticSet notes = CLANG(getChildDiagnostics)(diagnostic);
    for (unsigned i = 0; i < CLANG(getNumDiagnosticsInSet)(notes); i++) {
        const char *note = unit_describe(CLANG(getDiagnosticInSet)(notes, i));
        if (strstr(note, ": candidate"))
            return arena_format("%s (%s)", message, note);
    }
    if (strstr(message, "<overloaded function type>"))
        return "no single function has these template arguments; check their number and kinds, "
               "and if overloads make it ambiguous add a \"signature\", or in an \"entry\" a cast";
    return message;
}

/* Gives each error to its question. Returns how many questions failed. */
static size_t blame_errors(CXTranslationUnit unit, Round *round, Strings *header_errors) {
    size_t failed = 0;
    const char *stray = NULL;
    CXDiagnosticSet diagnostics = CLANG(getDiagnosticSetFromTU)(unit);
    for (unsigned i = 0; i < CLANG(getNumDiagnosticsInSet)(diagnostics); i++) {
        CXDiagnostic diagnostic = CLANG(getDiagnosticInSet)(diagnostics, i);
        if (CLANG(getDiagnosticSeverity)(diagnostic) < CXDiagnostic_Error)
            continue;
        size_t offset = unit_blame(unit, diagnostic);
        Item *item = offset == SIZE_MAX || offset < round->start ? NULL : item_at(round, offset);
        if (item && !item->answer) {
            bool in_header = *unit_place(CLANG(getDiagnosticLocation)(diagnostic));
            item->answer = arena_format("%c%s", in_header ? ANSWER_ERROR : ANSWER_MISTAKE,
                                        explain(diagnostic));
            failed++;
        } else if (!item && !failed && header_errors->count < HEADER_ERRORS_SHOWN) {
            *LIST_ADD(*header_errors) = unit_describe(diagnostic);
        } else {
            stray = unit_describe(diagnostic);
        }
    }
    if (stray && !failed && !header_errors->count)
        *LIST_ADD(*header_errors) = stray;
    const char *note = header_errors->count ? unit_age_note(diagnostics) : "";
    if (*note)
        *LIST_ADD(*header_errors) = text_trim(note);
    return failed;
}

static TypeClass classify(CXType type) {
    if (type.kind == CXType_Pointer) {
        CXType pointee = CLANG(getPointeeType)(type);
        if (pointee.kind == CXType_FunctionProto)
            return TYPE_OTHER;
        return CLANG(isConstQualifiedType)(pointee) ? TYPE_CONST_POINTER : TYPE_POINTER;
    }
    if (type.kind >= CXType_Char_U && type.kind <= CXType_ULongLong)
        return TYPE_UNSIGNED;
    if (type.kind >= CXType_Char_S && type.kind <= CXType_LongLong)
        return TYPE_SIGNED;
    if (type.kind >= CXType_Float && type.kind <= CXType_LongDouble)
        return TYPE_FLOATING;
    if (type.kind == CXType_LValueReference || type.kind == CXType_RValueReference)
        return TYPE_REFERENCE;
    return type.kind == CXType_Void   ? TYPE_VOID
           : type.kind == CXType_Bool ? TYPE_BOOL
           : type.kind == CXType_Enum ? TYPE_ENUM
                                      : TYPE_OTHER;
}

static void add_parameter(Buffer *signature, CXType type, const char *name) {
    buffer_format(signature, "%d %lld %s %s\n", (int)classify(type), CLANG(Type_getSizeOf)(type),
                  name, unit_string(CLANG(getTypeSpelling)(type)));
}

static const char *describe_signature(CXCursor function, CXType type) {
    Buffer signature = {0};
    buffer_format(&signature, "%d%d%d\n", cursor_has(function, CXCursor_CUDAGlobalAttr),
                  CLANG(getCursorLinkage)(function) != CXLinkage_External,
                  CLANG(isFunctionTypeVariadic)(type) != 0);
    add_parameter(&signature, CLANG(getResultType)(type), "");
    for (int i = 0; i < CLANG(getNumArgTypes)(type); i++) {
        CXCursor argument = CLANG(Cursor_getArgument)(function, (unsigned)i);
        add_parameter(&signature, CLANG(getArgType)(type, (unsigned)i),
                      unit_string(CLANG(getCursorSpelling)(argument)));
    }
    return signature.text;
}

/* The function that an expression is the address of, through casts and brackets only; or the null
 * cursor. The operand is the last child: a cast's type, which may name other functions, is before.
 */
static CXCursor find_function(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_DeclRefExpr: {
        CXCursor target = CLANG(getCursorReferenced)(cursor);
        bool is_function =
            target.kind == CXCursor_FunctionDecl || target.kind == CXCursor_CXXMethod;
        return is_function ? target : CLANG(getNullCursor)();
    }
    case CXCursor_VarDecl:
    case CXCursor_UnexposedExpr:
    case CXCursor_ParenExpr:
    case CXCursor_UnaryOperator:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXReinterpretCastExpr: {
        Cursors parts = cursor_children(cursor, false);
        return parts.count ? find_function(parts.items[parts.count - 1]) : CLANG(getNullCursor)();
    }
    default:
        return CLANG(getNullCursor)();
    }
}

/* Whether `name` stands in the text before a template argument list, or else without one. */
static bool stands_in(const char *text, const char *name, bool with_arguments) {
    for (const char *at = text; *at; at += text_word_length(at) ? text_word_length(at) : 1) {
        size_t length = text_word_length(at);
        if (length == strlen(name) && text_starts_with(at, name) &&
            (at[length + strspn(at + length, " ")] == '<') == with_arguments)
            return true;
    }
    return false;
}

/* It is not inherited, and its result is not deduced. */
static bool is_own_member(CXCursor function, const char *text) {
    CXCursor pattern = CLANG(getSpecializedCursorTemplate)(function);
    return pattern.kind == CXCursor_CXXMethod &&
           stands_in(text, cursor_name(CLANG(getCursorSemanticParent)(function)), true) &&
           !strstr(unit_string(CLANG(getTypeSpelling)(CLANG(getCursorResultType)(pattern))),
                   "auto");
}

/* The letters of answer.h that hold for a question's entity. */
static const char *entity_marks(CXCursor variable, CXCursor function, const char *text) {
    Buffer marks = {0};
    Cursors parts = cursor_children(variable, true);
    for (size_t i = 0; i < parts.count; i++) {
        CXCursor target = CLANG(getCursorReferenced)(parts.items[i]);
        if (target.kind == CXCursor_VarDecl)
            buffer_add_char(&marks, MARK_NAMES_VARIABLE);
        if (target.kind == CXCursor_TypeAliasTemplateDecl &&
            stands_in(text, cursor_name(target), false))
            buffer_add_char(&marks, MARK_PASSES_ALIAS);
    }
    if (function.kind == CXCursor_CXXMethod &&
        CLANG(getCursorVisibility)(function) == CXVisibility_Default) {
        buffer_add_char(&marks, MARK_IS_EXPORTED);
        if (is_own_member(function, text))
            buffer_add_char(&marks, MARK_IS_OWN_MEMBER);
    }
    return buffer_text(&marks);
}

static void read_entity(CXCursor variable, Item *item) {
    CXCursor function = find_function(variable);
    CXType pointer = CLANG(getCanonicalType)(CLANG(getCursorType)(variable));
    CXType type = CLANG(getPointeeType)(pointer);
    if (CLANG(Cursor_isNull)(function) || pointer.kind != CXType_Pointer ||
        type.kind != CXType_FunctionProto) {
        item->answer = arena_format("%cit is no function or static member function", ANSWER_ERROR);
        return;
    }
    item->answer =
        arena_format("%c%s %s", ANSWER_VALUE, unit_string(CLANG(Cursor_getMangling)(function)),
                     entity_marks(variable, function, item->question->text));
    if (item->question->kind == ASK_FUNCTION)
        item->signature = describe_signature(function, type);
}

static enum CXChildVisitResult read_answer(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    const Round *round = data;
    const char *name =
        cursor.kind == CXCursor_VarDecl ? unit_string(CLANG(getCursorSpelling)(cursor)) : "";
    size_t index =
        text_starts_with(name, PREFIX) ? strtoul(name + strlen(PREFIX), 0, 10) : SIZE_MAX;
    if (index >= round->count)
        return CXChildVisit_Continue;
    Item *item = &round->items[index];
    if (item->question->kind >= ASK_IDENTITY) {
        read_entity(cursor, item);
        return CXChildVisit_Continue;
    }
    CXEvalResult value = CLANG(Cursor_Evaluate)(cursor);
    if (value)
        item->answer = arena_format("%c%lld", ANSWER_VALUE, CLANG(EvalResult_getAsLongLong)(value));
    return CXChildVisit_Continue;
}

/* Gives up the questions that may not be needed, and returns how many were still open. */
static size_t drop_uncertain(const Round *round) {
    size_t dropped = 0;
    for (Item *item = round->items; item < round->items + round->count; item++) {
        if (!item->answer && item->question->need != NEED_CERTAIN) {
            item->answer = arena_format("%cit was not asked", ANSWER_ERROR);
            dropped++;
        }
    }
    return dropped;
}

void answer_questions(const Session *session, const Question *const *questions, size_t count,
                      Buffer *result) {
    Round round = {.items = NEW(Item, count), .count = count};
    for (size_t i = 0; i < count; i++)
        round.items[i].question = questions[i];
    Strings header_errors = {0}, files = {0};
    /* An error can hide others and spoil values, so answers come only from a clean parse. */
    for (size_t open = count, failed = 1; open && failed && !header_errors.count; open -= failed) {
        CXTranslationUnit unit =
            unit_parse(session, write_unit(session, &round), CXTranslationUnit_SkipFunctionBodies);
        if (!unit) {
            *LIST_ADD(header_errors) = unit_errors(session, NULL);
            break;
        }
        failed = blame_errors(unit, &round, &header_errors);
        if (!failed && !header_errors.count)
            CLANG(visitChildren)(CLANG(getTranslationUnitCursor)(unit), read_answer, &round);
        if (failed && open < count) /* errors that hide each other could take a parse each */
            failed += drop_uncertain(&round);
        files = unit_files(unit);
        if (failed) /* the last ends with the process, which is quicker */
            CLANG(disposeTranslationUnit)(unit);
    }
    buffer_format(result, "%s%c", text_join(header_errors, "\n  "), 0);
    for (const Item *item = round.items; item < round.items + count; item++)
        buffer_format(result, "%s%c%s%c", item->answer ? item->answer : "!it has no value", 0,
                      item->signature ? item->signature : "", 0);
    for (size_t i = 0; i < files.count; i++)
        buffer_format(result, "%s%c", files.items[i], 0);
}
