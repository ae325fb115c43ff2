/* Points an object at the runtime of runtime/link/, in place of the CUDA runtime. */
#ifndef INSTGEN_LINK_REWRITE_H
#define INSTGEN_LINK_REWRITE_H

#include "binary/host_object.h"
#include "link/listing.h"
#include "link/nvcc_steps.h"

/* The section in which nvcc leaves relocatable device code, and so the IR. */
#define IR_SECTION "__nv_relfatbin"

/* Redirects the calls that take a kernel, so that any object can be handed a deferred one. Returns
 * whether there were any. */
bool rewrite_calls(HostObject *object);
/* Whether an object makes such a call from the IR of the host compiler's -flto, which is not
 * edited. */
bool rewrite_is_hidden_by_lto(Region file);
/* Why the host code of an object that was compiled to IR forbids deferring it, or NULL. */
const char *rewrite_obstacle(const HostObject *object, const NvccSteps *steps);
/* Makes that object a deferred one: it holds `record`, and registers with instgen's runtime. */
void rewrite_as_deferred(HostObject *object, const DeviceCode *code, Buffer record,
                         const char *path);

#endif
