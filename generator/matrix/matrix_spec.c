#include "matrix/matrix_spec.h"

#include "base/text.h"
#include "matrix/matrix_axes.h"

static const char *list_variables(const Factoring *factoring) {
    Buffer text = {0};
    buffer_add(&text, "// What a row instantiates:");
    for (size_t a = 0; a < factoring->factors.count; a++) {
        const Factor *factor = &factoring->factors.items[a];
        for (size_t i = 0; i < factor->names.count; i++)
            buffer_format(&text, " @%s@,",
                          factoring->matrix->names.keys.items[factor->names.items[i]]);
    }
    return arena_copy(text.text, text.length - 1);
}

static const char *json_strings(const char *const *texts, size_t count) {
    Buffer list = {0};
    for (size_t i = 0; i < count && texts[i]; i++) {
        buffer_add(&list, i ? ", " : "");
        buffer_add_json_string(&list, texts[i]);
    }
    return list.text;
}

Buffer matrix_spec_write(const Matrix *matrix, const MatrixSpecOptions *options) {
    const Factoring *factoring = matrix_factor(matrix);
    if (factoring->distinct < matrix->root.rows)
        diag_warn(matrix->root.node->at, "a spec has each row once, so %s of these %s are left",
                  text_count(factoring->distinct), text_plural(matrix->root.rows, "row"));
    const char *instance = options->instance ? options->instance : list_variables(factoring);
    Scope *scope = scope_new(NULL);
    scope_set(scope, "name", options->name);
    scope_set(scope, "language", json_strings(&options->language, 1));
    scope_set(scope, "includes", json_strings(options->includes.items, options->includes.count));
    scope_set(scope, "kind", spec_kind_name(options->kind));
    scope_set(scope, "instance", json_strings(&instance, 1));
    scope_set(scope, "file", json_strings(&options->file, 1));
    scope_set_flag(scope, "has_rules", factoring->gaps.count);
    matrix_axes_describe(factoring,
                         arena_format("%s %s", instance, text_join(options->includes, " ")), scope);
    Buffer text = {0};
    template_render(&text, "converted_spec.json", scope);
    return text;
}
