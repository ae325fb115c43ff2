/* Small string tools. None depends on the locale. */
#ifndef INSTGEN_BASE_TEXT_H
#define INSTGEN_BASE_TEXT_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Whether two strings are equal. */
bool text_equal(const char *a, const char *b);
/* Whether `text` begins with `prefix`. */
bool text_starts_with(const char *text, const char *prefix);
/* Whether `text` begins with one of `prefixes`, which have spaces between them. */
bool text_starts_with_any(const char *text, const char *prefixes);
/* Whether `text` ends with `suffix`. */
bool text_ends_with(const char *text, const char *suffix);
/* Whether `c` is an ASCII letter, digit or underscore. */
bool text_is_word_char(char c);
/* The length of the run of word characters at the start of `text`. */
size_t text_word_length(const char *text);
/* Whether `text` is a C identifier. */
bool text_is_identifier(const char *text);
/* `text` with each run of other characters turned into one underscore. */
char *text_to_word(const char *text);
/* `text` without white space at either end. */
char *text_trim(const char *text);
/* Reads all of `text` as a decimal integer; false if it is none or does not fit. */
bool text_to_integer(const char *text, int64_t *value);
/* Reads a count of bytes such as 512, 64K, 1.5G or 16GiB; the units are powers of 1024. */
bool text_to_size(const char *text, uint64_t *bytes);
/* A count with thousands separators: "4,320". */
char *text_count(uint64_t count);
/* A count and its noun, with an "s" where it needs one: "1 row", "4,320 rows". */
char *text_plural(uint64_t count, const char *noun);
/* The non-empty pieces of `text` between any of `separators`. */
Strings text_split(const char *text, const char *separators);
/* Adds `more` to the end of a list. */
void text_append(Strings *list, Strings more);
/* The strings with `separator` between them. */
const char *text_join(Strings strings, const char *separator);
/* The first strings with commas between them, and how many more there are. */
const char *text_list(Strings strings);
/* Whether `word` is in `words`, which has a space on each side of every word. */
bool text_is_among(const char *word, const char *words);
/* The place of `text` among `strings`, or SIZE_MAX. */
size_t text_index(Strings strings, const char *text);
/* "; did you mean 'x'?" for the candidate nearest to `wrong`, or "" if none is near. */
const char *text_suggest(const char *wrong, Strings candidates);
/* Sorts in byte order. */
void text_sort(Strings strings);

#endif
