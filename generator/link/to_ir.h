/* Compiles a unit as far as LTO-IR, and makes a deferred object of it if that is safe. */
#ifndef INSTGEN_LINK_TO_IR_H
#define INSTGEN_LINK_TO_IR_H

#include "binary/fatbin.h"
#include "link/nvcc_steps.h"
#include "toolchain/flags.h"

/* The flags that end the device side at the IR for these architectures. The unit takes the branches
 * and gets the stubs of an ordinary build. */
Strings to_ir_flags(Strings ir_names, bool static_stubs);
/* A fatbin with just the IR of one architecture, or NULL. Given several, nvJitLink would choose. */
const unsigned char *to_ir_fatbin(FatbinEntries entries, const char *ir_name);
/* Why a command forbids deferring, whatever the unit holds; or NULL. */
const char *to_ir_obstacle(Flags flags, const NvccSteps *steps);
/* Runs `program` with `flags`, changed as above. Returns NULL once the deferred object is written,
 * or why the unit must be compiled whole. `flags` include those of files and of the environment. */
const char *to_ir_compile(Strings program, Flags flags, const NvccSteps *steps);

#endif
