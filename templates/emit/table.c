#include "{{name}}_runtime.h"

#include "{{name}}.h"

{{#axes}}
{{#labels}}
static const char *const labels_{{number}}[] = { {{labels}} };
{{/labels}}
{{#numbers}}
static const int64_t values_{{number}}[] = { {{numbers}} };
{{/numbers}}
{{#ascending}}
static const uint32_t ascending_{{number}}[] = { {{ascending}} };
{{/ascending}}
{{#places}}
static const uint16_t places_{{number}}[] = { {{places}} };
{{/places}}
{{/axes}}
{{#variables}}
static const {{field_type}} variable_{{variable}}[] = { {{numbers}} };
{{/variables}}

static const instgen_axis axes[] = {
{{#axes}}
    { {{"axis}}, {{#labels}}labels_{{number}}{{/labels}}{{^labels}}NULL{{/labels}}, {{#numbers}}values_{{number}}{{/numbers}}{{^numbers}}NULL{{/numbers}}, {{#ascending}}ascending_{{number}}{{/ascending}}{{^ascending}}NULL{{/ascending}}, {{lowest}}, {{count}}, {{stride}}, {{otherwise}},
      {{asked_by}}, {{match}}, {{skip_invalid}}, {{fallback}}, { {{#places}}places_{{number}}{{/places}}{{^places}}NULL{{/places}}, {{shortcut}} } },
{{/axes}}
};

static const char *const reasons[] = {
{{#reasons}}
    {{"text}},
{{/reasons}}
};

/* The units define these. */
#ifdef __cplusplus
extern "C" {
#endif
#define SLOT(symbol) extern const {{slot_type}} symbol __attribute__((visibility("hidden")))
{{#slots}}
SLOT({{text}});
{{/slots}}
#ifdef __cplusplus
}
#endif

static const instgen_instance instances[] = {
{{instance_lines}}    {NULL, NULL, 0, 0}
};

static const void *ready[{{instance_count}} + 1];

{{#is_large}}
/* A character for each row, as instgen_table describes it. */
__extension__ static const instgen_cell cells[] =
{{cell_lines}};
{{/is_large}}
{{^is_large}}
#define CELL(state, reason, instance) \
    ((uint32_t)(state) | (uint32_t)(reason) << INSTGEN_STATE_BITS | \
     (uint32_t)(instance) << INSTGEN_STATE_BITS << {{reason_bits}})
#define BUILT(instance) CELL(INSTGEN_ROW_BUILT, 0, instance)
#define SERVED(instance, reason) CELL(INSTGEN_ROW_SERVED, reason, instance)
#define JIT(instance, reason) CELL(INSTGEN_ROW_JIT, reason, instance)
#define INVALID(reason) CELL(INSTGEN_ROW_INVALID, reason, {{instance_count}})
#define OMITTED(reason) CELL(INSTGEN_ROW_OMITTED, reason, {{instance_count}})

static const instgen_cell cells[{{row_count}}] = {
{{cell_lines}}};
{{/is_large}}
{{#checks_images}}

{{#groups}}
static const instgen_image images_{{number}}[] = { {{#images}}{ {{text}} }, {{/images}}{ 0, 0, false, false } };
{{/groups}}

static instgen_status admit(const instgen_table *owner, uint32_t instance, instgen_code *code) {
    static const instgen_images images[] = {
{{#groups}}
        {images_{{number}}, {{"architectures}} },
{{/groups}}
    };
    static bool everywhere[sizeof images / sizeof *images];
    uint32_t group = owner->instances[instance].group;
    return instgen_admit(&images[group], &everywhere[group], code);
}
{{/checks_images}}
{{table_data}}
static const instgen_table table = {
    {{"name}}, axes, {{axis_count}}, cells, {{row_count}}, {{reason_bits}}, reasons,
    instances, {{instance_count}}, {{built_count}}, ready, {{gives_function}}, {{gives_kernel}},
    {{#checks_images}}admit{{/checks_images}}{{^checks_images}}NULL{{/checks_images}}, {{loader}}, {{compiler}}, instgen_record
};

/* Its parameter has no name, since an axis could have the same one. */
#define REQUEST(...) { {{#axes}}(__VA_ARGS__)->{{axis}}{{^last}}, {{/last}}{{/axes}} }

static void describe_row(uint32_t row, {{name}}_key *key) {
{{#axes}}
    key->{{axis}} = ({{field_type}})instgen_value(&axes[{{number}}], instgen_index(&axes[{{number}}], row));
{{/axes}}
{{#variables}}
    key->{{variable}} = variable_{{variable}}[instgen_index(&axes[{{number}}], row)];
{{/variables}}
}

static __attribute__((noinline)) instgen_status find_slowly(const {{name}}_key *key, instgen_entry *entry) {
    const int64_t request[] = REQUEST(key);
    return instgen_find(&table, request, entry);
}

instgen_status {{name}}_find(const {{name}}_key *key, instgen_entry *entry) {
    uint64_t row = 0;
{{#axes}}
    row += instgen_offset(&axes[{{number}}], key->{{axis}});
{{/axes}}
    return instgen_find_ready(&table, row, entry) ? INSTGEN_OK : find_slowly(key, entry);
}

instgen_status {{name}}_resolve(const {{name}}_key *key, {{name}}_key *actual) {
    const int64_t request[] = REQUEST(key);
    uint32_t row = 0;
    instgen_status status = instgen_resolve(&table, request, &row);
    if (status == INSTGEN_OK)
        describe_row(row, actual);
    return status;
}

size_t {{name}}_explain(const {{name}}_key *key, char *text, size_t size) {
    const int64_t request[] = REQUEST(key);
    return instgen_explain(&table, request, text, size);
}

bool {{name}}_list(size_t index, {{name}}_key *key) {
    size_t count = table.built_count; /* which may be 0 */
    if (index >= count)
        return false;
    describe_row(instances[index].row, key);
    return true;
}
{{definitions}}