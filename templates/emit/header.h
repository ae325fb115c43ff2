#ifndef INSTGEN_{{name}}_H
#define INSTGEN_{{name}}_H

{{>runtime/types.h}}

{{>linkage.h}}
#define {{name}}_API INSTGEN_VISIBILITY_{{visibility}}
#ifdef _MSC_VER
#define INSTGEN_EXTENSION
#else
#define INSTGEN_EXTENSION __extension__
#endif

#ifdef __cplusplus
extern "C" {
#endif

{{#axes}}
{{#as_enum}}
/* The values of {{axis}}. {{#enum_type}}They are those of {{*enum_type}}.{{/enum_type}}{{^enum_type}}They may change when the axis is edited, so do not store them.{{/enum_type}} */
enum {
{{#constants}}
    {{constant}} = {{value}}{{^last}},{{/last}}
{{/constants}}
};

{{/as_enum}}
{{#as_macros}}
/* The values of {{axis}}. They are those of {{*enum_type}}. */
{{#constants}}
#define {{constant}} ((int64_t){{value}})
{{/constants}}

{{/as_macros}}
{{/axes}}
/* A request. */
typedef struct {{name}}_key {
{{#fields}}
{{#key}}
    INSTGEN_EXTENSION union { /* {{*summary}} */
        {{field_type}} {{field}};
        {{field_type}} {{key}};
    };
{{/key}}
{{^key}}
    {{field_type}} {{field}}; /* {{*summary}} */
{{/key}}
{{/fields}}
{{#variables}}
    {{field_type}} {{variable}}; /* follows from {{axis}}: set by {{name}}_resolve, ignored in a request */
{{/variables}}
{{#lets}}
    {{field_type}} {{variable}}; /* set by {{name}}_resolve, ignored in a request */
{{/lets}}
} {{name}}_key;

/* Finds the code for a request. Thread-safe. Unless it returns INSTGEN_OK, `entry` is zeroed. */
{{name}}_API instgen_status {{name}}_find(const {{name}}_key *key, instgen_entry *entry);

/* Gives the key of the row that will run, and loads nothing. A miss leaves `actual` as it was. */
{{name}}_API instgen_status {{name}}_resolve(const {{name}}_key *key, {{name}}_key *actual);

/* Says what becomes of a request, and why. As snprintf does, it writes at most `size` bytes and
 * returns the length of the whole text. */
{{name}}_API size_t {{name}}_explain(const {{name}}_key *key, char *text, size_t size);

/* Gives the keys of the built rows, for an `index` from 0 on, and false after the last. */
{{name}}_API bool {{name}}_list(size_t index, {{name}}_key *key);
{{declarations}}
#ifdef __cplusplus
}
#endif

#endif
