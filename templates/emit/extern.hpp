/* Declares the built instances, so that a caller links to them and compiles none itself. */
#ifndef INSTGEN_{{name}}_EXTERN_HPP
#define INSTGEN_{{name}}_EXTERN_HPP

{{>includes.hpp}}

{{>traits.hpp}}

{{#aliases}}
{{text}}
{{/aliases}}
{{#instances}}
{{#declarator}}
extern template {{declarator}};
{{/declarator}}
{{#declare}}
{{declare}}
{{/declare}}
{{/instances}}
{{#unbuilt}}
{{#first}}

/* Invalid and omitted rows. Nothing defines them, so a call of one does not link.{{#has_more_unbuilt}}
 * There are too many to list them all; the spec's "declarations" would keep callers from the rest.{{/has_more_unbuilt}} */
#ifndef INSTGEN_ALLOW_COPIES
{{/first}}
{{#declarator}}
extern template {{declarator}};
{{/declarator}}
{{#declare}}
{{declare}}
{{/declare}}
{{#last}}
#endif
{{/last}}
{{/unbuilt}}
{{#served}}
{{#first}}

/* Rows that others serve. Where a call of one does not link, make it through {{name}}.hpp. */
#ifndef {{device_macro}}
{{/first}}
extern template {{declarator}}; /* {{*target}} */
{{#redirect}}
#ifndef _WIN32
__asm__({{"redirect}});
#endif
{{/redirect}}
{{#last}}
#endif
{{/last}}
{{/served}}
{{#targets}}
{{#first}}

/* Under -flto the linker does not see those aliases. This names their targets, and leaves no code. */
#if defined(__OPTIMIZE__) && !defined(_WIN32) && !defined(__clang__) && !defined(__CUDA_ARCH__)
__attribute__((__used__)) static void instgen_{{name}}_targets() {
{{/first}}
    __asm__("" : : "X"({{address}}));
{{#last}}
}
#endif
{{/last}}
{{/targets}}

#endif
