#include "matrix/matrix_text.h"

#include "base/file.h"
#include "base/text.h"
#include "spec/spec.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#define BLANK " \t"
#define DIRECTIVE "cmakedefine"

typedef enum {
    STEP_LITERAL, /* `text` */
    STEP_HOLE,    /* the variable's value */
    STEP_SWITCH,  /* " 1" or " 0", by the variable */
    STEP_GUARD    /* if the variable is off: a commented #undef, and on to step `end` */
} StepKind;

typedef struct {
    StepKind kind;
    const char *text;     /* the literal, or the variable's name */
    size_t name;          /* in Matrix.names, or NOT_FOUND */
    const char *fallback; /* the variable's default, or NULL */
    size_t offset;        /* of the hole, in the source */
    size_t end;           /* see STEP_GUARD */
} Step;

struct MatrixText {
    const Matrix *matrix;
    const MatrixDefaults *defaults;
    const Source *source;
    LIST(Step) steps;
};

void matrix_text_define(MatrixDefaults *defaults, const char *name, const char *value) {
    size_t number = map_intern(&defaults->names, name);
    *(number < defaults->values.count ? &defaults->values.items[number]
                                      : LIST_ADD(defaults->values)) = value;
}

const Source *matrix_text_read(const char *path) {
    Buffer bytes = {0}, text = {0};
    int error = file_read(path, MAX_SPEC_BYTES, &bytes);
    if (error)
        diag_fatal(NOWHERE, "cannot read %s: %s", path,
                   error == EFBIG ? "it is larger than the limit of 16 MiB" : strerror(error));
    if (strlen(bytes.text) < bytes.length)
        diag_fatal(NOWHERE, "%s holds a NUL byte; save it as UTF-8", path);
    for (const char *line = bytes.text; *line;) {
        size_t length = strcspn(line, "\n");
        buffer_add_bytes(&text, line, length - (length && line[length - 1] == '\r'));
        buffer_add_char(&text, '\n');
        line += length + (line[length] == '\n');
    }
    Source *source = NEW(Source, 1);
    *source = (Source){path, buffer_text(&text), text.length};
    return source;
}

static void add_literal(MatrixText *text, const char *start, const char *end) {
    if (start < end)
        *LIST_ADD(text->steps) = (Step){.text = arena_copy(start, (size_t)(end - start))};
}

static void add_variable(MatrixText *text, StepKind kind, const char *start, size_t length) {
    const char *name = arena_copy(start, length);
    size_t fallback = map_find(&text->defaults->names, name);
    *LIST_ADD(text->steps) =
        (Step){.kind = kind,
               .text = name,
               .name = map_find(&text->matrix->names, name),
               .fallback = fallback == NOT_FOUND ? NULL : text->defaults->values.items[fallback],
               .offset = (size_t)(start - text->source->text) - 1};
}

/* hole = "@" (word character | "/" | "." | "+" | "-")+ "@". Any other "@" is text. */
static void parse_holes(MatrixText *text, const char *start, const char *end) {
    for (const char *c = start; c < end; c++) {
        if (*c != '@')
            continue;
        const char *close = c + 1;
        while (close < end && (text_is_word_char(*close) || strchr("/.+-", *close)))
            close++;
        if (close == c + 1 || close == end || *close != '@')
            continue;
        add_literal(text, start, c);
        add_variable(text, STEP_HOLE, c + 1, (size_t)(close - c) - 1);
        c = close;
        start = close + 1;
    }
    add_literal(text, start, end);
}

/* directive = "#" blank* keyword blank+. Returns the first such keyword of a line, or NULL. */
static const char *find_directive(const char *line, const char *end, const char *keyword) {
    for (const char *c = line; c < end; c++) {
        if (*c != '#')
            continue;
        const char *word = c + 1 + strspn(c + 1, BLANK);
        if (text_starts_with(word, keyword) && strspn(word + strlen(keyword), BLANK))
            return word;
    }
    return NULL;
}

/* Parses a line that has a directive at `word`. */
static void parse_directive(MatrixText *text, const char *line, const char *end, const char *word) {
    static const char define[] = "define";
    const char *rest = word + text_word_length(word), *name = rest + strspn(rest, BLANK);
    bool is_switch = rest[-1] == '1';
    size_t guard = text->steps.count;
    if (!is_switch)
        add_variable(text, STEP_GUARD, name, text_word_length(name));
    parse_holes(text, line, word);
    add_literal(text, define, define + strlen(define));
    parse_holes(text, rest, end);
    if (is_switch)
        add_variable(text, STEP_SWITCH, name, text_word_length(name));
    else
        text->steps.items[guard].end = text->steps.count;
}

const MatrixText *matrix_text_parse(const Matrix *matrix, const MatrixDefaults *defaults,
                                    const Source *source) {
    MatrixText *text = NEW(MatrixText, 1);
    *text = (MatrixText){.matrix = matrix, .defaults = defaults, .source = source};
    const char *parsed = source->text;
    for (const char *line = source->text; *line;) {
        const char *end = line + strcspn(line, "\n");
        const char *word = find_directive(line, end, DIRECTIVE);
        word = word ? word : find_directive(line, end, DIRECTIVE "01");
        if (word) {
            parse_holes(text, parsed, line);
            parse_directive(text, line, end, word);
            parsed = end;
        }
        line = end + (*end == '\n');
    }
    parse_holes(text, parsed, source->text + source->length);
    return text;
}

/* CMake's false constants. */
static bool is_off(const char *value) {
    static const char *const words[] = {"", "0", "N", "NO", "OFF", "FALSE", "IGNORE"};
    if (!value)
        return true;
    char *upper = arena_copy(value, strlen(value));
    for (char *c = upper; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_equal(upper, words[i]))
            return true;
    return text_equal(value, "NOTFOUND") || text_ends_with(value, "-NOTFOUND");
}

static _Noreturn void report_undefined(const MatrixText *text, const Step *hole, MatrixRow row) {
    Position at = {text->source, hole->offset, false};
    if (hole->name != NOT_FOUND) {
        Buffer shown = {0};
        matrix_add_row_json(text->matrix, row, &shown);
        diag_fatal(at, "'%s' is undefined in the row %s", hole->text, shown.text);
    }
    Strings names = text->matrix->names.keys;
    const char *hint = text_suggest(hole->text, names);
    diag_fatal(at, "'%s' is undefined: the matrix has no such variable%s", hole->text,
               *hint || !names.count ? hint : arena_format(", only %s", text_list(names)));
}

void matrix_text_fill(const MatrixText *text, MatrixRow row, Buffer *out) {
    for (size_t i = 0; i < text->steps.count;) {
        const Step *step = &text->steps.items[i++];
        if (step->kind == STEP_LITERAL) {
            buffer_add(out, step->text);
            continue;
        }
        const char *value =
            step->name != NOT_FOUND && row[step->name] ? row[step->name]->text : step->fallback;
        if (step->kind == STEP_HOLE) {
            if (!value)
                report_undefined(text, step, row);
            buffer_add(out, value);
        } else if (step->kind == STEP_SWITCH) {
            buffer_add(out, is_off(value) ? " 0" : " 1");
        } else if (is_off(value)) {
            buffer_format(out, "/* #undef %s */", step->text);
            i = step->end;
        }
    }
}

/* What a step gives on every row, or NULL if rows may differ. */
static const char *fixed_text(const Step *step) {
    if (step->kind == STEP_LITERAL)
        return step->text;
    return step->kind == STEP_HOLE && step->name == NOT_FOUND ? step->fallback : NULL;
}

const char *matrix_text_prefix(const MatrixText *text) {
    Buffer prefix = {0};
    for (size_t i = 0; i < text->steps.count && fixed_text(&text->steps.items[i]); i++)
        buffer_add(&prefix, fixed_text(&text->steps.items[i]));
    return buffer_text(&prefix);
}

const char *matrix_text_shape(const MatrixText *text) {
    Buffer shape = {0};
    for (size_t i = 0; i < text->steps.count; i++) {
        const Step *step = &text->steps.items[i];
        if (fixed_text(step))
            buffer_add(&shape, fixed_text(step));
        else
            buffer_format(&shape, "@%s@%s", step->text, step->fallback ? step->fallback : "");
    }
    return buffer_text(&shape);
}
