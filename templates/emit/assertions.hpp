{{#needs_identity}}

{{>identity.hpp}}
{{/needs_identity}}
{{#needs_same_call}}

{{>same_call.hpp}}
{{/needs_same_call}}
{{#signatures}}
{{#first}}

{{>signature.hpp}}
{{/first}}
static_assert({{text}},
              "instgen: a signature has changed since {{name}} was generated. Run CMake's configure step, or instgen generate, again.");
{{/signatures}}
{{#asserts}}

// The facts that decided these rows.
{{#fact_headers}}
#include <{{text}}>
{{/fact_headers}}
{{#redefines}}
#undef INSTGEN_FACT
{{/redefines}}
#define INSTGEN_FACT(...) static_assert(__VA_ARGS__, "instgen: {{name}} was generated when this held: " #__VA_ARGS__ \
    ". Run CMake's configure step, or instgen generate, again.")
{{#facts}}
INSTGEN_FACT({{text}});
{{/facts}}
{{#macros}}
#if {{#is_cuda}}defined(__CUDA_ARCH__) && {{/is_cuda}}{{#defined}}!{{/defined}}defined({{macro}})
#error instgen: {{name}} was generated when {{macro}} was {{^defined}}not {{/defined}}defined. Run the configure step of CMake, or instgen generate, again.
{{#value}}
#else{{#is_cuda}}
#ifdef __CUDA_ARCH__{{/is_cuda}}
INSTGEN_FACT(({{macro}}) == {{value}} && (({{macro}}) > 0) == ({{value}} > 0));{{#is_cuda}}
#endif{{/is_cuda}}
{{/value}}
#endif
{{/macros}}
{{/asserts}}
{{#calls}}
static_assert(decltype(instgen_same_call<{{loose}}>({{requested}}, {{target}})){},
              {{"message}});
{{/calls}}
