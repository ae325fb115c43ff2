#include "spec/pattern.h"

#include "base/hash.h"
#include "base/text.h"
#include "spec/instance.h"
#include "spec/row.h"

#include <string.h>

/* Values that use each other can double in length with every axis. */
#define MAX_EXPANDED_BYTES ((size_t)64 << 20)

#define QUALIFIERS " const volatile __restrict __restrict__ "
/* A round bracket after one of these opens no macro's arguments. */
#define TYPE_WORDS " void bool char short int long signed unsigned float double "

void pattern_append(Pattern *pattern, const char *text, const Variable *variable) {
    *LIST_ADD(pattern->pieces) = (Piece){.text = text, .variable = variable, .fit = FIT_TEXT};
    pattern->axes |= variable ? variable->axes : 0;
}

/* hole = "@" name ["." ("label" | "word" | "alias")] "@". Returns its length. */
static size_t parse_hole(const Spec *spec, const char *hole, Position at, Piece *piece) {
    size_t length = text_word_length(hole + 1);
    const char *dot = hole + 1 + length;
    const char *end = *dot == '.' ? dot + 1 + text_word_length(dot + 1) : dot;
    if (!length || *end != '@')
        diag_fatal(at, "this '@' starts no hole; write @Variable@, or @@ for an '@'");
    const Variable *variable = variable_require(spec, arena_copy(hole + 1, length), at);
    const char *form = arena_copy(dot, (size_t)(end - dot));
    piece->variable = variable;
    if (text_equal(form, ".label"))
        piece->form = HOLE_LABEL;
    else if (text_equal(form, ".word"))
        piece->form = HOLE_WORD;
    else if (text_equal(form, ".alias"))
        piece->form = HOLE_ALIAS;
    else if (*form)
        diag_fatal(at, "expected .label, .word or .alias, saw '%s'", form);
    if (variable->derivation && pattern_is_label(piece))
        diag_fatal(at, "%s is a let, so it has no label", variable->name);
    if (variable->kind == VALUE_LABEL && !pattern_is_label(piece))
        diag_fatal(at, "%s is an axis of cases; use one of its variables, or @%s.label@",
                   variable->name, variable->name);
    if (variable->integers && piece->form == HOLE_ALIAS)
        diag_fatal(at, "%s is not a type, so it has no alias", variable->name);
    return (size_t)(end - hole) + 1;
}

/* Whether the text from `start` to `end` stands alone between template argument delimiters. */
static bool is_whole_argument(const char *text, const char *start, const char *end) {
    while (start > text && start[-1] == ' ')
        start--;
    end += strspn(end, " ");
    bool opened = start - text >= 2 && (start[-1] == ',' || (start[-1] == '<' && start[-2] != '<'));
    return opened && (*end == ',' || *end == '>');
}

/* The word that ends at `end`, or before spaces there; it may be empty. */
static const char *word_before(const char *text, const char **end) {
    while (*end > text && (*end)[-1] == ' ')
        --*end;
    const char *start = *end;
    while (start > text && text_is_word_char(start[-1]))
        start--;
    return arena_copy(start, (size_t)(*end - start));
}

/* Whether it has only qualifiers and declarators around it, in an argument or a parameter. A type
 * may also be a function's result. */
static bool is_qualified_type(const char *text, const char *start, const char *end, bool is_type) {
    for (const char *word; text_is_among(word = word_before(text, &start), QUALIFIERS);)
        start -= strlen(word);
    for (;; end += text_word_length(end)) {
        end += strspn(end, " *&");
        if (!text_is_among(arena_copy(end, text_word_length(end)), QUALIFIERS))
            break;
    }
    bool is_result = is_type && *end == '(';
    if (start == text)
        return is_result;
    bool opened = start - text >= 2 && strchr("<,(", start[-1]) && start[-2] != '<';
    return opened && (is_result || (*end && strchr(",>)[", *end)));
}

/* Whether the round bracket at `bracket` follows a type. `pattern` has the holes before it. */
static bool opens_parameters(const Pattern *pattern, const char *text, const char *bracket) {
    if (text_is_among(word_before(text, &bracket), TYPE_WORDS))
        return true;
    if (bracket == text || bracket[-1] != '@' || !pattern->pieces.count)
        return bracket > text && bracket[-1] == '*';
    return pattern->pieces.items[pattern->pieces.count - 1].fit == FIT_QUALIFIED;
}

Pattern pattern_parse(const Spec *spec, const char *text, Position at) {
    Pattern pattern = {.at = at};
    Buffer literal = {0};
    int depth = 0;    /* of round brackets */
    int enclosed = 0; /* of those, the ones in which a macro may paste or quote its argument */
    const char *placed = text; /* the character that `at` points to */
    for (const char *c = text; *c;) {
        if (c[0] != '@' || c[1] == '@') {
            depth += (*c == '(') - (*c == ')');
            enclosed += *c == '(' && (enclosed || !opens_parameters(&pattern, text, c));
            enclosed -= *c == ')' && enclosed;
            buffer_add_char(&literal, *c);
            c += *c == '@' ? 2 : 1;
            continue;
        }
        at = diag_advance(at, (size_t)(c - placed));
        placed = c;
        Piece piece = {.text = buffer_text(&literal), .fit = FIT_TEXT};
        c += parse_hole(spec, c, at, &piece);
        if (!enclosed && !pattern_is_label(&piece)) {
            if (!depth && is_whole_argument(text, placed, c))
                piece.fit = FIT_WHOLE;
            else if (is_qualified_type(text, placed, c, piece.variable->kind == VALUE_TYPE))
                piece.fit = FIT_QUALIFIED;
        }
        /* A label is the same whatever fills the holes of its value. */
        pattern.axes |=
            pattern_is_label(&piece) ? UINT32_C(1) << piece.variable->axis : piece.variable->axes;
        *LIST_ADD(pattern.pieces) = piece;
        literal = (Buffer){0};
    }
    pattern_append(&pattern, buffer_text(&literal), NULL);
    return pattern;
}

bool pattern_is_label(const Piece *piece) {
    return piece->form == HOLE_LABEL || piece->form == HOLE_WORD;
}

void pattern_check_early(const Pattern *pattern) {
    for (size_t i = 0; i < pattern->pieces.count; i++) {
        const Variable *variable = pattern->pieces.items[i].variable;
        if (variable && variable_needs_fact(variable))
            diag_fatal(pattern->at,
                       "this text is needed before the compiler is asked, and %s needs its answer",
                       variable->name);
    }
}

void pattern_check_value(const Pattern *pattern, Position at) {
    for (size_t i = 0; i < pattern->pieces.count; i++)
        if (pattern->pieces.items[i].form == HOLE_ALIAS)
            diag_fatal(at, "a value cannot hold an alias; use the type itself");
}

const char *pattern_escape(const char *text) {
    Buffer escaped = {0};
    for (const char *c = text; *c; c++)
        buffer_add_bytes(&escaped, *c == '@' ? "@@" : c, *c == '@' ? 2 : 1);
    return buffer_text(&escaped);
}

bool pattern_exists(const Pattern *pattern) {
    return pattern->pieces.count > 0;
}

static const char *alias_of(const char *type) {
    if (text_is_identifier(type))
        return type;
    return arena_format("instgen_%.40s_%.8s", text_to_word(type), hash_hex(type, strlen(type)));
}

static const char *hole_text(const Spec *spec, const Piece *piece, const Row *row) {
    const Variable *variable = piece->variable;
    if (pattern_is_label(piece)) {
        const char *label = axis_label(&spec->axes[variable->axis], row->at[variable->axis]);
        return piece->form == HOLE_WORD ? text_to_word(label) : label;
    }
    uint32_t cell = variable_cell(variable, row);
    if (variable->kind == VALUE_INTEGER && variable->integers[cell] == INT64_MIN)
        return instance_integer(INT64_MIN);
    const char *spelling = variable_spelling(variable, cell);
    return piece->form == HOLE_ALIAS ? alias_of(spelling) : spelling;
}

const char *pattern_expand(const Spec *spec, const Pattern *pattern, const Row *row) {
    if (pattern->pieces.count == 1 && !pattern->pieces.items[0].variable)
        return pattern->pieces.items[0].text;
    Buffer text = {0};
    for (size_t i = 0; i < pattern->pieces.count; i++) {
        const Piece *piece = &pattern->pieces.items[i];
        buffer_add(&text, piece->text);
        if (piece->variable)
            buffer_add(&text, hole_text(spec, piece, row));
        if (text.length > MAX_SPEC_BYTES)
            diag_fatal(pattern->at, "this text expands past the limit of 16 MiB");
    }
    return buffer_text(&text);
}

void pattern_aliases(const Pattern *pattern, const Row *row, Map *declarations) {
    for (size_t i = 0; i < pattern->pieces.count; i++) {
        const Piece *piece = &pattern->pieces.items[i];
        if (piece->form != HOLE_ALIAS)
            continue;
        const char *type = variable_spelling(piece->variable, variable_cell(piece->variable, row));
        if (!text_is_identifier(type))
            map_add(declarations, arena_format("using %s = %s;", alias_of(type), type));
    }
}

void pattern_fill(const Spec *spec, Variable *variable, const Pattern *patterns) {
    variable->spellings = NEW(const char *, variable->cell_count);
    Row row = {{0}};
    size_t cell = 0, bytes = 0;
    do {
        const Pattern *pattern = &patterns[variable->axis == NONE ? 0 : row.at[variable->axis]];
        variable->spellings[cell] = pattern_expand(spec, pattern, &row);
        bytes += strlen(variable->spellings[cell++]) + sizeof(char *);
        if (bytes > MAX_EXPANDED_BYTES)
            diag_fatal(pattern->at, "the values of %s expand past the limit of 64 MiB",
                       variable->name);
    } while (row_step(spec, &row, variable->axes));
}
