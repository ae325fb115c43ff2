
/* Calls. */
int64_t {{name}}_hpp_locate(const {{name}}_key *key) {
    const int64_t request[] = REQUEST(key);
{{#has_user_values}}
    int64_t plain[INSTGEN_MAX_AXES];
    instgen_stand_in(&table, request, plain);
{{/has_user_values}}
    uint32_t row = instgen_locate(&table, {{#has_user_values}}plain{{/has_user_values}}{{^has_user_values}}request{{/has_user_values}}).taken;
    return row == INSTGEN_NONE ? -1 : (int64_t)row;
}

static INSTGEN_SELDOM instgen_status missed(const {{name}}_key *key, instgen_status status) {
    {{name}}_explain(key, instgen_failure, sizeof instgen_failure);
    return status;
}

INSTGEN_SELDOM instgen_status {{name}}_hpp_fail(const {{name}}_key *key, instgen_status status, size_t argument) {
    {{name}}_key actual;
    instgen_entry entry;
    if (status == INSTGEN_OK && {{name}}_resolve(key, &actual) != INSTGEN_OK)
        status = {{name}}_find(key, &entry); /* so that a profile has the miss */
    if (status != INSTGEN_OK)
        return missed(key, status);
    instgen_text out = instgen_fail(&table);
    if (argument)
        instgen_say(&out, "argument %zu does not fit its parameter in the row ", argument);
    else
        instgen_say(&out, "the arguments have the wrong types for the row ");
    instgen_say_row(&out, &table, (uint32_t){{name}}_hpp_locate(key));
    return INSTGEN_BAD_ARGUMENT;
}
{{#launches}}

instgen_status {{name}}_launch_unchecked(const {{name}}_key *key, instgen_config config, void **arguments) {
    instgen_entry entry;
    instgen_status status = {{name}}_find(key, &entry);
    return status == INSTGEN_OK ? instgen_launch(&table, &entry, &config, arguments) : missed(key, status);
}
{{/launches}}
{{#checked}}

static const char *const place_names[] = {"the result"{{#parameters}}, {{"parameter}}{{/parameters}}};

/* The ways in which instances give the result and take the parameters. */
static const instgen_parameter shapes[][{{place_count}}] = {
{{#shapes}}
    { {{#places}}{INSTGEN_AS_{{kind}}, {{size}}}{{^last}}, {{/last}}{{/places}} },
{{/shapes}}
};
{{#shape_numbers}}

static const {{shape_type}} shape_of[] = {{{shape_numbers}}
};
{{/shape_numbers}}

{{^is_kernel}}
#ifdef __clang__ /* a function is called through C types that are passed as its own are */
__attribute__((no_sanitize("function", "cfi-icall")))
#endif
{{/is_kernel}}
instgen_status {{name}}_{{#is_kernel}}launch{{/is_kernel}}{{^is_kernel}}call{{/is_kernel}}(const {{name}}_key *key{{#is_kernel}}, instgen_config config{{/is_kernel}}{{#result_pointer}}, {{result_pointer}}result{{/result_pointer}}{{#result_is_bytes}}, instgen_bytes result{{/result_is_bytes}}{{#parameters}}, {{type}}a{{position}}{{/parameters}}) {
    instgen_call call = {&table, place_names, NULL, {NULL, NULL, NULL, INSTGEN_ORIGIN_NONE}, INSTGEN_OK};
    instgen_status status = {{name}}_find(key, &call.entry);
    if (status != INSTGEN_OK)
        return missed(key, status);
    size_t shape = {{#shape_numbers}}shape_of[instgen_instance_of(&table, (uint32_t){{name}}_hpp_locate(key))]{{/shape_numbers}}{{^shape_numbers}}0{{/shape_numbers}};
    call.shape = shapes[shape];
    instgen_scalar scalars[{{place_count}}] INSTGEN_ATTRIBUTE(unused);
{{#is_kernel}}
    void *arguments[{{place_count}}] = {NULL};
{{#parameters}}
    arguments[{{position}}] = {{#taker}}instgen_take_{{taker}}(&call, {{position}}, a{{position}}, &scalars[{{position}}]){{/taker}}{{^taker}}(void *)&a{{position}}{{/taker}};
{{/parameters}}
    return call.status == INSTGEN_OK ? instgen_launch(&table, &call.entry, &config, arguments + 1) : call.status;
{{/is_kernel}}
{{^is_kernel}}
{{#result_pointer}}
    (void)result;
{{/result_pointer}}
{{#result_is_bytes}}
    instgen_take_bytes(&call, 0, result, NULL);
{{/result_is_bytes}}
{{#parameters}}
    {{#taker}}instgen_take_{{taker}}(&call, {{position}}, a{{position}}, &scalars[{{position}}]){{/taker}}{{^taker}}(void)a{{position}}{{/taker}};
{{/parameters}}
    if (call.status != INSTGEN_OK)
        return call.status;
{{#shapes}}
{{#callable}}
    if (shape == {{number}}) {
        {{#has_value}}{{returns}}value = {{/has_value}}(({{returns}}(*)({{types}}))call.entry.function)({{values}});
{{#has_value}}
{{#result_pointer}}
        if (result)
            *result = value;
{{/result_pointer}}
{{#result_is_bytes}}
        if (result.data)
            memcpy(result.data, &value, sizeof value);
{{/result_is_bytes}}
{{/has_value}}
        return INSTGEN_OK;
    }
{{/callable}}
{{/shapes}}
    instgen_text out = instgen_fail(&table);
    instgen_say(&out, "%s takes or returns an object by value, which C cannot do; use {{name}}.hpp", call.entry.name);
    return INSTGEN_BAD_ARGUMENT;
{{/is_kernel}}
}
{{/checked}}
