
/* Keys as text. */
{{#fields}}
{{#spellings}}
static const char *const spellings_{{place}}[] = { {{spellings}} };
{{/spellings}}
{{/fields}}
static const instgen_synonyms synonyms[] = {
{{#fields}}
    { {{#key}}{{"key}}{{/key}}{{^key}}NULL{{/key}}, {{#spellings}}spellings_{{place}}{{/spellings}}{{^spellings}}NULL{{/spellings}} },
{{/fields}}
};

const char *{{name}}_last_error(void) {
    return instgen_failure;
}

INSTGEN_SELDOM instgen_status {{name}}_key_parse({{name}}_key *key, const char *text) {
    int64_t request[INSTGEN_MAX_AXES];
    if (!instgen_read_request(&table, synonyms, text ? text : "", request))
        return INSTGEN_UNKNOWN_VALUE;
    memset(key, 0, sizeof *key);
{{#fields}}
    key->{{field}} = ({{field_type}})request[{{place}}];
{{/fields}}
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
{{#fields}}
    if (a == {{place}})
        key->{{field}} = ({{field_type}})reading.value;
{{/fields}}
    return INSTGEN_OK;
}

INSTGEN_SELDOM size_t {{name}}_key_format(const {{name}}_key *key, char *text, size_t size) {
    const int64_t request[] = REQUEST(key);
    instgen_text out = instgen_open_text(text, size);
    for (uint32_t a = 0; a < table.field_count; a++) {
        instgen_say(&out, "%s%s=", a ? ", " : "", fields[a].name);
        instgen_say_request(&out, &fields[a], request[a]);
    }
    return out.length;
}

INSTGEN_SELDOM size_t {{name}}_key_get(const {{name}}_key *key, const char *axis, char *text, size_t size) {
    const int64_t request[] = REQUEST(key);
    instgen_text out = instgen_open_text(text, size);
    uint32_t a = axis_called(axis);
    if (a < table.field_count)
        instgen_say_request(&out, &fields[a], request[a]);
    return out.length;
}

INSTGEN_SELDOM size_t {{name}}_key_label(const char *axis, size_t index, char *text, size_t size) {
    instgen_text out = instgen_open_text(text, size);
    uint32_t a = axis_called(axis);
    if (a < table.field_count && index < fields[a].count)
        instgen_say_label(&out, &fields[a], (uint32_t)index);
    return out.length;
}

const char *{{name}}_key_axis(size_t index) {
    return index < table.field_count ? fields[index].name : NULL;
}
