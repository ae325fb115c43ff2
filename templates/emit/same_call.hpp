/* Whether two functions are called alike. A pointer with a bit in Loose may point to anything. */
template <bool Loose, class A, class B> struct instgen_same_parameter : std::is_same<A, B> {};
template <class A, class B> struct instgen_same_parameter<true, A *, B *> : std::true_type {};
template <unsigned long long Loose, class A, class B> struct instgen_same_parameters : std::is_same<A, B> {};
template <unsigned long long Loose, class R, class A, class... As, class B, class... Bs>
struct instgen_same_parameters<Loose, R(A, As...), R(B, Bs...)>
    : std::integral_constant<bool, instgen_same_parameter<(Loose & 1) != 0, A, B>::value &&
                                       instgen_same_parameters<(Loose >> 1), R(As...), R(Bs...)>::value> {};
template <unsigned long long Loose, class R, class... As, class S, class... Bs>
instgen_same_parameters<Loose, R(As...), S(Bs...)> instgen_same_call(R (*)(As...), S (*)(Bs...));
