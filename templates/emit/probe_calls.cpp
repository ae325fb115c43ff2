{{text}}
extern const struct instgen_anything {
    template <class T> constexpr operator T &() const;
    template <class T> constexpr operator T &&() const;
} instgen_any;
{{#calls}}
using instgen_call_{{number}} = decltype({{callee}}({{arguments}}));
{{/calls}}
