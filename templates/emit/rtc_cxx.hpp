// The C++ library as NVRTC sees it. A line "//> names" starts a header, which has all of those names.
// Template parameters have reserved names, since a user's macro may be called N or T.
//> limits
#include <float.h>
namespace std {
enum float_round_style { round_indeterminate = -1, round_toward_zero, round_to_nearest, round_toward_infinity, round_toward_neg_infinity };
enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };
template <class _T> struct instgen_limits {
    static constexpr bool is_specialized = false, is_signed = false, is_integer = false, is_exact = false,
        has_infinity = false, has_quiet_NaN = false, has_signaling_NaN = false, has_denorm_loss = false,
        is_iec559 = false, is_bounded = false, is_modulo = false, traps = false, tinyness_before = false;
    static constexpr int digits = 0, digits10 = 0, max_digits10 = 0, radix = 0, min_exponent = 0,
        min_exponent10 = 0, max_exponent = 0, max_exponent10 = 0;
    static constexpr float_denorm_style has_denorm = denorm_absent;
    static constexpr float_round_style round_style = round_toward_zero;
    static constexpr _T min() noexcept { return _T(); }
    static constexpr _T max() noexcept { return _T(); }
    static constexpr _T lowest() noexcept { return _T(); }
    static constexpr _T epsilon() noexcept { return _T(); }
    static constexpr _T round_error() noexcept { return _T(); }
    static constexpr _T infinity() noexcept { return _T(); }
    static constexpr _T quiet_NaN() noexcept { return _T(); }
    static constexpr _T signaling_NaN() noexcept { return _T(); }
    static constexpr _T denorm_min() noexcept { return _T(); }
};
template <class _T> struct numeric_limits : instgen_limits<_T> {};
template <class _T> struct numeric_limits<const _T> : numeric_limits<_T> {};
template <class _T> struct numeric_limits<volatile _T> : numeric_limits<_T> {};
template <class _T> struct numeric_limits<const volatile _T> : numeric_limits<_T> {};
template <class _T, int _Bits> struct instgen_integer_limits : instgen_limits<_T> {
    static constexpr bool is_specialized = true, is_signed = _T(-1) < _T(0), is_integer = true, is_exact = true,
        is_bounded = true, is_modulo = !is_signed && _Bits > 1, traps = true;
    static constexpr int digits = _Bits - is_signed, digits10 = digits * 30103 / 100000, radix = 2;
    static constexpr _T max() noexcept { return _T(((_T(1) << (digits - 1)) - 1) * 2 + 1); }
    static constexpr _T min() noexcept { return is_signed ? _T(-max() - 1) : _T(0); }
    static constexpr _T lowest() noexcept { return min(); }
};
template <> struct numeric_limits<bool> : instgen_integer_limits<bool, 1> {};
#define INSTGEN_LIMITS(_T) template <> struct numeric_limits<_T> : instgen_integer_limits<_T, 8 * sizeof(_T)> {};
INSTGEN_LIMITS(char) INSTGEN_LIMITS(signed char) INSTGEN_LIMITS(unsigned char)
INSTGEN_LIMITS(wchar_t) INSTGEN_LIMITS(char16_t) INSTGEN_LIMITS(char32_t)
INSTGEN_LIMITS(short) INSTGEN_LIMITS(unsigned short) INSTGEN_LIMITS(int) INSTGEN_LIMITS(unsigned)
INSTGEN_LIMITS(long) INSTGEN_LIMITS(unsigned long) INSTGEN_LIMITS(long long) INSTGEN_LIMITS(unsigned long long)
INSTGEN_LIMITS(__int128) INSTGEN_LIMITS(unsigned __int128)
#define INSTGEN_FLOAT_LIMITS(_T, _P, infinite, quiet, signaling) \
template <> struct numeric_limits<_T> : instgen_limits<_T> { \
    static constexpr bool is_specialized = true, is_signed = true, has_infinity = true, has_quiet_NaN = true, \
        has_signaling_NaN = true, is_iec559 = true, is_bounded = true; \
    static constexpr int digits = _P##_MANT_DIG, digits10 = _P##_DIG, max_digits10 = _P##_DECIMAL_DIG, radix = 2, \
        min_exponent = _P##_MIN_EXP, min_exponent10 = _P##_MIN_10_EXP, max_exponent = _P##_MAX_EXP, \
        max_exponent10 = _P##_MAX_10_EXP; \
    static constexpr float_denorm_style has_denorm = denorm_present; \
    static constexpr float_round_style round_style = round_to_nearest; \
    static constexpr _T min() noexcept { return _P##_MIN; } \
    static constexpr _T max() noexcept { return _P##_MAX; } \
    static constexpr _T lowest() noexcept { return -_P##_MAX; } \
    static constexpr _T epsilon() noexcept { return _P##_EPSILON; } \
    static constexpr _T round_error() noexcept { return 0.5; } \
    static constexpr _T infinity() noexcept { return __builtin_bit_cast(_T, infinite); } \
    static constexpr _T quiet_NaN() noexcept { return __builtin_bit_cast(_T, quiet); } \
    static constexpr _T signaling_NaN() noexcept { return __builtin_bit_cast(_T, signaling); } \
    static constexpr _T denorm_min() noexcept { return _P##_TRUE_MIN; } \
};
INSTGEN_FLOAT_LIMITS(float, FLT, 0x7f800000, 0x7fc00000, 0x7fa00000)
INSTGEN_FLOAT_LIMITS(double, DBL, 0x7ff0000000000000, 0x7ff8000000000000, 0x7ff4000000000000)
}
//> type_traits
#include <stddef.h>
namespace std {
template <class _T, _T _V> struct integral_constant {
    static constexpr _T value = _V;
    typedef _T value_type;
    typedef integral_constant type;
    constexpr operator _T() const noexcept { return _V; }
    constexpr _T operator()() const noexcept { return _V; }
};
template <bool _B> using bool_constant = integral_constant<bool, _B>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;
template <class...> using void_t = void;
template <class _T> _T &&instgen_declval(int);
template <class _T> _T instgen_declval(long);
template <class _T> decltype(instgen_declval<_T>(0)) declval() noexcept;
constexpr bool is_constant_evaluated() noexcept { return __builtin_is_constant_evaluated(); }

template <bool, class _T = void> struct enable_if {};
template <class _T> struct enable_if<true, _T> { typedef _T type; };
template <bool _B, class _T = void> using enable_if_t = typename enable_if<_B, _T>::type;
template <bool, class _T, class> struct conditional { typedef _T type; };
template <class _T, class _F> struct conditional<false, _T, _F> { typedef _F type; };
template <bool _B, class _T, class _F> using conditional_t = typename conditional<_B, _T, _F>::type;

// CHANGE defines a transformation, and CASE its result on a pattern.
#define INSTGEN_CHANGE(name, ...) template <class _T> struct name { typedef __VA_ARGS__ type; }; \
    template <class _T> using name##_t = typename name<_T>::type;
#define INSTGEN_CASE(name, pattern) template <class _T> struct name<pattern> { typedef _T type; };
INSTGEN_CHANGE(type_identity, _T)
INSTGEN_CHANGE(remove_const, _T) INSTGEN_CASE(remove_const, const _T)
INSTGEN_CHANGE(remove_volatile, _T) INSTGEN_CASE(remove_volatile, volatile _T)
INSTGEN_CHANGE(remove_cv, remove_const_t<remove_volatile_t<_T>>)
INSTGEN_CHANGE(remove_reference, _T) INSTGEN_CASE(remove_reference, _T &) INSTGEN_CASE(remove_reference, _T &&)
INSTGEN_CHANGE(remove_cvref, remove_cv_t<remove_reference_t<_T>>)
INSTGEN_CHANGE(remove_pointer, _T) INSTGEN_CASE(remove_pointer, _T *) INSTGEN_CASE(remove_pointer, _T *const)
INSTGEN_CASE(remove_pointer, _T *volatile) INSTGEN_CASE(remove_pointer, _T *const volatile)
INSTGEN_CHANGE(remove_extent, _T) INSTGEN_CASE(remove_extent, _T[])
template <class _T, size_t _N> struct remove_extent<_T[_N]> { typedef _T type; };
INSTGEN_CHANGE(remove_all_extents, _T)
template <class _T> struct remove_all_extents<_T[]> : remove_all_extents<_T> {};
template <class _T, size_t _N> struct remove_all_extents<_T[_N]> : remove_all_extents<_T> {};
INSTGEN_CHANGE(add_const, const _T) INSTGEN_CHANGE(add_volatile, volatile _T) INSTGEN_CHANGE(add_cv, const volatile _T)
template <class _T, class = void> struct instgen_added { typedef _T lvalue, rvalue; };
template <class _T> struct instgen_added<_T, void_t<_T &>> { typedef _T &lvalue; typedef _T &&rvalue; };
INSTGEN_CHANGE(add_lvalue_reference, typename instgen_added<_T>::lvalue)
INSTGEN_CHANGE(add_rvalue_reference, typename instgen_added<_T>::rvalue)
INSTGEN_CHANGE(add_pointer, remove_reference_t<_T> *)

// TEST defines a trait of one type, and TEST_N one of several.
#if __cplusplus >= 201402L
#define INSTGEN_VALUE(name) template <class... _T> constexpr bool name##_v = name<_T...>::value;
#else
#define INSTGEN_VALUE(name)
#endif
#define INSTGEN_TEST(name, ...) template <class _T> struct name : bool_constant<(__VA_ARGS__)> {}; INSTGEN_VALUE(name)
#define INSTGEN_TEST_2(name, ...) template <class _T, class _U> struct name : bool_constant<(__VA_ARGS__)> {}; INSTGEN_VALUE(name)
#define INSTGEN_TEST_N(name) template <class _T, class... _A> struct name : bool_constant<__##name(_T, _A...)> {}; INSTGEN_VALUE(name)
#define INSTGEN_BUILTIN(name) INSTGEN_TEST(name, __##name(_T))
#define INSTGEN_TRUE(name, pattern) template <class _T> struct name<pattern> : true_type {};
INSTGEN_TEST_2(is_same, false)
template <class _T> struct is_same<_T, _T> : true_type {};
template <class _T, class... _List> struct instgen_among : false_type {};
template <class _T, class _First, class... _Rest> struct instgen_among<_T, _First, _Rest...>
    : bool_constant<is_same<remove_cv_t<_T>, _First>::value || instgen_among<_T, _Rest...>::value> {};
INSTGEN_TEST(is_void, instgen_among<_T, void>::value)
INSTGEN_TEST(is_null_pointer, instgen_among<_T, nullptr_t>::value)
INSTGEN_TEST(is_integral, instgen_among<_T, bool, char, signed char, unsigned char, wchar_t, char16_t, char32_t,
    remove_cvref_t<decltype(*u8"")>, short, unsigned short, int, unsigned, long, unsigned long, long long, unsigned long long, __int128, unsigned __int128>::value)
INSTGEN_TEST(is_floating_point, instgen_among<_T, float, double, long double>::value)
INSTGEN_TEST(is_const, false) INSTGEN_TRUE(is_const, const _T)
INSTGEN_TEST(is_volatile, false) INSTGEN_TRUE(is_volatile, volatile _T)
INSTGEN_TEST(is_lvalue_reference, false) INSTGEN_TRUE(is_lvalue_reference, _T &)
INSTGEN_TEST(is_rvalue_reference, false) INSTGEN_TRUE(is_rvalue_reference, _T &&)
INSTGEN_TEST(is_reference, is_lvalue_reference<_T>::value || is_rvalue_reference<_T>::value)
INSTGEN_TEST(is_pointer, !is_same<_T, remove_pointer_t<_T>>::value)
INSTGEN_TEST(is_array, !is_same<_T, remove_extent_t<_T>>::value)
INSTGEN_TEST(is_function, !is_const<const _T>::value && !is_reference<_T>::value)
template <class> struct instgen_member : false_type { typedef void of; };
template <class _T, class _C> struct instgen_member<_T _C::*> : true_type { typedef _T of; };
INSTGEN_TEST(is_member_pointer, instgen_member<remove_cv_t<_T>>::value)
INSTGEN_TEST(is_member_function_pointer, is_function<typename instgen_member<remove_cv_t<_T>>::of>::value)
INSTGEN_TEST(is_member_object_pointer, is_member_pointer<_T>::value && !is_member_function_pointer<_T>::value)
INSTGEN_BUILTIN(is_enum) INSTGEN_BUILTIN(is_union) INSTGEN_BUILTIN(is_class) INSTGEN_BUILTIN(is_empty)
INSTGEN_BUILTIN(is_polymorphic) INSTGEN_BUILTIN(is_abstract) INSTGEN_BUILTIN(is_final) INSTGEN_BUILTIN(is_pod)
INSTGEN_BUILTIN(is_aggregate) INSTGEN_BUILTIN(is_trivial) INSTGEN_BUILTIN(is_trivially_copyable)
INSTGEN_BUILTIN(is_standard_layout) INSTGEN_BUILTIN(is_destructible) INSTGEN_BUILTIN(is_trivially_destructible)
INSTGEN_BUILTIN(is_nothrow_destructible) INSTGEN_BUILTIN(has_virtual_destructor)
INSTGEN_TEST(is_arithmetic, is_integral<_T>::value || is_floating_point<_T>::value)
INSTGEN_TEST(is_fundamental, is_arithmetic<_T>::value || is_void<_T>::value || is_null_pointer<_T>::value)
INSTGEN_TEST(is_compound, !is_fundamental<_T>::value)
INSTGEN_TEST(is_scalar, is_arithmetic<_T>::value || is_enum<_T>::value || is_pointer<_T>::value ||
    is_member_pointer<_T>::value || is_null_pointer<_T>::value)
INSTGEN_TEST(is_object, !is_function<_T>::value && !is_reference<_T>::value && !is_void<_T>::value)
template <class _T> using instgen_number = conditional_t<is_arithmetic<_T>::value, _T, bool>;
INSTGEN_TEST(is_signed, instgen_number<_T>(-1) < instgen_number<_T>(0))
INSTGEN_TEST(is_unsigned, is_arithmetic<_T>::value && !is_signed<_T>::value)
INSTGEN_TEST_2(is_base_of, __is_base_of(_T, _U))
INSTGEN_TEST_2(is_convertible, __is_convertible_to(_T, _U))
#define INSTGEN_OPERATIONS(is) INSTGEN_TEST_N(is##_constructible) INSTGEN_TEST_2(is##_assignable, __##is##_assignable(_T, _U)) \
    INSTGEN_TEST(is##_default_constructible, is##_constructible<_T>::value) \
    INSTGEN_TEST(is##_copy_constructible, is##_constructible<_T, add_lvalue_reference_t<const _T>>::value) \
    INSTGEN_TEST(is##_move_constructible, is##_constructible<_T, add_rvalue_reference_t<_T>>::value) \
    INSTGEN_TEST(is##_copy_assignable, is##_assignable<add_lvalue_reference_t<_T>, add_lvalue_reference_t<const _T>>::value) \
    INSTGEN_TEST(is##_move_assignable, is##_assignable<add_lvalue_reference_t<_T>, add_rvalue_reference_t<_T>>::value)
INSTGEN_OPERATIONS(is) INSTGEN_OPERATIONS(is_trivially) INSTGEN_OPERATIONS(is_nothrow)
template <class...> struct conjunction : true_type {};
template <class _T> struct conjunction<_T> : _T {};
template <class _T, class _U, class... _R> struct conjunction<_T, _U, _R...> : conditional_t<bool(_T::value), conjunction<_U, _R...>, _T> {};
template <class...> struct disjunction : false_type {};
template <class _T> struct disjunction<_T> : _T {};
template <class _T, class _U, class... _R> struct disjunction<_T, _U, _R...> : conditional_t<bool(_T::value), _T, disjunction<_U, _R...>> {};
INSTGEN_VALUE(conjunction) INSTGEN_VALUE(disjunction) INSTGEN_TEST(negation, !_T::value)

template <class _T> struct alignment_of : integral_constant<size_t, alignof(_T)> {};
template <class _T, bool = is_array<_T>::value> struct instgen_rank : integral_constant<size_t, 0> {};
template <class _T> struct instgen_rank<_T, true> : integral_constant<size_t, 1 + instgen_rank<remove_extent_t<_T>>::value> {};
template <class _T> struct rank : instgen_rank<_T> {};
template <class _T, unsigned = 0> struct extent : integral_constant<size_t, 0> {};
template <class _T, unsigned _I> struct extent<_T[], _I> : integral_constant<size_t, _I ? extent<_T, _I - 1>::value : 0> {};
template <class _T, size_t _N, unsigned _I> struct extent<_T[_N], _I> : integral_constant<size_t, _I ? extent<_T, _I - 1>::value : _N> {};
#if __cplusplus >= 201402L
template <class _T> constexpr size_t alignment_of_v = alignof(_T);
template <class _T> constexpr size_t rank_v = rank<_T>::value;
template <class _T, unsigned _I = 0> constexpr size_t extent_v = extent<_T, _I>::value;
#endif

template <class _T, class _U = remove_reference_t<_T>> using instgen_decayed = conditional_t<is_array<_U>::value,
    remove_extent_t<_U> *, conditional_t<is_function<_U>::value, _U *, remove_cv_t<_U>>>;
INSTGEN_CHANGE(decay, instgen_decayed<_T>)
template <class _T, bool = is_enum<_T>::value> struct instgen_underlying {};
template <class _T> struct instgen_underlying<_T, true> { typedef __underlying_type(_T) type; };
template <class _T> struct underlying_type : instgen_underlying<_T> {};
template <class _T> using underlying_type_t = typename underlying_type<_T>::type;
template <class _T, class _U, class _V = conditional_t<is_const<_T>::value, const _U, _U>>
using instgen_like = conditional_t<is_volatile<_T>::value, volatile _V, _V>;
template <class _T, class _C, class _S, class _I, class _L, class _LL, class _X> using instgen_sized = instgen_like<_T,
    conditional_t<instgen_among<_T, long long, unsigned long long>::value, _LL, conditional_t<sizeof(_T) == 1, _C,
    conditional_t<sizeof(_T) == 2, _S, conditional_t<sizeof(_T) == 4, _I, conditional_t<sizeof(_T) == 8, _L, _X>>>>>>;
template <class _T> using instgen_integer = enable_if_t<is_integral<_T>::value || is_enum<_T>::value, _T>;
INSTGEN_CHANGE(make_signed, instgen_sized<instgen_integer<_T>, signed char, short, int, long, long long, __int128>)
INSTGEN_CHANGE(make_unsigned, instgen_sized<instgen_integer<_T>, unsigned char, unsigned short, unsigned, unsigned long,
    unsigned long long, unsigned __int128>)
template <size_t _Size, size_t _Align = alignof(max_align_t)> struct aligned_storage {
    struct type { alignas(_Align) unsigned char bytes[_Size]; };
};
template <size_t _Size, size_t _Align = alignof(max_align_t)> using aligned_storage_t = typename aligned_storage<_Size, _Align>::type;

template <class...> struct common_type {};
template <class... _T> using common_type_t = typename common_type<_T...>::type;
template <class _T, class _U, class = void> struct instgen_common {};
template <class _T, class _U> struct instgen_common<_T, _U, void_t<decltype(true ? declval<_T>() : declval<_U>())>>
    : decay<decltype(true ? declval<_T>() : declval<_U>())> {};
template <class, class...> struct instgen_common_all {};
template <class _T, class _U, class... _R> struct instgen_common_all<void_t<common_type_t<_T, _U>>, _T, _U, _R...>
    : common_type<common_type_t<_T, _U>, _R...> {};
template <class _T> struct common_type<_T> : common_type<_T, _T> {};
template <class _T, class _U> struct common_type<_T, _U> : conditional_t<is_same<_T, decay_t<_T>>::value && is_same<_U, decay_t<_U>>::value,
    instgen_common<_T, _U>, common_type<decay_t<_T>, decay_t<_U>>> {};
template <class _T, class _U, class _V, class... _R> struct common_type<_T, _U, _V, _R...> : instgen_common_all<void, _T, _U, _V, _R...> {};

template <class, class _F, class... _A> struct instgen_call {
    static_assert(!is_member_pointer<decay_t<_F>>::value, "instgen's <type_traits> cannot invoke a pointer to a member");
    static constexpr bool valid = false;
};
template <class _F, class... _A> struct instgen_call<void_t<decltype(declval<_F>()(declval<_A>()...))>, _F, _A...> {
    static constexpr bool valid = true;
    typedef decltype(declval<_F>()(declval<_A>()...)) type;
};
template <class _F, class... _A> struct invoke_result : instgen_call<void, _F, _A...> {};
template <class _F, class... _A> using invoke_result_t = typename invoke_result<_F, _A...>::type;
template <class _F, class... _A> struct is_invocable : bool_constant<invoke_result<_F, _A...>::valid> {};
INSTGEN_VALUE(is_invocable)
}
//> utility
#include <cuda/std/utility>
#include <instgen_libcudacxx>
//> array
#include <cuda/std/array>
#include <instgen_libcudacxx>
//> tuple
#include <cuda/std/tuple>
#include <instgen_libcudacxx>
//> complex
#include <cuda/std/complex>
#include <instgen_libcudacxx>
//> bit
#include <cuda/std/bit>
#include <instgen_libcudacxx>
//> functional
#include <cuda/std/functional>
#include <instgen_libcudacxx>
#include <instgen_host>
namespace std {
template <class> class function;
template <class _R, class... _A> class function<_R(_A...)> INSTGEN_BODY(function, 32);
}
//> optional
#include <cuda/std/optional>
#include <instgen_libcudacxx>
//> numeric
#include <cuda/std/numeric>
#include <instgen_libcudacxx>
//> iterator
#include <cuda/std/iterator>
#include <instgen_libcudacxx>
//> span
#include <cuda/std/span>
#include <instgen_libcudacxx>
//> ratio
#include <cuda/std/ratio>
#include <instgen_libcudacxx>
//> algorithm
#include <utility>
namespace std {
template <class _T> constexpr const _T &min(const _T &a, const _T &b) { return b < a ? b : a; }
template <class _T> constexpr const _T &max(const _T &a, const _T &b) { return a < b ? b : a; }
template <class _T> constexpr const _T &clamp(const _T &x, const _T &low, const _T &high) { return x < low ? low : high < x ? high : x; }
}
//> instgen_libcudacxx
// What is not declared here comes from the toolkit's libcu++.
#include <limits>
#include <stdint.h>
#include <type_traits>
namespace std { using namespace ::cuda::std; }
