/* Plan to files. Nothing here touches the disk. */
#ifndef INSTGEN_EMIT_EMIT_H
#define INSTGEN_EMIT_EMIT_H

#include "emit/output.h"

/* Adds the core files. Call it after each optional feature has added its own. */
void emit_core(Output *output);
/* Adds what the mode needs. emit_core calls it; so must whoever calls emit_units alone. */
void emit_mode(Output *output);

/* The parts of emit_core, one to a file. */
void emit_device(Output *output);
void emit_deferred(Output *output);
void emit_typed(Output *output);
void emit_units(Output *output);
void emit_table(Output *output);
void emit_typed_header(Output *output); /* after emit_table */
void emit_extern(Output *output);
void emit_build_lists(Output *output);
void emit_manifest(Output *output);

#endif
