/* The kernels of one of AMD's code objects. */
#ifndef INSTGEN_AUDIT_READ_CODE_OBJECT_H
#define INSTGEN_AUDIT_READ_CODE_OBJECT_H

#include "audit/read/kernels.h"

/* As kernels_read. Variables are summed, and none is named. */
CubinContents code_object_read(Region content, CubinMemory *memory);

#endif
