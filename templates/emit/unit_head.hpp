{{>includes.hpp}}
{{#needs_traits}}

#include <type_traits>
{{/needs_traits}}
{{#aliases}}
{{#first}}

{{/first}}
{{text}}
{{/aliases}}
{{>assertions.hpp}}
