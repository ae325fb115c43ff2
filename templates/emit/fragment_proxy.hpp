// A member's whole signature is in its symbol, so parts that disagree cannot be linked.
namespace instgen_{{axis}} {
template <class R, class... A> __device__ R (*plain(R (*)(A...)))(A...);
{{#members}}
template <class F> struct with_{{text}};
template <class R, class... A> struct with_{{text}}<R (*)(A...)> { static __device__ R {{text}}(A...); };
template <class V> using type_of_{{text}} = decltype(instgen_{{axis}}::plain(&V::{{text}}));
{{/members}}
template <class V> struct proxy :{{#members}} with_{{text}}<type_of_{{text}}<V>>{{^last}},{{/last}}{{/members}} {};
}
