#include "{{name}}_runtime.h"

#include "{{name}}.h"

{{#axes}}
{{#labels}}
static const char *const labels_{{number}}[] = { {{labels}} };
{{/labels}}
{{#keys}}
static const int64_t keys_{{number}}[] = { {{keys}} };
static const uint32_t indices_{{number}}[] = { {{indices}} };
static const uint32_t starts_{{number}}[] = { {{starts}} };
static const uint32_t own_{{number}}[] = { {{own}} };
{{/keys}}
{{/axes}}
{{#fields}}
{{#own_labels}}
static const char *const {{labels}}[] = { {{own_labels}} };
{{/own_labels}}
{{#numbers}}
static const int64_t values_{{place}}[] = { {{numbers}} };
{{/numbers}}
{{#ascending}}
static const uint32_t ascending_{{place}}[] = { {{ascending}} };
{{/ascending}}
{{#places}}
static const uint16_t places_{{place}}[] = { {{places}} };
{{/places}}
{{/fields}}
{{#variables}}
static const {{field_type}} variable_{{variable}}[] = { {{numbers}} };
{{/variables}}
{{#lets}}
static const {{field_type}} variable_{{variable}}[] = { /* per instance */
    {{numbers}} };
{{/lets}}

static const instgen_field fields[] = {
{{#fields}}
    { {{"field}}, {{labels}}, {{#numbers}}values_{{place}}{{/numbers}}{{^numbers}}NULL{{/numbers}}, {{#ascending}}ascending_{{place}}{{/ascending}}{{^ascending}}NULL{{/ascending}}, {{lowest}}, {{count}}, {{otherwise}},
      INSTGEN_BY_{{asked_by}}, INSTGEN_{{match}}, { {{#places}}places_{{place}}{{/places}}{{^places}}NULL{{/places}}, {{shortcut}} } },
{{/fields}}
};

static const instgen_axis axes[] = {
{{#axes}}
    { {{"axis}}, {{#labels}}labels_{{number}}{{/labels}}{{^labels}}NULL{{/labels}}, {{count}}, {{stride}}, &fields[{{place}}], {{place}}, {{width}}, {{flags}},
      { {{#keys}}keys_{{number}}, indices_{{number}}, starts_{{number}}, own_{{number}}{{/keys}}{{^keys}}NULL, NULL, NULL, NULL{{/keys}}, {{choice_counts}} } },
{{/axes}}
};

static const char *const reasons[] = {
{{#reasons}}
    {{"text}},
{{/reasons}}
};
{{#ignored}}

static const uint32_t ignored[] = { {{ignored}} };
{{/ignored}}

/* The units define these. */
#ifdef __cplusplus
extern "C" {
#endif
#define SLOT(symbol) extern const {{slot_type}} symbol INSTGEN_VISIBILITY_{{#exports_slots}}default{{/exports_slots}}{{^exports_slots}}hidden{{/exports_slots}}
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
INSTGEN_EXTENSION static const instgen_cell cells[] =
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
{{#images}}
static const instgen_image images_{{number}}[] = { {{images}}, { 0, 0, false, false } };
{{/images}}
{{#barred}}
static const int barred_{{number}}[] = { {{barred}}, 0 };
{{/barred}}
{{/groups}}

static instgen_status admit(const instgen_table *owner, uint32_t instance, instgen_code *code) {
    static const instgen_images images[] = {
{{#groups}}
        { {{^is_hip}}{{#images}}images_{{number}}{{/images}}{{^images}}NULL{{/images}}, {{#barred}}barred_{{number}}{{/barred}}{{^barred}}NULL{{/barred}}, {{/is_hip}}{{"architectures}} },
{{/groups}}
    };
    static {{#is_hip}}uint64_t{{/is_hip}}{{^is_hip}}bool{{/is_hip}} everywhere[sizeof images / sizeof *images];
    uint32_t group = owner->instances[instance].group;
    return instgen_admit(&images[group], &everywhere[group], code);
}
{{/checks_images}}
{{table_data}}
static const instgen_table table = {
    {{"name}}, axes, {{axis_count}}, fields, {{field_count}}, cells, {{row_count}}, {{reason_bits}}, reasons, {{#ignored}}ignored{{/ignored}}{{^ignored}}NULL{{/ignored}},
    instances, {{instance_count}}, {{built_count}}, ready, {{gives_function}}, {{gives_kernel}},
    {{#checks_images}}admit{{/checks_images}}{{^checks_images}}NULL{{/checks_images}}, {{loader}}, {{compiler}}, instgen_record
};

/* Its parameter has no name, since an axis could have the same one. */
#define REQUEST(...) { {{#fields}}(__VA_ARGS__)->{{field}}{{^last}}, {{/last}}{{/fields}} }

static void describe_instance(size_t instance, {{name}}_key *key) {
    uint32_t row = instances[instance].row;
{{#fields}}
    key->{{field}} = ({{field_type}})instgen_key(&axes[{{number}}], instgen_index(&axes[{{number}}], row), {{key_number}});
{{/fields}}
{{#variables}}
    key->{{variable}} = variable_{{variable}}[instgen_index(&axes[{{number}}], row)];
{{/variables}}
{{#lets}}
    key->{{variable}} = variable_{{variable}}[instance];
{{/lets}}
}

static INSTGEN_NOINLINE instgen_status find_slowly(const {{name}}_key *key, instgen_entry *entry) {
    const int64_t request[] = REQUEST(key);
    return instgen_find{{#has_user_values}}_user_row(&jit, {{/has_user_values}}{{^has_user_values}}({{/has_user_values}}&table, request, entry);
}

instgen_status {{name}}_find(const {{name}}_key *key, instgen_entry *entry) {
    const int64_t request[] = REQUEST(key);
    uint64_t row = 0;
{{#axes}}
    row += instgen_offset(&axes[{{number}}], request);
{{/axes}}
    return instgen_find_ready(&table, row, entry) ? INSTGEN_OK : find_slowly(key, entry);
}

instgen_status {{name}}_resolve(const {{name}}_key *key, {{name}}_key *actual) {
    const int64_t request[] = REQUEST(key);
    uint32_t instance = 0;
{{#has_user_values}}
    int64_t plain[INSTGEN_MAX_AXES];
    instgen_stand_in(&table, request, plain);
{{/has_user_values}}
    instgen_status status = instgen_resolve(&table, {{#has_user_values}}plain{{/has_user_values}}{{^has_user_values}}request{{/has_user_values}}, &instance);
    if (status == INSTGEN_OK)
        describe_instance(instance, actual);
{{#has_user_values}}
{{#fields}}
    if (status == INSTGEN_OK && plain[{{place}}] != request[{{place}}])
        actual->{{field}} = ({{field_type}})request[{{place}}];
{{/fields}}
{{/has_user_values}}
    return status;
}

size_t {{name}}_explain(const {{name}}_key *key, char *text, size_t size) {
    const int64_t request[] = REQUEST(key);
    return instgen_explain{{#has_user_values}}_user_row(&jit, {{/has_user_values}}{{^has_user_values}}({{/has_user_values}}&table, request, text, size);
}

bool {{name}}_list(size_t index, {{name}}_key *key) {
    size_t count = table.built_count; /* which may be 0 */
    if (index >= count)
        return false;
    describe_instance(index, key);
    return true;
}
{{definitions}}