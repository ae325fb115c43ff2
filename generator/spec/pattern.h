/* Text with @Variable@ holes. */
#ifndef INSTGEN_SPEC_PATTERN_H
#define INSTGEN_SPEC_PATTERN_H

#include "base/buffer.h"
#include "spec/spec.h"

/* Parses `text`, which starts at `at`. Holes may name the variables that the spec has so far. */
Pattern pattern_parse(const Spec *spec, const char *text, Position at);
/* Refuses a pattern that is needed before the compiler is asked, and has a `let` that needs a fact.
 */
void pattern_check_early(const Pattern *pattern);
/* Refuses a pattern that is a variable's value, and has an alias. */
void pattern_check_value(const Pattern *pattern, Position at);
/* Whether a hole is filled from a label. */
bool pattern_is_label(const Piece *piece);
/* How `text` is written so that none of it is a hole. */
const char *pattern_escape(const char *text);
/* Appends literal text and then, unless it is NULL, a variable's value. */
void pattern_append(Pattern *pattern, const char *text, const Variable *variable);
/* Whether the spec has this pattern. */
bool pattern_exists(const Pattern *pattern);
/* The pattern's text on a row. */
const char *pattern_expand(const Spec *spec, const Pattern *pattern, const Row *row);
/* Adds the `using` declarations that the pattern's aliases need on a row. */
void pattern_aliases(const Pattern *pattern, const Row *row, Map *declarations);
/* Fills the cells of a laid-out variable. `patterns` has one pattern for each value of the
 * variable's axis, or just one if it has no axis. */
void pattern_fill(const Spec *spec, Variable *variable, const Pattern *patterns);

#endif
