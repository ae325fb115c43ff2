/* Names the kernels and host functions, and gathers their copies into instances and templates. */
#ifndef INSTGEN_AUDIT_READ_INSTANCES_H
#define INSTGEN_AUDIT_READ_INSTANCES_H

#include "audit/read/inventory.h"

/* Fills the copies, instances and families from the images and objects. */
void instances_collect(Inventory *inventory);
/* One of an instance's copies. */
const Copy *instances_copy(const Inventory *inventory, const AuditInstance *instance, size_t i);
/* What an instance costs in the objects that are not left out; with NULL, in all. It has no
 * instances if none of them has a copy. */
Cost instances_cost(const Inventory *inventory, const AuditInstance *instance,
                    const bool *is_left_out);

#endif
