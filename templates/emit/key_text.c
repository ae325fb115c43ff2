
/* Keys as text. */
{{#axes}}
{{#has_spellings}}
static const char *const spellings_{{number}}[] = { {{#spellings}}{{"text}}{{^last}}, {{/last}}{{/spellings}} };
{{/has_spellings}}
{{/axes}}
static const instgen_synonyms synonyms[] = {
{{#axes}}
    { {{#key}}{{"key}}{{/key}}{{^key}}NULL{{/key}}, {{#has_spellings}}spellings_{{number}}{{/has_spellings}}{{^has_spellings}}NULL{{/has_spellings}} },
{{/axes}}
};

const char *{{name}}_last_error(void) {
    return instgen_failure;
}

INSTGEN_SELDOM instgen_status {{name}}_key_parse({{name}}_key *key, const char *text) {
    int64_t request[INSTGEN_MAX_AXES];
    if (!instgen_read_request(&table, synonyms, text ? text : "", request))
        return INSTGEN_UNKNOWN_VALUE;
    memset(key, 0, sizeof *key);
{{#axes}}
    key->{{axis}} = ({{field_type}})request[{{number}}];
{{/axes}}
    return INSTGEN_OK;
}

static INSTGEN_SELDOM uint32_t axis_called(const char *name) {
    return instgen_read_axis(&table, synonyms, name ? name : "", name ? strlen(name) : 0);
}

INSTGEN_SELDOM instgen_status {{name}}_key_set({{name}}_key *key, const char *axis, const char *value) {
    uint32_t a = axis_called(axis);
    instgen_reading reading = {value ? value : "", "", 0, 0};
    if (a == INSTGEN_NONE || !instgen_read_value(&table, a, synonyms, &reading))
        return INSTGEN_UNKNOWN_VALUE;
{{#axes}}
    if (a == {{number}})
        key->{{axis}} = ({{field_type}})reading.value;
{{/axes}}
    return INSTGEN_OK;
}

INSTGEN_SELDOM size_t {{name}}_key_format(const {{name}}_key *key, char *text, size_t size) {
    const int64_t request[] = REQUEST(key);
    instgen_text out = instgen_open_text(text, size);
    for (uint32_t a = 0; a < table.axis_count; a++) {
        instgen_say(&out, "%s%s=", a ? ", " : "", axes[a].name);
        instgen_say_request(&out, &axes[a], request[a]);
    }
    return out.length;
}

INSTGEN_SELDOM size_t {{name}}_key_get(const {{name}}_key *key, const char *axis, char *text, size_t size) {
    const int64_t request[] = REQUEST(key);
    instgen_text out = instgen_open_text(text, size);
    uint32_t a = axis_called(axis);
    if (a < table.axis_count)
        instgen_say_request(&out, &axes[a], request[a]);
    return out.length;
}

INSTGEN_SELDOM size_t {{name}}_key_label(const char *axis, size_t index, char *text, size_t size) {
    instgen_text out = instgen_open_text(text, size);
    uint32_t a = axis_called(axis);
    if (a < table.axis_count && index < axes[a].count)
        instgen_say_label(&out, &axes[a], (uint32_t)index);
    return out.length;
}

const char *{{name}}_key_axis(size_t index) {
    return index < table.axis_count ? axes[index].name : NULL;
}
