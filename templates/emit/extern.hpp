/* Declares the built instances, so that a caller links to them and compiles none itself. */
#ifndef INSTGEN_{{name}}_EXTERN_HPP
#define INSTGEN_{{name}}_EXTERN_HPP

{{>includes.hpp}}

#include <type_traits>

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

#endif
