{{#shadows}}
#define INSTGEN_{{name}}_OWN_HEADERS
{{/shadows}}
{{#headers}}
#include {{text}}
{{/headers}}
{{#shadows}}
#undef INSTGEN_{{name}}_OWN_HEADERS
{{/shadows}}
{{#uses_typeof}}
#if defined(_MSC_VER) && !defined(__clang__) && !defined(__typeof__)
template <class instgen_t> using instgen_same = instgen_t;
#define __typeof__(...) instgen_same<__VA_ARGS__>
#endif
{{/uses_typeof}}
