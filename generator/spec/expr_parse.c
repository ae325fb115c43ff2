#include "base/json.h"
#include "base/text.h"
#include "spec/expr.h"
#include "spec/expr_bind.h"
#include "spec/row.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Spec *spec;
    const char *next; /* the start of the next token */
    Position at;      /* its place */
    int depth;
} Parser;

typedef struct {
    const char *token;
    Op op;
    int precedence;
} Operator;

enum { EQUALITY = 5, ORDER = 6 };

/* Longer tokens come first. */
static const Operator operators[] = {
    {"||", OP_OR, 1},           {"&&", OP_AND, 2},
    {"==", OP_EQUAL, EQUALITY}, {"!=", OP_NOT_EQUAL, EQUALITY},
    {"in", OP_IN, EQUALITY},    {"<<", OP_SHIFT_LEFT, 7},
    {">>", OP_SHIFT_RIGHT, 7},  {"<=", OP_LESS_EQUAL, ORDER},
    {"<", OP_LESS, ORDER},      {">=", OP_GREATER_EQUAL, ORDER},
    {">", OP_GREATER, ORDER},   {"|", OP_BIT_OR, 3},
    {"&", OP_BIT_AND, 4},       {"+", OP_ADD, 8},
    {"-", OP_SUBTRACT, 8},      {"*", OP_MULTIPLY, 9},
    {"/", OP_DIVIDE, 9},        {"%", OP_REMAINDER, 9},
};

static void advance(Parser *parser, size_t length) {
    length += strspn(parser->next + length, " \t\r\n");
    parser->next += length;
    parser->at = diag_advance(parser->at, length);
}

static bool sees(const Parser *parser, const char *token) {
    return text_starts_with(parser->next, token) &&
           (!text_is_word_char(*token) || text_word_length(parser->next) == strlen(token));
}

static bool accept(Parser *parser, const char *token) {
    bool seen = sees(parser, token);
    if (seen)
        advance(parser, strlen(token));
    return seen;
}

static _Noreturn void unexpected(const Parser *parser, const char *expected) {
    if (!*parser->next)
        diag_fatal(parser->at, "expected %s, saw the end of the expression", expected);
    size_t length = text_word_length(parser->next);
    for (length += !length; (parser->next[length] & 0xC0) == 0x80;)
        length++;
    diag_fatal(parser->at, "expected %s, saw '%.*s'%s", expected, (int)length, parser->next,
               *parser->next == '=' ? "; did you mean '=='?" : "");
}

static void expect(Parser *parser, const char *token) {
    if (!accept(parser, token))
        unexpected(parser, arena_format("'%s'", token));
}

static Expr *parse_word(Parser *parser, const char *expected) {
    size_t length = text_word_length(parser->next);
    if (!length)
        unexpected(parser, expected);
    Expr *word = bind_node(OP_TEXT, parser->at);
    word->text = arena_copy(parser->next, length);
    advance(parser, length);
    return word;
}

static Expr *parse_conditional(Parser *parser);

/* list = [conditional {"," conditional} [","]] close */
static Expr *parse_list(Parser *parser, Expr *list, const char *close) {
    while (!accept(parser, close)) {
        Expr *item = parse_conditional(parser);
        *LIST_ADD(list->operands) = item;
        if (!accept(parser, ",") && !sees(parser, close))
            unexpected(parser, arena_format("',' or '%s'", close));
    }
    return list;
}

/* number = decimal | "0x" hexadecimal | "0" octal */
static Expr *make_number(Expr *word) {
    char *end;
    errno = 0;
    word->op = OP_NUMBER;
    word->number = strtoll(word->text, &end, 0);
    if (*end)
        diag_fatal(word->at, "'%s' is not an integer", word->text);
    if (errno)
        diag_fatal(word->at, "overflow: %s does not fit a signed 64-bit integer", word->text);
    return word;
}

/* text = "'" characters "'" | '"' characters '"' */
static Expr *parse_text(Parser *parser) {
    const char *end = strchr(parser->next + 1, *parser->next);
    if (!end)
        diag_fatal(parser->at, "this quote is never closed");
    Expr *text = bind_node(OP_TEXT, parser->at);
    text->text = arena_copy(parser->next + 1, (size_t)(end - parser->next) - 1);
    advance(parser, (size_t)(end - parser->next) + 1);
    return text;
}

/* primary = "(" conditional ")" | text | number | "true" | "false" | name "(" list | name */
static Expr *parse_primary(Parser *parser) {
    if (accept(parser, "(")) {
        Expr *inner = parse_conditional(parser);
        expect(parser, ")");
        inner->bracketed = true;
        return inner;
    }
    if (sees(parser, "'") || sees(parser, "\""))
        return parse_text(parser);
    Expr *word = parse_word(parser, "a value");
    if (!text_is_identifier(word->text))
        return make_number(word);
    if (accept(parser, "(")) {
        if (!bind_takes_macro(word->text, word->at))
            return bind_call(parser->spec, parse_list(parser, word, ")"));
        *LIST_ADD(word->operands) = parse_word(parser, "the name of a macro");
        expect(parser, ")");
        return bind_call(parser->spec, word);
    }
    word->number = text_equal(word->text, "true");
    if (!word->number && !text_equal(word->text, "false"))
        return bind_variable(word, variable_require(parser->spec, word->text, word->at));
    word->op = OP_NUMBER;
    word->is_boolean = true;
    return word;
}

static Expr *parse_nested(Parser *parser, Expr *(*parse)(Parser *)) {
    if (parser->depth++ > MAX_NESTING)
        diag_fatal(parser->at, "nesting is deeper than the limit of %d", MAX_NESTING);
    Expr *expr = parse(parser);
    parser->depth--;
    return expr;
}

/* unary = ("!" | "-") unary | primary */
static Expr *parse_unary(Parser *parser) {
    Position at = parser->at;
    Op op = sees(parser, "!") ? OP_NOT : OP_NEGATE;
    if (!accept(parser, "!") && !accept(parser, "-"))
        return parse_primary(parser);
    Expr *operand = parse_nested(parser, parse_unary);
    if (op == OP_NOT && sees(parser, "in"))
        diag_fatal(at, "'!' binds before 'in'; add brackets: !(X in [...])");
    if (op == OP_NOT || operand->op != OP_NUMBER)
        return bind_operand(bind_node(op, at), operand);
    operand->number = -operand->number;
    operand->at = at;
    operand->is_boolean = false;
    return operand;
}

static bool is_bare_comparison(const Expr *expr) {
    return expr->compares && !expr->bracketed;
}

/* Refuses what C would read differently from how it looks. */
static void check_brackets(const Operator *op, const Expr *left, const Expr *right, Position at) {
    if (!is_bare_comparison(left) && !is_bare_comparison(right))
        return;
    if (op->op == OP_BIT_AND || op->op == OP_BIT_OR)
        diag_fatal(at, "a comparison binds before '%s'; add brackets: (a %s b) == c", op->token,
                   op->token);
    if (op->precedence == EQUALITY || op->precedence == ORDER)
        diag_fatal(at, "comparisons do not chain; write a <= b && b <= c, or add brackets");
}

static Expr *combine(const Spec *spec, Op op, Expr *left, Expr *right, Position at) {
    if (op == OP_IN)
        return bind_in(spec, left, right);
    if (op == OP_EQUAL)
        return bind_equal(spec, left, right, at);
    if (op == OP_NOT_EQUAL)
        return bind_operand(bind_node(OP_NOT, at), bind_equal(spec, left, right, at));
    return bind_operand(bind_operand(bind_node(op, at), left), right);
}

/* binary = unary {operator binary | "in" "[" list}, by the table's precedence */
static Expr *parse_binary(Parser *parser, int lowest) {
    for (Expr *left = parse_unary(parser);;) {
        const Operator *op = operators;
        while (op < operators + COUNT_OF(operators) && !sees(parser, op->token))
            op++;
        if (op == operators + COUNT_OF(operators) || op->precedence < lowest)
            return left;
        Position at = parser->at;
        expect(parser, op->token);
        if (op->op == OP_IN)
            expect(parser, "[");
        Expr *right = op->op == OP_IN ? parse_list(parser, bind_node(OP_IN, at), "]")
                                      : parse_binary(parser, op->precedence + 1);
        check_brackets(op, left, right, at);
        left = combine(parser->spec, op->op, left, right, at);
        left->compares = op->precedence == EQUALITY || op->precedence == ORDER;
    }
}

/* choice = binary ["?" conditional ":" conditional] */
static Expr *parse_choice(Parser *parser) {
    Expr *condition = parse_binary(parser, 1);
    Position at = parser->at;
    if (!accept(parser, "?"))
        return condition;
    Expr *choice = bind_operand(bind_node(OP_CHOOSE, at), condition);
    Expr *chosen = parse_conditional(parser);
    expect(parser, ":");
    return bind_choice(choice, chosen, parse_conditional(parser));
}

/* conditional = choice, one level deeper */
static Expr *parse_conditional(Parser *parser) {
    return parse_nested(parser, parse_choice);
}

static Expr *parse_whole(Spec *spec, const char *text, Position at) {
    Parser parser = {spec, text, at, 0};
    advance(&parser, 0);
    Expr *expr = parse_conditional(&parser);
    if (*parser.next)
        unexpected(&parser, "an operator");
    return expr;
}

const Expr *expr_parse(Spec *spec, const char *text, Position at) {
    return bind_number(parse_whole(spec, text, at));
}

const Expr *expr_parse_value(Spec *spec, const char *text, Position at) {
    Expr *expr = parse_whole(spec, text, at);
    bind_results(spec, expr);
    return expr;
}
