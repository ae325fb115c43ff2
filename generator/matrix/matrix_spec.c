#include "matrix/matrix_spec.h"

#include "base/text.h"
#include "matrix/matrix_axes.h"
#include "matrix/matrix_input.h"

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

MatrixDraft matrix_spec_write(const Matrix *matrix, const MatrixSpecOptions *options) {
    const Factoring *factoring = matrix_factor(matrix);
    if (factoring->distinct < matrix->root.rows)
        diag_warn(matrix->root.node->at, "a spec has each row once, so %s of these %s are left",
                  text_count(factoring->distinct), text_plural(matrix->root.rows, "row"));
    const char *row_name = "row";
    while (map_find(&matrix->names, row_name) != NOT_FOUND)
        row_name = arena_format("%s_", row_name);
    MatrixInput input = {.text = options->instance ? options->instance : list_variables(factoring)};
    if (options->input)
        input = matrix_input_read(factoring, options->input, arena_format("_@%s@", row_name));
    bool is_changed = options->input && !text_equal(input.text, options->input->text);
    Strings includes = {0};
    text_append(&includes, options->includes);
    text_append(&includes, input.includes);
    Scope *scope = scope_new(NULL);
    scope_set(scope, "name", options->name);
    scope_set(scope, "language", json_strings(&options->language, 1));
    scope_set(scope, "includes", json_strings(includes.items, includes.count));
    scope_set(scope, "kind", spec_kind_name(options->kind));
    scope_set(scope, "instance", json_strings(&input.text, 1));
    scope_set(scope, "file", json_strings(is_changed ? &options->copy : &options->file, 1));
    scope_set(scope, "clash", json_strings(&input.clash, 1));
    scope_set_flag(scope, "has_gaps", factoring->gaps.count);
    scope_set_flag(scope, "has_rules", factoring->gaps.count || input.clash);
    const char *written = options->input ? options->input->text : input.text;
    MatrixUse use = {arena_format("%s %s", written, text_join(options->includes, " ")),
                     options->kind == KIND_TEXT ? &input.aliased : NULL, includes.count};
    const char *word = matrix_axes_describe(factoring, &use, scope);
    scope_set(scope, "row_name", row_name);
    scope_set(scope, "row_word", input.has_suffix || input.clash ? word : NULL);
    MatrixDraft draft = {.copy = is_changed && options->copy ? input.text : NULL};
    template_render(&draft.spec, "converted_spec.json", scope);
    Scope *whole = scope_new(scope);
    if (draft.copy)
        scope_set(whole, "file", NULL);
    template_render(&draft.whole, "converted_spec.json", whole);
    return draft;
}
