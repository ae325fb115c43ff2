/* The parts of emit_typed, one to a file. */
#ifndef INSTGEN_EMIT_TYPED_H
#define INSTGEN_EMIT_TYPED_H

#include "emit/output.h"

/* Which ways of calling a spec has. Without clang an `entry` may be either. */
typedef struct {
    bool launches, calls;
} Ways;

/* NAME_key_parse and its kin. */
void typed_labels(Output *output);
/* NAME_launch or NAME_call. */
void typed_launcher(Output *output, Ways ways);
/* NAME.hpp. */
void typed_header(Output *output, Ways ways);

#endif
