/* Whether two functions are called alike. A pointer with a bit in instgen_loose may point to anything. */
template <bool, class instgen_a, class instgen_b> struct instgen_same_parameter : std::is_same<instgen_a, instgen_b> {};
template <class instgen_a, class instgen_b> struct instgen_same_parameter<true, instgen_a *, instgen_b *> : std::true_type {};
template <unsigned long long, class instgen_a, class instgen_b> struct instgen_same_parameters : std::is_same<instgen_a, instgen_b> {};
template <unsigned long long instgen_loose, class instgen_r, class instgen_a, class... instgen_as, class instgen_b, class... instgen_bs>
struct instgen_same_parameters<instgen_loose, instgen_r(instgen_a, instgen_as...), instgen_r(instgen_b, instgen_bs...)>
    : std::integral_constant<bool, instgen_same_parameter<(instgen_loose & 1) != 0, instgen_a, instgen_b>{} &&
                                       instgen_same_parameters<(instgen_loose >> 1), instgen_r(instgen_as...), instgen_r(instgen_bs...)>{}> {};
template <unsigned long long instgen_loose, class instgen_r, class... instgen_as, class instgen_s, class... instgen_bs>
instgen_same_parameters<instgen_loose, instgen_r(instgen_as...), instgen_s(instgen_bs...)>
instgen_same_call(instgen_r (*)(instgen_as...), instgen_s (*)(instgen_bs...));
