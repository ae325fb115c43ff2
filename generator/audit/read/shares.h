/* Divides each image's stored bytes among what it holds. Tables are measured by compressing them;
 * the rest of a compressed cubin, and all of PTX, can only be estimated. */
#ifndef INSTGEN_AUDIT_READ_SHARES_H
#define INSTGEN_AUDIT_READ_SHARES_H

#include "audit/read/inventory.h"

/* Fills the shares from the units and their images. */
void shares_divide(Inventory *inventory);
/* The bytes of a share, and of the same thing in PTX. */
uint64_t shares_bytes(const Inventory *inventory, size_t share);

#endif
