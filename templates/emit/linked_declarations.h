{{#user_axes}}

/* Adds a value to {{axis}}, and gives its constant for a key. `source` is CUDA C++ that follows the
 * spec's headers, and `name` is what takes the axis's place. If NVRTC refuses the source,
 * {{name}}_last_error has its log. Thread-safe; the texts are copied. */
{{name}}_API instgen_status {{name}}_define_{{axis}}(const char *source, const char *name, int32_t *constant);
{{/user_axes}}
