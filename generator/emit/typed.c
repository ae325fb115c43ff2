/* What callers use on top of NAME_find. */
#include "emit/typed.h"

#include "emit/emit.h"
#include "spec/pattern.h"

static Ways ways_of(const Plan *plan) {
    const Spec *spec = plan->spec;
    if (spec->kind == KIND_KERNEL || spec->kind == KIND_FUNCTION)
        return (Ways){spec->kind == KIND_KERNEL, spec->kind == KIND_FUNCTION};
    if (!pattern_exists(&spec->entry))
        return (Ways){false, false};
    Ways ways = {false, !plan->instances.count};
    for (size_t i = 0; i < plan->instances.count; i++) {
        const Signature *signature =
            spec->kind == KIND_CLASS ? plan->instances.items[i].signature : NULL;
        ways.launches |= signature ? signature->is_kernel : spec->is_cuda || spec->is_hip;
        ways.calls |= !signature || !signature->is_kernel;
    }
    return ways;
}

void emit_typed(Output *output) {
    Ways ways = ways_of(output->plan);
    typed_labels(output);
    typed_launcher(output, ways);
}

void emit_typed_header(Output *output) {
    typed_header(output, ways_of(output->plan));
}
