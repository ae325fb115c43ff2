#include "plan/context.h"

#include "base/text.h"
#include "spec/instance.h"
#include "spec/pattern.h"
#include "spec/row.h"

static void add_headers(const Spec *spec, Patterns patterns, const Row *row, Strings *headers) {
    for (size_t i = 0; i < patterns.count; i++) {
        const Pattern *pattern = &patterns.items[i];
        const char *name = row || !pattern->axes ? pattern_expand(spec, pattern, row) : "";
        if (!*name) /* a hole may leave a row without this header */
            continue;
        const char *header = instance_header(pattern, name);
        if (text_index(*headers, header) == NOT_FOUND)
            *LIST_ADD(*headers) = header;
    }
}

Context context_of_row(const Spec *spec, const Row *row, const bool *applies, Archs architectures) {
    Context context = {.architectures = architectures,
                       .is_cuda = spec->is_cuda,
                       .is_hip = spec->is_hip,
                       .on_host = spec->kind != KIND_KERNEL};
    if (spec->is_hip)
        *LIST_ADD(context.headers) = HIP_HEADER;
    add_headers(spec, spec->includes, row, &context.headers);
    for (size_t r = 0; applies && r < spec->rules.count; r++) {
        const Rule *rule = &spec->rules.items[r];
        if (applies[r] && rule->kind == RULE_INCLUDE)
            add_headers(spec, rule->texts, row, &context.headers);
        for (size_t i = 0; applies[r] && rule->kind == RULE_FLAGS && i < rule->texts.count; i++) {
            const char *flag = pattern_expand(spec, &rule->texts.items[i], row);
            if (*flag)
                *LIST_ADD(context.flags) = flag;
        }
    }
    return context;
}

/* A text that is equal for equal contexts. */
static const char *context_text(const Context *context) {
    return arena_format("%s\n%s\n%s", text_join(context->headers, "\t"),
                        text_join(context->flags, "\t"),
                        text_join(arch_spellings(context->architectures), "\t"));
}

size_t context_intern(Contexts *contexts, Context context) {
    size_t index = map_intern(&contexts->texts, context_text(&context));
    if (index == contexts->list.count) {
        Context *copy = NEW(Context, 1);
        *copy = context;
        *LIST_ADD(contexts->list) = copy;
    }
    return index;
}

bool context_covers(const Context *context, const Context *other) {
    for (size_t i = 0; i < other->headers.count; i++)
        if (text_index(context->headers, other->headers.items[i]) == NOT_FOUND)
            return false;
    return true;
}

ContextKinds context_kinds(const Spec *spec) {
    ContextKinds kinds = {.spec = spec};
    for (size_t i = 0; i < spec->includes.count; i++)
        kinds.holes.axes |= spec->includes.items[i].axes;
    for (size_t r = 0; r < spec->rules.count; r++)
        for (size_t i = 0; i < spec->rules.items[r].texts.count; i++)
            kinds.holes.axes |= spec->rules.items[r].texts.items[i].axes;
    variable_lay_out(spec, &kinds.holes);
    return kinds;
}

size_t context_kind_of(ContextKinds *kinds, const Row *row, const bool *applies) {
    buffer_clear(&kinds->text);
    for (size_t r = 0; r < kinds->spec->rules.count; r++)
        buffer_add_char(&kinds->text, applies[r] ? '+' : '-');
    buffer_add_number(&kinds->text, variable_cell(&kinds->holes, row));
    return map_intern(&kinds->texts, kinds->text.text);
}
