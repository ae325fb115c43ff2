/* Reads a spec's `rules`. */
#ifndef INSTGEN_SPEC_RULES_H
#define INSTGEN_SPEC_RULES_H

#include "base/json.h"
#include "spec/spec.h"

/* Adds the rules of a list to a spec that has its axes. */
void rules_load(Spec *spec, const Node *list);
/* Reads an `include` or `flags` member: a list of one-line patterns, or just one. */
Patterns rules_read_patterns(const Spec *spec, const Node *member);
/* The rule in words: "rule 'name' (requires X): why". */
const char *rules_describe(const Rule *rule);

#endif
