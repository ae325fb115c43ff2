{{text}}
extern const struct instgen_anything {
    template <class instgen_t> constexpr operator instgen_t &() const;
    template <class instgen_t> constexpr operator instgen_t &&() const;
} instgen_any;
{{#calls}}
using instgen_call_{{number}} = decltype({{callee}}({{arguments}}));
{{/calls}}
