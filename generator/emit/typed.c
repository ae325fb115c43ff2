#include "emit/emit.h"

void emit_typed(Output *output) {
    (void)output;
}
