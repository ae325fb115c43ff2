{{#user_axes}}

instgen_status {{name}}_define_{{axis}}(const char *source, const char *name, int32_t *constant) {
    return instgen_define(&jit, &table, {{place}}, source, name, constant);
}
{{/user_axes}}
