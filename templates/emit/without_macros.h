{{#macros}}
{{#restores}}
#pragma push_macro("{{macro}}")
{{/restores}}
#undef {{macro}} /* the build's flags define it, and this file has another use for the name */
{{/macros}}
{{content}}{{#restores}}{{#macros}}#pragma pop_macro("{{macro}}")
{{/macros}}{{/restores}}