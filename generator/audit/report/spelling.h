/* Compares a name as a spec spells it with one as the demangler does. */
#ifndef INSTGEN_AUDIT_REPORT_SPELLING_H
#define INSTGEN_AUDIT_REPORT_SPELLING_H

#include "base/arena.h"

#include <stdbool.h>

/* One text for the usual spellings of a template argument: `4u` and `(short)4`, `int64_t` and
 * `long`, `const T` and `T const`. It knows no user's typedef or enumerator. */
const char *spelling_normalize(const char *argument);
/* Whether `found` is the template `written`, which may leave out namespaces. With `members`,
 * whether it is something inside that template. */
bool spelling_names_template(const char *written, const char *found, bool members);

#endif
