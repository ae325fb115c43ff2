/* Run-time compilation in a table. */
#ifndef INSTGEN_EMIT_JIT_H
#define INSTGEN_EMIT_JIT_H

#include "emit/output.h"
#include "formats/fragment_record.h"

/* Embeds the bundle, and adds the calls that use it. Call it before emit_core. */
void emit_jit(Output *output, const Bundle *bundle);
/* The same for a spec with linked axes. With --jit, they take users' values. */
void emit_linked(Output *output, const FragmentRecord *record);

#endif
