#ifndef INSTGEN_SIGNATURE_V1
#define INSTGEN_SIGNATURE_V1
/* Whether functions have this result and these parameters. */
struct instgen_any_pointer;
struct instgen_any_reference;
template <unsigned Size> struct instgen_any_value;
template <bool...> struct instgen_flags;
template <bool Value> struct instgen_truth { static constexpr bool value = Value; };
template <class Wanted, class T> struct instgen_is : instgen_truth<false> {};
template <class T> struct instgen_is<T, T> : instgen_truth<true> {};
template <class T> struct instgen_is<instgen_any_pointer, T *> : instgen_truth<true> {};
template <class T> struct instgen_is<instgen_any_reference, T &> : instgen_truth<true> {};
template <class T> struct instgen_is<instgen_any_reference, T &&> : instgen_truth<true> {};
template <unsigned Size, class T> struct instgen_is<instgen_any_value<Size>, T> : instgen_truth<!Size || sizeof(T) == Size> {};
template <class Result, class... Wanted> struct instgen_has_signature {
    template <class R, class... P>
    static instgen_is<instgen_flags<instgen_is<Result, R>::value, instgen_is<Wanted, P>::value...>,
                      instgen_flags<true, instgen_is<P, P>::value...>> test(R (*)(P...));
    static instgen_truth<false> test(...);
    template <class F> struct holds : decltype(test(F())) {};
    template <class... F>
    static instgen_is<instgen_flags<true, holds<F>::value...>, instgen_flags<holds<F>::value..., true>> of(F...);
};
#endif
