{{#unit_architectures}}
/* Architectures: {{unit_architectures}} */
{{/unit_architectures}}
{{#unit_flags}}
/* Flags: {{*unit_flags}} */
{{/unit_flags}}
{{#environment}}
/* Flags from nvcc's environment: {{*environment}} */
{{/environment}}
{{#flag_files}}
/* Files of flags: {{flag_files}} */
{{/flag_files}}
{{#has_flags}}
#if !({{has_flags}})
#error instgen: this unit lacks flags that its rules ask for. {{name}}.mk, {{name}}.cmake and the manifest list them. It needs: {{has_flags}}
#endif
{{/has_flags}}
{{#macro_texts}}
{{#first}}
#ifndef {{mark}}
#define INSTGEN_QUOTE(...) #__VA_ARGS__
#define INSTGEN_EXPANDED(...) INSTGEN_QUOTE(__VA_ARGS__)
constexpr bool instgen_same_text(const char *instgen_a, const char *instgen_b) {
    return *instgen_a == *instgen_b && (!*instgen_a || instgen_same_text(instgen_a + 1, instgen_b + 1));
}
{{/first}}
static_assert(instgen_same_text(INSTGEN_EXPANDED({{macro}}), INSTGEN_EXPANDED({{text}})),
              "instgen: this unit lacks flags that its rules ask for. It needs: -D{{macro}}=" {{"text}});
{{#last}}
#endif
{{/last}}
{{/macro_texts}}
{{#twin_macros}}
#if defined({{device_macro}}) && !({{condition}})
#error instgen: rows that are compiled at run time have {{condition}}, and this compile does not. Give generate its flags.
#endif
{{/twin_macros}}
{{#passes}}
#if defined({{device_macro}}) && {{#is_cuda}}__CUDA_ARCH__ != {{/is_cuda}}{{passes}}
#error instgen: this unit was generated for the architectures {{unit_architectures}}, and is compiled for another. Give --arch those of the build.
#endif
{{#least_passes}}
#ifdef __CUDA_ARCH_LIST__
template <int... instgen_numbers> struct instgen_passes {
    static_assert(sizeof...(instgen_numbers) >= {{least_passes}}, "instgen: this unit was generated for the architectures "
                  "{{unit_architectures}}, and is compiled for fewer. Give --arch those of the build.");
};
template struct instgen_passes<__CUDA_ARCH_LIST__>;
#endif
{{/least_passes}}
{{/passes}}
{{>includes.hpp}}
{{#needs_traits}}

{{>traits.hpp}}
{{/needs_traits}}
{{#aliases}}
{{#first}}

{{/first}}
{{text}}
{{/aliases}}
