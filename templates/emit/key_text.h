
/* Why this thread's last call of one of the functions below failed. */
{{name}}_API const char *{{name}}_last_error(void);

/* Reads "Axis=value, ..." with every axis that applies once. A value is a label, a spelling or a number.
 * Unless it returns INSTGEN_OK, `key` stays as it was. */
{{name}}_API instgen_status {{name}}_key_parse({{name}}_key *key, const char *text);

/* Sets one field, likewise. */
{{name}}_API instgen_status {{name}}_key_set({{name}}_key *key, const char *axis, const char *value);

/* Write text as snprintf does: the whole key, as {{name}}_key_parse reads it; one of its fields; and
 * the label of an axis's value, for an `index` from 0 on. They return 0 if there is no such thing. */
{{name}}_API size_t {{name}}_key_format(const {{name}}_key *key, char *text, size_t size);
{{name}}_API size_t {{name}}_key_get(const {{name}}_key *key, const char *axis, char *text, size_t size);
{{name}}_API size_t {{name}}_key_label(const char *axis, size_t index, char *text, size_t size);

/* The names of the axes, or of an axis's several keys, for an `index` from 0 on, and NULL after the last. */
{{name}}_API const char *{{name}}_key_axis(size_t index);
