/* The `link` of an axis: the part of a kernel that is compiled apart, and linked at run time. */
#ifndef INSTGEN_SPEC_LINKS_H
#define INSTGEN_SPEC_LINKS_H

#include "spec/spec.h"

/* Reads the `link` of each axis, once the spec's own patterns are known. */
void links_load(Spec *spec);
/* Whether a program can give a linked axis a value of its own: the value reaches the code only as
 * the plain holes that a user's text can fill. */
bool links_take_user_values(const Spec *spec, uint32_t axis);

#endif
