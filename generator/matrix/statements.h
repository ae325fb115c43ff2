/* Cuts C++ with @holes@ into its directives and its statements at namespace scope. It knows no
 * grammar beyond brackets, which is enough for files that list instances. */
#ifndef INSTGEN_MATRIX_STATEMENTS_H
#define INSTGEN_MATRIX_STATEMENTS_H

#include "base/diag.h"

/* A word with any holes that are pasted to it, a literal, `::`, `->` or one other character. */
typedef struct {
    const char *text;
    size_t offset;
    bool is_word;
    bool starts_line;
} Token;

/* A line that is only a hole counts as a directive, since such holes stand for #include lines. */
typedef struct {
    const Token *first, *end;
    const Token *head_end; /* its first `=` or `{` outside brackets, or `end` */
    bool is_directive;
    bool is_unnamed; /* it is inside an unnamed namespace */
    bool is_nested;  /* it is inside a named one */
} Statement;

typedef struct {
    LIST(Token) tokens; /* with an empty one at each end */
    LIST(Statement) list;
} Statements;

/* Reads a text. */
Statements statements_read(const Source *source);
/* Whether a token is one of `words`, which has a space on each side of every word. */
bool statements_is(const Token *token, const char *words);
/* The length of the hole that starts at `text`, or 0 if none does. */
size_t statements_hole_length(const char *text);

#endif
