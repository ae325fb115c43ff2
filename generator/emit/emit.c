#include "emit/emit.h"

void emit_core(Output *output) {
    if (output->options->device_mode)
        emit_device(output);
    emit_typed(output);
    emit_units(output);
    emit_extern(output);
    emit_table(output);
    emit_manifest(output);
    emit_build_lists(output); /* last, since it lists the others */
}
