#include "matrix/statements.h"

#include "base/text.h"
#include "base/tokens.h"

#include <string.h>

bool statements_is(const Token *token, const char *words) {
    return *token->text && text_is_among(token->text, words);
}

size_t statements_hole_length(const char *text) {
    size_t length = *text == '@' ? text_word_length(text + 1) : 0;
    if (length && text[length + 1] == '.')
        length += 1 + text_word_length(text + length + 2);
    return length && text[length + 1] == '@' ? length + 2 : 0;
}

static Token read_token(const Source *source, const char **at) {
    const char *start = *at;
    bool is_word = statements_hole_length(start) || text_is_word_char(*start);
    if (text_is_word_char(*start) || (!is_word && !tokens_take(at, "::") && !tokens_take(at, "->")))
        tokens_skip(at);
    for (size_t more; is_word && (more = statements_hole_length(*at) + text_word_length(*at));)
        *at += more;
    return (Token){arena_copy(start, (size_t)(*at - start)), (size_t)(start - source->text),
                   is_word, false};
}

/* The list starts and ends with an empty token. */
static void read_tokens(const Source *source, Statements *all) {
    bool starts_line = true;
    LIST_ADD(all->tokens)->text = "";
    for (const char *at = source->text; tokens_skip_blanks(&at), *at;) {
        if (tokens_take(&at, "\n")) {
            starts_line = true;
            continue;
        }
        Token token = read_token(source, &at);
        token.starts_line = starts_line;
        *LIST_ADD(all->tokens) = token;
        starts_line = false;
    }
    *LIST_ADD(all->tokens) = (Token){"", source->length, false, true};
}

static const Token *line_end(const Token *token) {
    do
        token++;
    while (!token->starts_line);
    return token;
}

static bool is_directive(const Token *token) {
    return token->starts_line && statements_is(token, " # ");
}

/* A statement ends with `;` or a function's body. A macro's call may end with neither. */
static void find_end(Statement *statement) {
    const Token *token = statement->first;
    bool is_function = false;
    for (int depth = 0; *token->text;) {
        if (is_directive(token) && !depth && statements_is(token - 1, " ) "))
            break;
        if (is_directive(token)) {
            token = line_end(token);
            continue;
        }
        if (!depth && statements_is(token, " } "))
            break;
        is_function |= !depth && !statement->head_end && statements_is(token, " ( ");
        if (!depth && !statement->head_end && statements_is(token, " = { ") &&
            !statements_is(token - 1, " operator "))
            statement->head_end = token;
        depth += statements_is(token, " ( [ { ") - (depth && statements_is(token, " ) ] } "));
        bool has_body =
            is_function && statement->head_end && statements_is(statement->head_end, " { ");
        bool ends = !depth && statements_is(token, has_body ? " } " : " ; ");
        token++;
        if (ends)
            break;
    }
    statement->end = token;
    statement->head_end = statement->head_end ? statement->head_end : token;
}

/* The `{` of a namespace or of `extern "C"` that starts at a token, or NULL. */
static const Token *opens_scope(const Token *token) {
    if (statements_is(token, " extern ") && *token[1].text == '"')
        return statements_is(token + 2, " { ") ? token + 2 : NULL;
    token += statements_is(token, " inline ");
    if (!statements_is(token, " namespace "))
        return NULL;
    while (token->is_word || statements_is(token, " :: "))
        token++;
    return statements_is(token, " { ") ? token : NULL;
}

Statements statements_read(const Source *source) {
    Statements all = {0};
    read_tokens(source, &all);
    LIST(Statement) scopes = {0};
    LIST_ADD(scopes);
    for (const Token *token = all.tokens.items + 1; *token->text;) {
        Statement statement = scopes.items[scopes.count - 1];
        const Token *brace = opens_scope(token);
        if (brace) {
            statement.is_unnamed |= statements_is(brace - 1, " namespace ");
            statement.is_nested |= brace[-1].is_word && !statements_is(brace - 1, " namespace ");
            *LIST_ADD(scopes) = statement;
            token = brace + 1;
            continue;
        }
        if (statements_is(token, " } ; = { ")) {
            scopes.count -= scopes.count > 1 && *token->text == '}';
            token++;
            continue;
        }
        statement.first = token;
        statement.is_directive =
            is_directive(token) || (token->starts_line && token[1].starts_line &&
                                    statements_hole_length(token->text) == strlen(token->text));
        if (statement.is_directive)
            statement.head_end = statement.end = line_end(token);
        else
            find_end(&statement);
        *LIST_ADD(all.list) = statement;
        token = statement.end;
    }
    return all;
}
