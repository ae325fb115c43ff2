/* Gives meaning to what the expression parser reads: checks operands against the spec's
 * variables, decides comparisons with text, and turns calls into facts. */
#ifndef INSTGEN_SPEC_EXPR_BIND_H
#define INSTGEN_SPEC_EXPR_BIND_H

#include "spec/expr.h"

/* A node with no operands yet. */
Expr *bind_node(Op op, Position at);
/* Adds an operand, which must be a number. Returns `parent`. */
Expr *bind_operand(Expr *parent, Expr *operand);
/* Refuses an expression that is text. Returns it. */
Expr *bind_number(Expr *expr);
/* Makes `word` stand for a variable. Returns it. */
Expr *bind_variable(Expr *word, const Variable *variable);
/* Adds the two results to a choice that has its condition. Both are numbers, or both text. */
Expr *bind_choice(Expr *choice, Expr *chosen, Expr *other);
/* Parses the holes of each text in quotes that an expression may result in. */
void bind_results(const Spec *spec, Expr *expr);
/* `left == right`. */
Expr *bind_equal(const Spec *spec, Expr *left, Expr *right, Position at);
/* `left in [...]`, where the items are `list`'s operands. */
Expr *bind_in(const Spec *spec, Expr *left, const Expr *list);
/* Whether the function's argument is a macro's name. Fatal if there is no such function. */
bool bind_takes_macro(const char *function, Position at);
/* A call, whose name is `call`'s text and whose arguments are its operands. */
Expr *bind_call(Spec *spec, const Expr *call);

#endif
