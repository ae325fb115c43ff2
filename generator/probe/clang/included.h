/* Lists the #include directives that the preprocessor takes. */
#ifndef INSTGEN_PROBE_CLANG_INCLUDED_H
#define INSTGEN_PROBE_CLANG_INCLUDED_H

#include "base/buffer.h"
#include "probe/session.h"

/* Appends a heading, and then a line of tab-separated fields for each: ">" and the including file,
 * the line, the name and the file reached. Appends nothing if clang refuses the arguments. */
void included_list(const Session *session, const char *text, Buffer *result);

#endif
