/* The macros with this file's names, set aside up to its end. */
#define INSTGEN_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define INSTGEN_PUSH(name) INSTGEN_PRAGMA(push_macro(#name))
#define INSTGEN_POP(name) INSTGEN_PRAGMA(pop_macro(#name))
#define INSTGEN_{{name}}_NAMES(_){{#own_name_lines}} \
    {{text}}{{/own_name_lines}}
INSTGEN_{{name}}_NAMES(INSTGEN_PUSH)
{{#own_names}}
#undef {{text}}
{{/own_names}}
