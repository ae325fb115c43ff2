/* Gives a unit's object its own copy of each inline function and template instance, so that the
 * linker neither replaces it with one that was compiled otherwise, nor hands it to other code. */
#ifndef INSTGEN_BINARY_ISOLATION_H
#define INSTGEN_BINARY_ISOLATION_H

#include "binary/host_object.h"

/* Adds `suffix` to the names of those functions, and of virtual tables. Instances keep their old
 * names too, for callers: they are what nothing else in the object uses, and what has one of
 * `templates` in its name. Variables stay shared, and the link fails where two objects disagree on
 * the first value of one. */
void isolation_apply(HostObject *object, const char *suffix, Strings templates);

#endif
