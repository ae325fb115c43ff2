#include "matrix/matrix_input.h"

#include "base/text.h"
#include "matrix/statements.h"

#include <string.h>

#define ATTRIBUTES " __attribute__ __launch_bounds__ __align__ alignas __declspec decltype "

/* A name or a macro that the file defines for itself. */
typedef struct {
    bool *variables; /* per name of the matrix: whether its meaning depends on that */
    bool is_renamed;
    bool needs_undef;
} Local;

typedef struct {
    const Factoring *factoring;
    const Source *source;
    MatrixInput input;
    Map names;
    LIST(Local) locals;
    size_t rows;   /* how many differ in the axes that the file has holes for */
    bool has_code; /* something has come that is no #include */
    bool uses_namespace;
} Reader;

static const Local *find_local(const Reader *reader, const Token *token) {
    bool is_member = token->is_word && statements_is(token - 1, " . -> :: ");
    size_t place = token->is_word && !is_member ? map_find(&reader->names, token->text) : NOT_FOUND;
    return place < reader->locals.count ? &reader->locals.items[place] : NULL;
}

static void add_holes(const Matrix *matrix, const char *text, bool *variables) {
    for (const char *c = text; *c;) {
        size_t length = statements_hole_length(c);
        size_t name = length ? map_find(&matrix->names, arena_copy(c + 1, text_word_length(c + 1)))
                             : NOT_FOUND;
        if (name != NOT_FOUND)
            variables[name] = true;
        c += length ? length : 1;
    }
}

/* The variables that some tokens depend on, through the file's own names too. */
static bool *variables_of(const Reader *reader, const Token *first, const Token *end) {
    const Matrix *matrix = reader->factoring->matrix;
    bool *variables = NEW(bool, matrix->names.keys.count);
    for (const Token *token = first; token < end; token++) {
        add_holes(matrix, token->text, variables);
        const Local *local = find_local(reader, token);
        for (size_t v = 0; local && v < matrix->names.keys.count; v++)
            variables[v] |= local->variables[v];
    }
    return variables;
}

static size_t count_rows(const Matrix *matrix, const bool *variables) {
    Map seen = {0};
    Buffer key = {0};
    MatrixRow row = matrix_new_row(matrix);
    for (uint32_t number = 0; number < matrix->root.rows; number++) {
        matrix_get_row(matrix, number, row);
        buffer_clear(&key);
        for (size_t v = 0; v < matrix->names.keys.count; v++)
            if (variables[v])
                buffer_add_json_string(&key, matrix_factor_spelling(row[v]));
        map_add(&seen, buffer_text(&key));
    }
    return seen.keys.count;
}

static size_t count_spec_rows(const Factoring *factoring, const char *text) {
    bool *variables = NEW(bool, factoring->matrix->names.keys.count);
    add_holes(factoring->matrix, text, variables);
    for (size_t f = 0; f < factoring->factors.count; f++) {
        const Factor *factor = &factoring->factors.items[f];
        bool used = false;
        for (size_t i = 0; i < factor->names.count; i++)
            used |= variables[factor->names.items[i]];
        for (size_t i = 0; i < factor->names.count; i++)
            variables[factor->names.items[i]] = used;
    }
    return count_rows(factoring->matrix, variables);
}

static void clash(Reader *reader, const Token *token, const char *cause, const char *consequence) {
    if (reader->input.clash || reader->rows < 2)
        return;
    reader->input.clash = cause;
    diag_warn((Position){reader->source, token->offset, false},
              "%s, so each row gets a unit of its own%s", cause, consequence);
}

/* What others can see keeps its name, so the tokens that say what it is must differ in each row. */
static void require_apart(Reader *reader, const Token *first, const Token *end,
                          bool is_definition) {
    const Token *name = first;
    while (name + 2 < end && statements_is(name + 1, " :: "))
        name += 2;
    if (count_rows(reader->factoring->matrix, variables_of(reader, first, end)) < reader->rows)
        clash(reader, first,
              arena_format("several rows %s %s", is_definition ? "define" : "repeat", name->text),
              is_definition ? "; unless it is inline, they cannot be linked into one program" : "");
}

static Local *add_local(Reader *reader, const Token *name, const Statement *statement) {
    const bool *variables = variables_of(reader, statement->first, statement->end);
    size_t count = reader->factoring->matrix->names.keys.count,
           place = map_intern(&reader->names, name->text);
    if (place == reader->locals.count)
        LIST_ADD(reader->locals)->variables = NEW(bool, count);
    for (size_t v = 0; v < count; v++)
        reader->locals.items[place].variables[v] |= variables[v];
    return &reader->locals.items[place];
}

static bool varies(const Reader *reader, const Local *local) {
    return memchr(local->variables, true, reader->factoring->matrix->names.keys.count) != NULL;
}

static void read_include(Reader *reader, const Statement *statement) {
    for (size_t i = 0; i < reader->locals.count; i++)
        if (reader->locals.items[i].is_renamed || reader->locals.items[i].needs_undef)
            clash(reader, statement->first,
                  arena_format("this header may depend on %s", reader->names.keys.items[i]), "");
    const Token *first = statement->first + 2, *last = statement->end - 1;
    reader->has_code |= first > last || !strchr("<\"", *first->text);
    if (reader->has_code)
        return;
    const char *header = arena_copy(reader->source->text + first->offset,
                                    last->offset + strlen(last->text) - first->offset);
    *LIST_ADD(reader->input.includes) =
        *header == '"' && strlen(header) > 2 ? arena_copy(header + 1, strlen(header) - 2) : header;
}

static void read_directive(Reader *reader, const Statement *statement) {
    const Token *word = statement->first + 1, *name = word + 1;
    if (word == statement->end || statements_is(word, " include ")) {
        read_include(reader, statement);
        return;
    }
    reader->has_code = true;
    if (name < statement->end && statements_is(word, " define undef ")) {
        Local *macro = add_local(reader, name, statement);
        macro->needs_undef = statements_is(word, " define ") && varies(reader, macro);
    }
}

/* `using name = @variable@;` shows that the variable is a type. The spec can check its values only
 * if they mean the same outside the file. */
static void note_alias(Reader *reader, const Statement *statement) {
    const Token *value = statement->head_end + 1;
    const Matrix *matrix = reader->factoring->matrix;
    size_t length = statements_hole_length(value->text);
    if (statement->is_nested || reader->uses_namespace || value + 2 != statement->end || !length ||
        value->text[length])
        return;
    const char *variable = arena_copy(value->text + 1, length - 2);
    size_t name = map_find(&matrix->names, variable);
    MatrixRow row = matrix_new_row(matrix);
    for (uint32_t number = 0; name != NOT_FOUND && number < matrix->root.rows; number++) {
        matrix_get_row(matrix, number, row);
        Strings words = text_split(matrix_factor_spelling(row[name]), " <>,*&()[]");
        for (size_t w = 0; w < words.count; w++)
            if (map_find(&reader->names, words.items[w]) != NOT_FOUND)
                return;
    }
    map_add(&reader->input.aliased, variable);
}

static const Token *skip_brackets(const Token *token, const Token *end, const char *open,
                                  const char *close) {
    int depth = 0;
    do
        depth += statements_is(token, open) - statements_is(token, close);
    while (++token < end && depth);
    return token;
}

/* What a statement declares: `name`, and what follows up to `end`. */
typedef struct {
    const Token *name, *end;
    bool is_function, is_specialized;
} Declarator;

/* The name is the last word before the parameters, the bases or the end of the head. */
static Declarator find_declarator(const Statement *statement) {
    Declarator found = {.name = statement->first, .end = statement->head_end};
    for (const Token *token = statement->first;
         token < found.end && !statements_is(token, " : ");) {
        if (statements_is(token, ATTRIBUTES)) {
            token = skip_brackets(token + 1, found.end, " ( ", " ) ");
        } else if (statements_is(token, " < [ ")) {
            found.is_specialized = *token->text == '<';
            token = skip_brackets(token, found.end, " < [ ", " > ] ");
        } else if (statements_is(token, " ( ")) {
            found.is_function = true;
            break;
        } else {
            if (token->is_word && !statements_is(token - 1, " :: "))
                found = (Declarator){token, found.end, false, false};
            token++;
        }
    }
    return found;
}

static bool has_word(const Token *first, const Token *end, const char *words) {
    while (first < end && !statements_is(first, words))
        first++;
    return first < end;
}

static void read_declaration(Reader *reader, const Statement *statement) {
    const Token *first = statement->first;
    Declarator declared = find_declarator(statement);
    bool has_value = statement->head_end < statement->end;
    bool is_instantiation = statements_is(first, " template ") && !statements_is(first + 1, " < ");
    if (is_instantiation || (declared.is_function && declared.name == first && !has_value)) {
        require_apart(reader, declared.name, declared.end, false);
        return;
    }
    if (!has_value && (declared.is_function || statements_is(first, " extern struct class ")))
        return;
    bool is_constant = !declared.is_function &&
                       has_word(first, declared.name, " constexpr const ") &&
                       !has_word(first, declared.name, " extern ");
    bool is_internal =
        statement->is_unnamed || is_constant || has_word(first, declared.name, " static typedef ");
    if (is_internal && !declared.is_specialized && !statements_is(declared.name + 1, " :: ")) {
        add_local(reader, declared.name, statement)->is_renamed = true;
        return;
    }
    bool is_c = statements_is(first, " extern ") && *first[1].text == '"';
    require_apart(reader, declared.name, is_c ? declared.name + 1 : declared.end, true);
}

static void read_statement(Reader *reader, const Statement *statement) {
    const Token *first = statement->first;
    if (statement->is_directive) {
        read_directive(reader, statement);
        return;
    }
    reader->has_code = true;
    if (statements_is(first, " using ") && statement->head_end < statement->end) {
        note_alias(reader, statement);
        Local *alias = add_local(reader, first + 1, statement);
        alias->is_renamed = varies(reader, alias);
    } else if (statements_is(first, " using namespace static_assert ")) {
        reader->uses_namespace |= !statements_is(first, " static_assert ");
    } else {
        read_declaration(reader, statement);
    }
}

/* Copies text, and doubles each `@` that is in no hole and is not doubled yet. */
static void copy_text(Buffer *out, const char *text, const char *end) {
    while (text < end) {
        size_t length = text_starts_with(text, "@@") ? 2 : statements_hole_length(text);
        if (!length && *text == '@')
            buffer_add_char(out, '@');
        buffer_add_bytes(out, text, length ? length : 1);
        text += length ? length : 1;
    }
}

static const char *rewrite(Reader *reader, const Statements *statements, const char *suffix) {
    const char *text = reader->source->text, *copied = text;
    bool shares_units = !reader->input.clash && reader->rows > 1;
    Buffer out = {0};
    for (size_t t = 0; shares_units && t < statements->tokens.count; t++) {
        const Token *token = &statements->tokens.items[t];
        const Local *local = find_local(reader, token);
        if (!local || !local->is_renamed)
            continue;
        const char *end = text + token->offset + strlen(token->text);
        copy_text(&out, copied, end);
        buffer_add(&out, suffix);
        copied = end;
        reader->input.has_suffix = true;
    }
    copy_text(&out, copied, text + reader->source->length);
    for (size_t i = 0; shares_units && i < reader->locals.count; i++)
        if (reader->locals.items[i].needs_undef)
            buffer_format(&out, "\n#undef %s\n", reader->names.keys.items[i]);
    return buffer_text(&out);
}

MatrixInput matrix_input_read(const Factoring *factoring, const Source *source,
                              const char *suffix) {
    const char *directive = strstr(source->text, "#cmakedefine");
    if (directive)
        diag_fatal((Position){source, (size_t)(directive - source->text), false},
                   "a spec has no #cmakedefine; write #define NAME @name@");
    Reader reader = {
        .factoring = factoring, .source = source, .rows = count_spec_rows(factoring, source->text)};
    Statements statements = statements_read(source);
    for (size_t s = 0; s < statements.list.count; s++)
        read_statement(&reader, &statements.list.items[s]);
    reader.input.text = rewrite(&reader, &statements, suffix);
    return reader.input;
}
