/* From labels to keys at run time, and back. */
#include "base/text.h"
#include "emit/axes.h"
#include "emit/typed.h"
#include "spec/row.h"

/* The spellings of an axis's values, if they are text and say more than its labels; else none. */
static Strings spellings_of(const Spec *spec, uint32_t a) {
    const Axis *axis = &spec->axes[a];
    const Variable *self = axis->self;
    if (axis_is_numeric(axis) || self->axes != UINT32_C(1) << a)
        return (Strings){0};
    for (uint32_t value = 0; value < axis->count; value++)
        if (!text_equal(self->spellings[value], axis_label(axis, value)))
            return (Strings){self->spellings, axis->count, axis->count};
    return (Strings){0};
}

void typed_labels(Output *output) {
    const Spec *spec = output->plan->spec;
    Scope *scope = scope_new(output->scope);
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        const Axis *axis = &spec->axes[a];
        Scope *item = scope_add(scope, "axes");
        Strings spellings = spellings_of(spec, a);
        scope_set(item, "axis", axis->name);
        scope_set_number(item, "number", a);
        scope_set(item, "key", axis->key ? axis->key->name : NULL);
        scope_set(item, "field_type", axes_field_type(axis->self));
        scope_set_strings(item, "spellings", spellings);
        scope_set_flag(item, "has_spellings", spellings.count);
    }
    map_add(&output->runtime, "runtime/table/labels.h");
    template_render(&output->declarations, "key_text.h", scope);
    template_render(&output->definitions, "key_text.c", scope);
}
