/* What a kernel's machine code does. NVIDIA does not document the encoding; this much was found by
 * experiment with CUDA 13. */
#ifndef INSTGEN_AUDIT_READ_CODE_H
#define INSTGEN_AUDIT_READ_CODE_H

#include "audit/read/globals.h"

/* Whether the code does next to nothing, leaving aside what its callees do. */
bool code_is_stub(const Cubin *cubin, Region code);
/* A hash of what the code reads from the constant banks that it shares with other kernels. */
uint64_t code_hash_banks(Globals *globals, Region code);

#endif
