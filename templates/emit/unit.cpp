{{>unit_head.hpp}}

{{#explicit}}
#ifndef _MSC_VER
#pragma GCC diagnostic ignored "-Wattributes" // the header may have used an instance already
#ifdef __clang__
#pragma clang diagnostic ignored "-Winstantiation-after-specialization"
#endif
#endif
{{/explicit}}
{{>linkage.h}}
#define INSTGEN_HIDDEN INSTGEN_VISIBILITY_hidden
#define INSTGEN_INSTANCE INSTGEN_VISIBILITY_{{visibility}}
typedef void (*instgen_function)(void);
{{#instances}}

/* {{#of_spec}}{{of_spec}}: {{/of_spec}}{{*row}} */
{{#exported_member}}
#ifdef __ELF__
extern template __attribute__((__visibility__("protected"))) decltype({{exported_member}}) {{exported_member}};
#endif
{{/exported_member}}
{{#declarator}}
template {{declarator}};
{{/declarator}}
{{#text}}
{{text}}
{{/text}}
{{#address}}
{{#is_hip}}
extern "C" { // Clang would copy a constant into the device code
{{#exports_slots}}INSTGEN_VISIBILITY_default{{/exports_slots}}{{^exports_slots}}INSTGEN_HIDDEN{{/exports_slots}} instgen_function {{slot}} = reinterpret_cast<instgen_function>({{address}});
}
{{/is_hip}}
{{^is_hip}}
extern "C" {{#exports_slots}}INSTGEN_VISIBILITY_default{{/exports_slots}}{{^exports_slots}}INSTGEN_HIDDEN{{/exports_slots}} const instgen_function {{slot}} =
    reinterpret_cast<instgen_function>({{address}});
{{/is_hip}}
{{/address}}
{{/instances}}
{{>alias_classes.hpp}}
{{#parts}}
{{>assertions.hpp}}
{{/parts}}
