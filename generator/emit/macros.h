/* Keeps the user's macros out of generated headers and tables. Units and probes need none of this,
 * since their own names all begin with instgen_. */
#ifndef INSTGEN_EMIT_MACROS_H
#define INSTGEN_EMIT_MACROS_H

#include "emit/output.h"

typedef enum { C_HEADER, C_RUNTIME, C_TABLE } CFile;

/* A file of C, with the macros of the build's flags set aside where it uses their names. They come
 * back at the end of the header. */
const char *macros_protect_c(const Output *output, const char *text, CFile file);
/* Sets what typed.hpp needs to set aside any macro with one of its names, since the spec's headers
 * may define it. NAME.h must be in the output already. */
void macros_protect_typed(const Output *output, Scope *scope);

#endif
