#include "probe/outline.h"

#include "base/buffer.h"
#include "base/text.h"
#include "probe/clang/cursor.h"

#include <string.h>

/* What the words of a declaration become in a spec. */
typedef struct {
    Map words;
    Strings meanings;
} Glossary;

typedef struct {
    Cursors templates; /* every declaration of one in the unit */
    Outline *outline;
    Map axes;        /* the names of its parameters */
    Cursors written; /* each of those, in every declaration that has it */
    Strings holes;   /* per written parameter */
} Outliner;

static bool is_template(CXCursor cursor) {
    return cursor.kind == CXCursor_ClassTemplate || cursor.kind == CXCursor_FunctionTemplate;
}

static enum CXChildVisitResult find_templates(CXCursor cursor, CXCursor parent, CXClientData data) {
    if (is_template(cursor) ||
        (cursor.kind == CXCursor_CXXMethod && parent.kind == CXCursor_ClassTemplate))
        *LIST_ADD(*(Cursors *)data) = cursor;
    bool is_plain_class =
        (cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl) &&
        CLANG(Cursor_isNull)(CLANG(getSpecializedCursorTemplate)(cursor));
    return is_plain_class || cursor.kind == CXCursor_ClassTemplate ||
                   cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec
               ? CXChildVisit_Recurse
               : CXChildVisit_Continue;
}

static bool same_entity(CXCursor a, CXCursor b) {
    return CLANG(equalCursors)(CLANG(getCanonicalCursor)(a), CLANG(getCanonicalCursor)(b));
}

static void define(Glossary *glossary, const char *word, const char *meaning) {
    if (*word && map_add(&glossary->words, word))
        *LIST_ADD(glossary->meanings) = meaning;
}

/* The text, which was printed from `cursor`, as it must be spelt outside the template. */
static const char *translate(const Outliner *outliner, CXCursor cursor, const char *text) {
    Glossary glossary = {0};
    Cursors parts = cursor_children(cursor, true);
    for (size_t i = 0; i < parts.count; i++) {
        CXCursor part = parts.items[i], target = CLANG(getCursorReferenced)(part);
        if (!CLANG(isReference)(part.kind) && part.kind != CXCursor_DeclRefExpr)
            continue;
        if (target.kind == CXCursor_OverloadedDeclRef)
            target = CLANG(getOverloadedDecl)(target, 0);
        for (size_t w = 0; w < outliner->written.count; w++)
            if (CLANG(equalCursors)(target, outliner->written.items[w]))
                define(&glossary, cursor_name(target), outliner->holes.items[w]);
        if (!cursor_is_parameter(target) && target.kind != CXCursor_ParmDecl)
            define(&glossary, cursor_name(target), cursor_qualified_name(target));
    }
    Buffer out = {0};
    for (const char *c = text; *c;) {
        size_t length = text_word_length(c) ? text_word_length(c) : 1;
        const char *word = arena_copy(c, length);
        size_t index =
            c > text && strchr(":.", c[-1]) ? NOT_FOUND : map_find(&glossary.words, word);
        buffer_add(&out, index < glossary.meanings.count ? glossary.meanings.items[index]
                         : *c == '@'                     ? "@@"
                                                         : word);
        c += length;
    }
    return buffer_text(&out);
}

static const char *printed(CXCursor cursor) {
    return unit_string(CLANG(getCursorPrettyPrinted)(cursor, NULL));
}

/* The text of a parameter's default in one declaration, or NULL. */
static const char *default_text(CXCursor parameter) {
    const char *last = NULL;
    if (parameter.kind == CXCursor_TemplateTemplateParameter) { /* 19 does not print its default */
        Cursors children = cursor_children(parameter, false);
        for (size_t i = 0; i < children.count; i++)
            if (children.items[i].kind == CXCursor_TemplateRef)
                last = cursor_name(CLANG(getCursorReferenced)(children.items[i]));
        return last;
    }
    for (const char *c = printed(parameter); (c = strstr(c, " = ")); c++)
        last = c + strlen(" = ");
    return last;
}

static const char *integer_default(CXCursor parameter, CXType type) {
    Cursors children = cursor_children(parameter, false);
    if (type.kind < CXType_Char_U || type.kind > CXType_LongLong || !children.count)
        return NULL;
    CXEvalResult result = CLANG(Cursor_Evaluate)(children.items[children.count - 1]);
    if (!result)
        return NULL;
    long long value = CLANG(EvalResult_getAsLongLong)(result);
    bool fits = CLANG(EvalResult_getKind)(result) == CXEval_Int &&
                (value >= 0 || type.kind >= CXType_Char_S);
    CLANG(EvalResult_dispose)(result);
    return fits ? arena_format("%lld", value) : NULL;
}

static Strings enumerators_of(CXType type) {
    Cursors members =
        cursor_children(CLANG(getCursorDefinition)(CLANG(getTypeDeclaration)(type)), false);
    Strings names = {0};
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i].kind == CXCursor_EnumConstantDecl)
            *LIST_ADD(names) = cursor_qualified_name(members.items[i]);
    return names;
}

/* `forms` has the parameter as each declaration of the template writes it. */
static TemplateParameter read_parameter(Outliner *outliner, Cursors forms) {
    TemplateParameter parameter = {.name = "", .takes = TAKES_OTHER};
    CXType type = CLANG(getCanonicalType)(CLANG(getCursorType)(forms.items[0]));
    for (const CXCursor *form = forms.items; form < forms.items + forms.count; form++) {
        parameter.name = *cursor_name(*form) ? cursor_name(*form) : parameter.name;
        const char *text = parameter.fallback ? NULL : default_text(*form);
        const char *integer = text ? integer_default(*form, type) : NULL;
        if (text)
            parameter.fallback = integer ? integer : translate(outliner, *form, text);
    }
    if (forms.items[0].kind == CXCursor_TemplateTypeParameter)
        parameter.takes = TAKES_TYPE;
    else if (type.kind == CXType_Bool)
        parameter.takes = TAKES_BOOLEAN;
    else if (type.kind == CXType_Enum)
        parameter.enumerators = enumerators_of(type);
    if (!parameter.enumerators.count)
        return parameter;
    const char *name = cursor_qualified_name(CLANG(getTypeDeclaration)(type));
    parameter.takes = TAKES_ENUMERATOR;
    parameter.enum_name = *name && !strchr(name, '(') && !text_ends_with(name, ":") ? name : NULL;
    return parameter;
}

/* The parameters of a template, each as all of its declarations write it. */
static Cursors *list_parameters(const Outliner *outliner, CXCursor template, size_t *count) {
    LIST(Cursors) parameters = {0};
    for (size_t t = 0; t < outliner->templates.count; t++) {
        if (!same_entity(outliner->templates.items[t], template))
            continue;
        Cursors children = cursor_children(outliner->templates.items[t], false);
        for (size_t i = 0, index = 0; i < children.count; i++) {
            if (!cursor_is_parameter(children.items[i]))
                continue;
            Cursors *forms =
                index < parameters.count ? &parameters.items[index] : LIST_ADD(parameters);
            *LIST_ADD(*forms) = children.items[i];
            index++;
        }
    }
    *count = parameters.count;
    return parameters.items;
}

/* Whether a parameter is there only to switch the template off, so that nobody passes it. */
static bool is_switch(Cursors forms) {
    bool named = false, has_default = false, enables = false;
    for (size_t i = 0; i < forms.count; i++) {
        named |= *cursor_name(forms.items[i]) != '\0';
        has_default |= default_text(forms.items[i]) != NULL;
        enables |= strstr(printed(forms.items[i]), "enable_if") != NULL;
    }
    return has_default && (!named || enables);
}

/* Adds a template's parameters to the outline, and returns its argument list. */
static const char *read_template(Outliner *outliner, CXCursor template) {
    size_t count;
    const Cursors *parameters = list_parameters(outliner, template, &count);
    while (count && is_switch(parameters[count - 1]))
        count--;
    Buffer arguments = {0};
    for (size_t i = 0; i < count; i++) {
        TemplateParameter parameter = read_parameter(outliner, parameters[i]);
        for (size_t number = i + 1; !*parameter.name || !map_add(&outliner->axes, parameter.name);)
            parameter.name = arena_format("Arg%zu", number++);
        const char *hole = arena_format("@%s@", parameter.name);
        for (size_t f = 0; f < parameters[i].count; f++) {
            *LIST_ADD(outliner->written) = parameters[i].items[f];
            *LIST_ADD(outliner->holes) = hole;
        }
        buffer_add_item(&arguments, ", ", hole);
        *LIST_ADD(outliner->outline->parameters) = parameter;
    }
    return arena_format("<%s>", buffer_text(&arguments));
}

static OutlineKind kind_of(CXCursor cursor) {
    if (cursor.kind == CXCursor_ClassTemplate)
        return OUTLINE_CLASS;
    if (cursor_has(cursor, CXCursor_CUDAGlobalAttr))
        return OUTLINE_KERNEL;
    if (cursor_has(cursor, CXCursor_CUDADeviceAttr) && !cursor_has(cursor, CXCursor_CUDAHostAttr))
        return OUTLINE_DEVICE_FUNCTION;
    bool is_member = cursor.kind == CXCursor_CXXMethod ||
                     CLANG(getTemplateCursorKind)(cursor) == CXCursor_CXXMethod;
    return is_member && !CLANG(CXXMethod_isStatic)(cursor) ? OUTLINE_METHOD : OUTLINE_FUNCTION;
}

/* A function's type. Its parameters keep their names if the type itself uses one. */
static const char *function_type(CXCursor function) {
    CXType type = CLANG(getCursorType)(function);
    Cursors parts = cursor_children(function, true);
    bool uses_names = false;
    for (size_t i = 0; i < parts.count; i++)
        uses_names |= parts.items[i].kind == CXCursor_DeclRefExpr &&
                      CLANG(getCursorReferenced)(parts.items[i]).kind == CXCursor_ParmDecl;
    if (!uses_names)
        return unit_string(CLANG(getTypeSpelling)(type));
    Buffer parameters = {0};
    parts = cursor_children(function, false);
    for (size_t i = 0; i < parts.count; i++) {
        if (parts.items[i].kind != CXCursor_ParmDecl)
            continue;
        const char *text = printed(parts.items[i]), *fallback = strstr(text, " = ");
        buffer_add_item(&parameters, ", ",
                        fallback ? arena_copy(text, (size_t)(fallback - text)) : text);
    }
    if (CLANG(isFunctionTypeVariadic)(type))
        buffer_add_item(&parameters, ", ", "...");
    return arena_format("auto (%s) -> %s", buffer_text(&parameters),
                        unit_string(CLANG(getTypeSpelling)(CLANG(getResultType)(type))));
}

static Outline read_outline(Cursors templates, CXCursor cursor) {
    Outline outline = {.kind = kind_of(cursor),
                       .name = cursor_qualified_name(cursor),
                       .place = unit_place(CLANG(getCursorLocation)(cursor))};
    Outliner outliner = {.templates = templates, .outline = &outline};
    Cursors path = cursor_path(cursor);
    Buffer instance = {0};
    for (size_t i = 0; i < path.count; i++) {
        buffer_add_item(&instance, "::", cursor_name(path.items[i]));
        if (is_template(path.items[i]))
            buffer_add(&instance, read_template(&outliner, path.items[i]));
    }
    outline.instance = instance.text;
    if (outline.kind != OUTLINE_CLASS)
        outline.signature = translate(&outliner, cursor, function_type(cursor));
    return outline;
}

static Cursors find_named(Cursors templates, const char *name, bool whole) {
    const char *colon = strrchr(name, ':'), *own = colon ? colon + 1 : name;
    Cursors found = {0};
    for (size_t t = 0; t < templates.count; t++) {
        CXCursor cursor = templates.items[t];
        if (!*own || !text_equal(cursor_name(cursor), own))
            continue;
        const char *qualified = cursor_qualified_name(cursor);
        bool wanted = whole ? text_equal(qualified, name)
                            : text_ends_with(qualified, arena_format("::%s", name));
        for (size_t i = 0; i < found.count; i++)
            wanted &= !same_entity(found.items[i], cursor);
        if (wanted)
            *LIST_ADD(found) = cursor;
    }
    return found;
}

Outlines outline_find(const ProbeOptions *options, const Context *context, const char *name) {
    const Session *session = session_start(options, context);
    CXTranslationUnit unit = unit_parse(session, unit_write_headers(session, false),
                                        CXTranslationUnit_SkipFunctionBodies);
    const char *errors = unit_errors(session, unit);
    Outlines outlines = {.errors = *errors ? errors : NULL};
    Cursors templates = {0};
    if (!outlines.errors)
        CLANG(visitChildren)(CLANG(getTranslationUnitCursor)(unit), find_templates, &templates);
    Cursors found = find_named(templates, name + (text_starts_with(name, "::") ? 2 : 0), true);
    found = found.count ? found : find_named(templates, name, false);
    for (size_t i = 0; i < found.count; i++)
        *LIST_ADD(outlines.found) = read_outline(templates, found.items[i]);
    for (size_t t = 0; !found.count && t < templates.count; t++)
        *LIST_ADD(outlines.names) = cursor_name(templates.items[t]);
    CLANG(disposeTranslationUnit)(unit);
    return outlines;
}
