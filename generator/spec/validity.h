/* Whether a text is a spec, for code that writes specs and needs none of their types. */
#ifndef INSTGEN_SPEC_VALIDITY_H
#define INSTGEN_SPEC_VALIDITY_H

#include <stdbool.h>

/* Whether spec_parse takes this JSON. Prints nothing. */
bool validity_holds(const char *text);

#endif
