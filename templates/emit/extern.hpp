/* Declares the built instances, so that a caller links to them and compiles none itself. C++ lets
 * it compile any other instance unnoticed; {{name}}_row in {{name}}.hpp refuses those. */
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
{{#served}}
{{#first}}

/* Rows that others serve. Where a call of one does not link, make it through {{name}}.hpp. */
#ifndef __CUDA_ARCH__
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

#endif
