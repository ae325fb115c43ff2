/* The report is one JSON document, of which every output is a view. These are the tools to build
 * and read it. Its values live in the arena. */
#ifndef INSTGEN_AUDIT_REPORT_DOCUMENT_H
#define INSTGEN_AUDIT_REPORT_DOCUMENT_H

#include "audit/read/inventory.h"

#include <jansson.h>

#define REPORT_VERSION 1

/* A new report. */
json_t *document_new(void);
/* Appends an object with this name to a list. */
json_t *document_add_named(json_t *list, const char *name);
/* An object's list, which is created if it is absent. */
json_t *document_list(json_t *object, const char *key);
/* Sets a text. */
void document_set_text(json_t *object, const char *key, const char *text);
/* Sets a count. */
void document_set_count(json_t *object, const char *key, uint64_t count);
/* Sets a quotient, to four places; 0 if the divisor is. */
void document_set_ratio(json_t *object, const char *key, uint64_t dividend, uint64_t divisor);
/* Sets the members of a cost; those of deferred kernels only if it has any. */
void document_set_cost(json_t *object, Cost cost);
/* Appends a text to an object's list. */
void document_append(json_t *object, const char *key, const char *text);
/* An object's text; "" if it has none. */
const char *document_text(const json_t *object, const char *key);
/* An object's number; 0 if it has none. */
double document_number(const json_t *object, const char *key);
/* Sorts objects by a number, the largest first. Equals keep their order. */
void document_rank(json_t *list, const char *key);
/* Sorts objects that have a cost, by cost_size. */
void document_rank_by_size(json_t *list);
/* For qsort on strings, with the numbers in them by value: "90" before "100". */
int document_compare_names(const void *left, const void *right);
/* The text of a value. */
const char *document_dump(const json_t *value, size_t flags);
/* Bytes for people: "512 B", "1.5 MiB". */
const char *document_bytes(double bytes);

/* Declares `item`, and makes it each element of a list in turn. The list may be NULL. */
// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be bracketed
#define foreach(item, list)                                                                        \
    for (size_t item##_at = 0, item##_more = 1; item##_more; item##_more = 0)                      \
        for (json_t * item; (item = json_array_get(list, item##_at)); item##_at++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
