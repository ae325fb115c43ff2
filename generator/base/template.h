/* Fills the embedded templates. The language is a small part of Mustache:
 *
 *   {{name}}               the value's text, as it is
 *   {{"name}} {{*name}}    the text as a C string literal; as text inside a C comment
 *   {{#name}}..{{/name}}   once for each item of a list, or once if the text is not empty
 *   {{^name}}..{{/name}}   once if the list or text is empty
 *   {{>file}}              another template
 *
 * Inside a list, `first` and `last` are flags and outer names stay visible. A section tag that is
 * alone on its line leaves no line behind. Values are never searched for tags. */
#ifndef INSTGEN_BASE_TEMPLATE_H
#define INSTGEN_BASE_TEMPLATE_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

/* Named values for a template. */
typedef struct Scope Scope;

/* An empty scope, in which the names of `outer` (which may be NULL) are visible. */
Scope *scope_new(const Scope *outer);
/* Sets a text, which is not copied. NULL is the empty text, and also declares an empty list. */
void scope_set(Scope *scope, const char *name, const char *text);
/* Sets a number. */
void scope_set_number(Scope *scope, const char *name, int64_t number);
/* Sets a flag for a section. */
void scope_set_flag(Scope *scope, const char *name, bool flag);
/* Sets a list with an item for each string, which the item calls `text`. */
void scope_set_strings(Scope *scope, const char *name, Strings strings);
/* Appends an item to a list, and returns the item's scope. */
Scope *scope_add(Scope *scope, const char *list);
/* The text of an embedded file. */
const char *template_text(const char *file);
/* Appends the filled template. A name that no scope has is an internal error. */
void template_render(Buffer *out, const char *file, const Scope *scope);

#endif
