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
              "instgen: a signature has changed since {{name}} was generated. "
              "Run instgen generate with the flags of this compile. If that was done, as under CMake it always is, libclang sees it otherwise than this pass of the compiler.");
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
    ". Run instgen generate with the flags of this compile. If that was done, as under CMake it always is, libclang sees it otherwise than this pass of the compiler.")
{{#facts}}
INSTGEN_FACT({{text}});
{{/facts}}
{{#macros}}
#if {{#on_device}}defined({{device_macro}}) && {{/on_device}}{{#defined}}!{{/defined}}defined({{macro}})
#error instgen: {{name}} was generated when {{macro}} was {{^defined}}not {{/defined}}defined. Run instgen generate with the flags of this compile. If that was done, as under CMake it always is, libclang sees it otherwise than this pass of the compiler.
{{#value}}
#else{{#on_device}}
#ifdef {{device_macro}}{{/on_device}}
INSTGEN_FACT(({{macro}}) == {{value}} && (({{macro}}) > 0) == ({{value}} > 0));{{#on_device}}
#endif{{/on_device}}
{{/value}}
#endif
{{/macros}}
{{/asserts}}
{{#calls}}
static_assert(decltype(instgen_same_call<{{loose}}>({{requested}}, {{target}})){},
              {{"message}});
{{/calls}}
