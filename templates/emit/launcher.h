
{{call_types}}{{#checked}}
/* Finds a request's code, checks the arguments against it, and {{#is_kernel}}launches{{/is_kernel}}{{^is_kernel}}calls{{/is_kernel}} it. */
{{name}}_API instgen_status {{name}}_{{#is_kernel}}launch{{/is_kernel}}{{^is_kernel}}call{{/is_kernel}}(
    const {{name}}_key *key{{#is_kernel}},
    instgen_config config{{/is_kernel}}{{#result_pointer}},
    {{result_pointer}}result /* may be NULL */{{/result_pointer}}{{#result_is_bytes}},
    instgen_bytes result /* a variable of the row's type */{{/result_is_bytes}}{{#parameters}},
    {{bare_type}} /* {{*parameter}}{{#note}}: {{*note}}{{/note}} */{{/parameters}});
{{/checked}}
{{#refusals}}

#if defined(_MSC_VER) && !defined(__clang__)
#define {{function}}(...) __pragma(message({{"refusal}})) {{function}}_does_not_exist
#else
#define {{function}}(...) _Pragma({{"pragma}}) INSTGEN_BAD_ARGUMENT
#endif
{{/refusals}}
{{#launches}}

/* Finds a request's kernel and launches it, with `arguments` as {{#is_hip}}hip{{/is_hip}}{{^is_hip}}cuda{{/is_hip}}LaunchKernel takes them. */
{{name}}_API instgen_status {{name}}_launch_unchecked(const {{name}}_key *key, instgen_config config, void **arguments);
{{/launches}}

/* For {{name}}.hpp only: the row that a request reaches, or -1; and the report of a failed call. */
{{name}}_API int64_t {{name}}_hpp_locate(const {{name}}_key *key);
{{name}}_API instgen_status {{name}}_hpp_fail(const {{name}}_key *key, instgen_status status, size_t argument);
