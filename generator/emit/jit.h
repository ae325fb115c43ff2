/* Run-time compilation in a table. */
#ifndef INSTGEN_EMIT_JIT_H
#define INSTGEN_EMIT_JIT_H

#include "emit/output.h"
#include "formats/bundle.h"

/* Embeds the bundle, and adds the calls that use it. Call it before emit_core. */
void emit_jit(Output *output, const Bundle *bundle);

#endif
