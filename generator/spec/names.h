/* Checks that the spec's names can stand in generated C and C++. */
#ifndef INSTGEN_SPEC_NAMES_H
#define INSTGEN_SPEC_NAMES_H

#include "spec/spec.h"

/* Refuses a spec name that cannot prefix files and symbols, and warns of one that hides a header.
 */
void names_check_spec(const char *name, Position at);
/* Refuses a name that cannot be a struct's field in both C and C++. */
void names_check_field(const char *name, Position at);
/* Refuses labels that give the same constant, or the name of a generated function. */
void names_check_constants(const Spec *spec);
/* Whether it is a keyword, or a macro of the compiler or its standard headers. */
bool names_is_reserved(const char *name);

#endif
