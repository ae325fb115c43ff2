#include "emit/emit.h"

void emit_mode(Output *output) {
    switch (output->options->mode) {
    case MODE_OBJECTS:
        break;
    case MODE_DEVICE:
        emit_device(output);
        break;
    case MODE_DEFERRED:
        emit_deferred(output);
        break;
    }
}

void emit_core(Output *output) {
    emit_mode(output);
    emit_typed(output);
    emit_units(output);
    emit_extern(output);
    emit_table(output);
    emit_typed_header(output);
    emit_manifest(output);
    emit_build_lists(output); /* last, since it lists the others */
}
