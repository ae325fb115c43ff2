/* Names the kernels and host functions, and gathers their copies into instances and templates. */
#ifndef INSTGEN_AUDIT_READ_INSTANCES_H
#define INSTGEN_AUDIT_READ_INSTANCES_H

#include "audit/read/inventory.h"

/* Fills the copies, instances and families from the images and objects. */
void instances_collect(Inventory *inventory);

#endif
