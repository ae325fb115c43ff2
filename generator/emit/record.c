#include "emit/record.h"

void emit_recorder(Output *output) {
    map_add(&output->runtime, "record.h");
    scope_set(output->scope, "recorder", "instgen_record");
}
