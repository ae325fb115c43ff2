/* Groups images by the compile that made them, and names their sources. */
#ifndef INSTGEN_AUDIT_READ_UNITS_H
#define INSTGEN_AUDIT_READ_UNITS_H

#include "audit/read/inventory.h"

/* Fills the units from the images. */
void units_collect(Inventory *inventory);
/* One word for a source, its object and the name that nvcc makes of it: "a_b" for "x/a-b.cu.o". */
const char *units_stem(const char *path);
/* That word for a unit; NULL if nothing tells. */
const char *units_stem_of(const Inventory *inventory, const AuditUnit *unit);

#endif
