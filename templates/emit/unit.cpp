{{>unit_head.hpp}}

{{#explicit}}
#pragma GCC diagnostic ignored "-Wattributes" // the header may have used an instance already
{{/explicit}}
#define INSTGEN_HIDDEN __attribute__((__visibility__("hidden")))
#define INSTGEN_INSTANCE __attribute__((__visibility__("{{visibility}}")))
typedef void (*instgen_function)(void);
{{#instances}}

/* {{#of_spec}}{{of_spec}}: {{/of_spec}}{{*row}} */
{{#declarator}}
template {{declarator}};
{{/declarator}}
{{#text}}
{{text}}
{{/text}}
{{#address}}
extern "C" INSTGEN_HIDDEN const instgen_function {{slot}} =
    reinterpret_cast<instgen_function>({{address}});
{{/address}}
{{/instances}}
{{#parts}}
{{>assertions.hpp}}
{{/parts}}
