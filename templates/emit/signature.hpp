#ifndef INSTGEN_SIGNATURE_V2
#define INSTGEN_SIGNATURE_V2
/* Whether functions have this result and these parameters. */
struct instgen_some_pointer;
struct instgen_some_reference;
template <unsigned> struct instgen_some_value;
template <unsigned> struct instgen_some_enum;
template <bool...> struct instgen_answers;
template <bool instgen_b> struct instgen_answer { static constexpr bool instgen_yes = instgen_b; };
template <class, class> struct instgen_fits : instgen_answer<false> {};
template <class instgen_t> struct instgen_fits<instgen_t, instgen_t> : instgen_answer<true> {};
template <class instgen_t> struct instgen_fits<instgen_some_pointer, instgen_t *> : instgen_answer<true> {};
template <class instgen_t> struct instgen_fits<instgen_some_reference, instgen_t &> : instgen_answer<true> {};
template <class instgen_t> struct instgen_fits<instgen_some_reference, instgen_t &&> : instgen_answer<true> {};
template <unsigned instgen_n, class instgen_t>
struct instgen_fits<instgen_some_value<instgen_n>, instgen_t> : instgen_answer<!instgen_n || sizeof(instgen_t) == instgen_n> {};
template <unsigned instgen_n, class instgen_t>
struct instgen_fits<instgen_some_enum<instgen_n>, instgen_t> : instgen_answer<__is_enum(instgen_t) && sizeof(instgen_t) == instgen_n> {};
template <class instgen_result, class... instgen_wanted> struct instgen_signature {
    template <class instgen_r, class... instgen_p>
    static instgen_fits<instgen_answers<instgen_fits<instgen_result, instgen_r>::instgen_yes, instgen_fits<instgen_wanted, instgen_p>::instgen_yes...>,
                        instgen_answers<true, instgen_fits<instgen_p, instgen_p>::instgen_yes...>> instgen_test(instgen_r (*)(instgen_p...));
    static instgen_answer<false> instgen_test(...);
    template <class instgen_f> struct instgen_one : decltype(instgen_test(instgen_f())) {};
    template <class... instgen_f>
    static instgen_fits<instgen_answers<true, instgen_one<instgen_f>::instgen_yes...>,
                        instgen_answers<instgen_one<instgen_f>::instgen_yes..., true>> instgen_of(instgen_f...);
};
#endif
