{{#unit_architectures}}
/* Architectures: {{unit_architectures}} */
{{/unit_architectures}}
{{#unit_flags}}
/* Flags: {{*unit_flags}} */
{{/unit_flags}}
{{#environment}}
/* Flags from nvcc's environment: {{*environment}} */
{{/environment}}
{{#has_flags}}
#if !({{has_flags}})
#error instgen: this unit lacks flags that its rules ask for. {{name}}.mk, {{name}}.cmake and the manifest list them. It needs: {{has_flags}}
#endif
{{/has_flags}}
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
