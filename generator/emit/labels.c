/* From labels to keys at run time, and back. */
#include "emit/key.h"
#include "emit/typed.h"

void typed_labels(Output *output) {
    Scope *scope = scope_new(output->scope);
    key_fill_scope(output->plan->spec, scope);
    map_add(&output->runtime, "runtime/table/labels.h");
    template_render(&output->declarations, "key_text.h", scope);
    template_render(&output->definitions, "key_text.c", scope);
}
