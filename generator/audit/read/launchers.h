/* Tells the host code that nvcc adds to launch kernels from the user's, which may have a kernel's
 * name. */
#ifndef INSTGEN_AUDIT_READ_LAUNCHERS_H
#define INSTGEN_AUDIT_READ_LAUNCHERS_H

#include "audit/read/names.h"
#include "base/map.h"

/* The kernels that are known. Empty when zeroed. */
typedef struct {
    Map keys, groups;
    LIST(const Name *) names;
} Launchers;

/* Notes a kernel. */
void launchers_add(Launchers *launchers, const Name *kernel);
/* Whether a host function is nvcc's. */
bool launchers_include(const Launchers *launchers, const Name *function);

#endif
