{{>fragment_proxy.hpp}}
namespace instgen_{{axis}}_row {
{{#variables}}
{{text}}
{{/variables}}
using instgen_value = {{value}};
}
using instgen_{{axis}}_model = {{model}};
namespace instgen_{{axis}} {
using instgen_{{axis}}_row::instgen_value;
template <class A, class B> struct same { static constexpr bool value = false; };
template <class A> struct same<A, A> { static constexpr bool value = true; };
{{#members}}
static_assert(same<type_of_{{text}}<instgen_value>, type_of_{{text}}<instgen_{{axis}}_model>>::value,
              "instgen: {{text}} must have the signature that it has in the first value of {{axis}}");
template <class R, class... A> __device__ R with_{{text}}<R (*)(A...)>::{{text}}(A... arguments) {
    return instgen_value::{{text}}(static_cast<A &&>(arguments)...);
}
template struct with_{{text}}<type_of_{{text}}<instgen_{{axis}}_model>>;
{{/members}}
}
