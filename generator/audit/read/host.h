/* Host objects, shared libraries and executables, read with libelf. */
#ifndef INSTGEN_AUDIT_READ_HOST_H
#define INSTGEN_AUDIT_READ_HOST_H

#include "audit/read/object.h"

/* Finds an ELF file's fatbins and host functions. Thread-safe. */
Object host_read(Region file);

#endif
