/* One parse cannot say which rows fail: clang reports a shared helper's error only for the first
 * row that reaches it. So a row passes only in a parse with no error, and fails only alone. Its
 * verdict therefore never depends on the rows that it was batched with. */
#include "probe/clang/instantiate.h"

#include "base/file.h"
#include "base/os.h"
#include "base/template.h"
#include "base/text.h"
#include "probe/clang/fault.h"

#include <stdlib.h>
#include <string.h>

/* The most parameters of a function whose substitution failure is recognised. */
#define MOST_PARAMETERS 64

typedef struct {
    const Trial *trial;
    size_t end;          /* of its text in the last parse */
    bool blamed;         /* whether an error of that parse led to it */
    const char *verdict; /* NULL until it is known */
} Item;

typedef struct {
    Session session;
    const char *headers;    /* the text before the rows; empty if it is precompiled */
    CXTranslationUnit unit; /* of the last parse */
    unsigned options;       /* CXTranslationUnit_* */
    bool on_both_sides;     /* functions are taken to be __host__ __device__ */
    Map files;              /* that the rows' own text included */
} Parser;

static const char *write_headers(const Session *session, const Trial *const *trials, size_t count) {
    bool needs_traits = false;
    for (size_t i = 0; i < count; i++)
        needs_traits |= trials[i]->address && unit_needs_traits(trials[i]->address);
    return unit_write_headers(session, needs_traits);
}

static const char *save(CXTranslationUnit unit) {
    const char *folder = os_make_scratch();
    if (!folder)
        return "";
    const char *path = file_join(folder, "headers.pch");
    if (CLANG(saveTranslationUnit)(unit, path, 0) == CXSaveError_None)
        return path;
    os_remove_folder(folder);
    return "";
}

static void add_files(Buffer *result, Strings files) {
    for (size_t i = 0; i < files.count; i++)
        buffer_format(result, "%s%c", files.items[i], 0);
}

void instantiate_headers(const Session *session, const Trial *const *trials, size_t count,
                         Buffer *result) {
    CXTranslationUnit unit = unit_parse(session, write_headers(session, trials, count),
                                        CXTranslationUnit_ForSerialization);
    const char *errors = unit_errors(session, unit);
    buffer_format(result, "%s%c", errors, 0);
    if (*errors)
        return;
    buffer_format(result, "%s%c", save(unit), 0);
    add_files(result, unit_files(unit));
}

/* libclang survives its own crashes, but its state may not: the parent starts afresh. */
static void parse(Parser *parser, const char *text) {
    parser->unit = parser->unit ? unit_reparse(&parser->session, parser->unit, text)
                                : unit_parse(&parser->session, text, parser->options);
    if (!parser->unit)
        _Exit(EXIT_FAILURE);
    Strings files = strstr(text, "include") ? unit_files(parser->unit) : (Strings){0};
    for (size_t i = 0; i < files.count; i++)
        map_add(&parser->files, files.items[i]);
}

static const char *write_rows(const Parser *parser, Item **items, size_t count) {
    Buffer text = {0};
    buffer_add(&text, parser->headers);
    Scope *scope = scope_new(NULL);
    scope_set_flag(scope, "on_both_sides", parser->on_both_sides);
    for (size_t i = 0; i < count; i++) {
        const Trial *trial = items[i]->trial;
        scope_set_flag(scope, "first", i == 0);
        scope_set_number(scope, "number", (int64_t)i);
        scope_set(scope, "text", trial->text);
        scope_set(scope, "declarator", trial->declarator);
        scope_set(scope, "address", trial->address);
        template_render(&text, "probe_trial.cpp", scope);
        items[i]->end = text.length;
    }
    return text.text;
}

/* clang wants an explicit instantiation to repeat the template's CUDA marks, and nvcc does not. */
static Errors parse_rows(Parser *parser, Item **items, size_t count) {
    parse(parser, write_rows(parser, items, count));
    Errors errors = fault_errors(parser->unit, parser->session.on_host);
    if (!fault_is_wrong_target(errors))
        return errors;
    parser->on_both_sides = !parser->on_both_sides;
    parse(parser, write_rows(parser, items, count));
    return fault_errors(parser->unit, parser->session.on_host);
}

/* clang does not say why a template-id names no function, but it does say why a call fails. */
static const char *explain_by_calls(Parser *parser, const Trial *trial) {
    Buffer text = {0}, arguments = {0};
    buffer_add(&text, parser->headers);
    Scope *scope = scope_new(NULL);
    scope_set(scope, "text", trial->text);
    scope_set(scope, "callee", trial->callee);
    for (int64_t count = 0; count <= MOST_PARAMETERS; count++) {
        Scope *call = scope_add(scope, "calls");
        scope_set_number(call, "number", count);
        scope_set(call, "arguments", arena_copy(buffer_text(&arguments), arguments.length));
        buffer_add_item(&arguments, ", ", "instgen_any");
    }
    template_render(&text, "probe_calls.cpp", scope);
    parse(parser, text.text);
    return fault_of_calls(parser->unit, MOST_PARAMETERS + 1);
}

static void judge_alone(Parser *parser, Item *item) {
    Errors errors = parse_rows(parser, &item, 1);
    item->verdict = fault_verdict(parser->unit, errors);
    if (item->trial->callee && fault_is_unexplained(item->verdict)) {
        const char *explained = explain_by_calls(parser, item->trial);
        item->verdict = explained ? explained : item->verdict;
    }
}

/* Passes the whole batch, or judges alone the rows that the errors lead to. */
static void judge_batch(Parser *parser, Item **items, size_t count) {
    Errors errors = parse_rows(parser, items, count);
    for (size_t e = 0; e < errors.count; e++) {
        size_t offset = unit_blame(parser->unit, errors.items[e]), i = 0;
        while (i < count && items[i]->end <= offset)
            i++;
        if (i < count)
            items[i]->blamed = true;
    }
    for (size_t i = 0; i < count; i++) {
        if (!errors.count)
            items[i]->verdict = "";
        else if (items[i]->blamed)
            judge_alone(parser, items[i]);
    }
}

/* The batch doubles while rows pass and halves when some fail, since failures come in runs. */
static void judge_all(Parser *parser, Item *items, size_t count) {
    Item **batch = NEW(Item *, count);
    for (size_t width = count;;) {
        size_t taken = 0;
        for (size_t i = 0; i < count && taken < width; i++)
            if (!items[i].verdict)
                batch[taken++] = &items[i];
        if (!taken)
            return;
        if (taken == 1)
            judge_alone(parser, batch[0]);
        else
            judge_batch(parser, batch, taken);
        bool passed = true;
        for (size_t i = 0; i < taken; i++)
            passed &= batch[i]->verdict && !*batch[i]->verdict;
        width = passed ? 2 * taken : (taken + 1) / 2;
    }
}

/* Starts afresh with other options. */
static void restart(Parser *parser, unsigned options) {
    CLANG(disposeTranslationUnit)(parser->unit);
    parser->unit = NULL;
    parser->options = options;
}

/* In CUDA the end of a unit reads every function of the precompiled header, which is most of a
 * small parse. An incomplete unit skips that, but also virtual functions and CUDA's late errors.
 * So it only sifts out rows to prune and rows whose own text is wrong; others get a whole parse. */
static void sift(Parser *parser, Item *items, size_t count) {
    restart(parser, CXTranslationUnit_Incomplete);
    judge_all(parser, items, count);
    for (size_t i = 0; i < count; i++) {
        const char *verdict = items[i].verdict;
        if (!*verdict || (*verdict == '0' + FAULT_OTHER && !fault_is_unexplained(verdict)))
            items[i] = (Item){.trial = items[i].trial};
    }
    restart(parser, 0);
}

void instantiate_rows(const Session *session, const char *precompiled, const Trial *const *trials,
                      size_t count, Buffer *result) {
    Parser parser = {.session = *session,
                     .headers = precompiled ? "" : write_headers(session, trials, count)};
    Strings *arguments = &parser.session.arguments;
    *LIST_ADD(*arguments) = "-fpch-instantiate-templates";
    if (precompiled) {
        unit_add_inner_option(arguments, "-include-pch");
        unit_add_inner_option(arguments, precompiled);
        /* The headers were read a moment ago; the cache notices if they have changed since. */
        unit_add_inner_option(arguments, "-fno-validate-pch");
    }
    Item *items = NEW(Item, count), **all = NEW(Item *, count);
    for (size_t i = 0; i < count; i++) {
        items[i].trial = trials[i];
        all[i] = &items[i];
    }
    bool any_fail = parse_rows(&parser, all, count).count != 0;
    for (size_t i = 0; i < count; i++)
        items[i].verdict = any_fail ? NULL : "";
    if (any_fail) {
        sift(&parser, items, count);
        judge_all(&parser, items, count);
    }
    for (size_t i = 0; i < count; i++)
        buffer_format(result, "%s%c", items[i].verdict, 0);
    add_files(result, parser.files.keys);
}
