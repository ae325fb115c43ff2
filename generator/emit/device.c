#include "emit/emit.h"

void emit_device(Output *output) {
    diag_fatal(output->plan->spec->at, "--mode device is not implemented");
}
