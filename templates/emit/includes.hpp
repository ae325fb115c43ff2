{{#shadows}}
#define INSTGEN_{{name}}_OWN_HEADERS
{{/shadows}}
{{#headers}}
#include {{text}}
{{/headers}}
{{#shadows}}
#undef INSTGEN_{{name}}_OWN_HEADERS
{{/shadows}}
