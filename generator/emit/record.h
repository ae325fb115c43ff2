/* The table's recorder, behind INSTGEN_PROFILE. */
#ifndef INSTGEN_EMIT_RECORD_H
#define INSTGEN_EMIT_RECORD_H

#include "emit/output.h"

/* Lets the table record its calls. Call it before emit_core. */
void emit_recorder(Output *output);

#endif
