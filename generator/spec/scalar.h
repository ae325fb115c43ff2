/* The integers, booleans and strings that stand for values in a spec. */
#ifndef INSTGEN_SPEC_SCALAR_H
#define INSTGEN_SPEC_SCALAR_H

#include "base/json.h"
#include "spec/spec.h"

/* What kind of value it is. Integers and booleans set `*integer`. */
ValueKind scalar_classify(const Node *node, int64_t *integer);
/* Its text, with an integer in decimal. */
const char *scalar_spelling(const Node *node);
/* Where that text starts. */
Position scalar_start(const Node *node);
/* A list, or one scalar as a list of one. */
Node scalar_list(const Node *node);

#endif
