{{#unit_architectures}}
/* Architectures: {{unit_architectures}} */
{{/unit_architectures}}
{{#unit_flags}}
/* Flags: {{*unit_flags}} */
{{/unit_flags}}
{{>includes.hpp}}
{{#needs_traits}}

{{>traits.hpp}}
{{/needs_traits}}
{{#aliases}}
{{#first}}

{{/first}}
{{text}}
{{/aliases}}
