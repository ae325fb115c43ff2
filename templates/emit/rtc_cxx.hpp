// The C++ library as NVRTC sees it. A line "//> names" starts a header, which has all of those names.
//> limits
#include <float.h>
namespace std {
enum float_round_style { round_indeterminate = -1, round_toward_zero, round_to_nearest, round_toward_infinity, round_toward_neg_infinity };
enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };
template <class T> struct instgen_limits {
    static constexpr bool is_specialized = false, is_signed = false, is_integer = false, is_exact = false,
        has_infinity = false, has_quiet_NaN = false, has_signaling_NaN = false, has_denorm_loss = false,
        is_iec559 = false, is_bounded = false, is_modulo = false, traps = false, tinyness_before = false;
    static constexpr int digits = 0, digits10 = 0, max_digits10 = 0, radix = 0, min_exponent = 0,
        min_exponent10 = 0, max_exponent = 0, max_exponent10 = 0;
    static constexpr float_denorm_style has_denorm = denorm_absent;
    static constexpr float_round_style round_style = round_toward_zero;
    static constexpr T min() noexcept { return T(); }
    static constexpr T max() noexcept { return T(); }
    static constexpr T lowest() noexcept { return T(); }
    static constexpr T epsilon() noexcept { return T(); }
    static constexpr T round_error() noexcept { return T(); }
    static constexpr T infinity() noexcept { return T(); }
    static constexpr T quiet_NaN() noexcept { return T(); }
    static constexpr T signaling_NaN() noexcept { return T(); }
    static constexpr T denorm_min() noexcept { return T(); }
};
template <class T> struct numeric_limits : instgen_limits<T> {};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
template <class T> struct numeric_limits<volatile T> : numeric_limits<T> {};
template <class T> struct numeric_limits<const volatile T> : numeric_limits<T> {};
template <class T, int Bits> struct instgen_integer_limits : instgen_limits<T> {
    static constexpr bool is_specialized = true, is_signed = T(-1) < T(0), is_integer = true, is_exact = true,
        is_bounded = true, is_modulo = !is_signed && Bits > 1, traps = true;
    static constexpr int digits = Bits - is_signed, digits10 = digits * 30103 / 100000, radix = 2;
    static constexpr T max() noexcept { return T(((T(1) << (digits - 1)) - 1) * 2 + 1); }
    static constexpr T min() noexcept { return is_signed ? T(-max() - 1) : T(0); }
    static constexpr T lowest() noexcept { return min(); }
};
template <> struct numeric_limits<bool> : instgen_integer_limits<bool, 1> {};
#define INSTGEN_LIMITS(T) template <> struct numeric_limits<T> : instgen_integer_limits<T, 8 * sizeof(T)> {};
INSTGEN_LIMITS(char) INSTGEN_LIMITS(signed char) INSTGEN_LIMITS(unsigned char)
INSTGEN_LIMITS(wchar_t) INSTGEN_LIMITS(char16_t) INSTGEN_LIMITS(char32_t)
INSTGEN_LIMITS(short) INSTGEN_LIMITS(unsigned short) INSTGEN_LIMITS(int) INSTGEN_LIMITS(unsigned)
INSTGEN_LIMITS(long) INSTGEN_LIMITS(unsigned long) INSTGEN_LIMITS(long long) INSTGEN_LIMITS(unsigned long long)
INSTGEN_LIMITS(__int128) INSTGEN_LIMITS(unsigned __int128)
#define INSTGEN_FLOAT_LIMITS(T, P, infinite, quiet, signaling) \
template <> struct numeric_limits<T> : instgen_limits<T> { \
    static constexpr bool is_specialized = true, is_signed = true, has_infinity = true, has_quiet_NaN = true, \
        has_signaling_NaN = true, is_iec559 = true, is_bounded = true; \
    static constexpr int digits = P##_MANT_DIG, digits10 = P##_DIG, max_digits10 = P##_DECIMAL_DIG, radix = 2, \
        min_exponent = P##_MIN_EXP, min_exponent10 = P##_MIN_10_EXP, max_exponent = P##_MAX_EXP, \
        max_exponent10 = P##_MAX_10_EXP; \
    static constexpr float_denorm_style has_denorm = denorm_present; \
    static constexpr float_round_style round_style = round_to_nearest; \
    static constexpr T min() noexcept { return P##_MIN; } \
    static constexpr T max() noexcept { return P##_MAX; } \
    static constexpr T lowest() noexcept { return -P##_MAX; } \
    static constexpr T epsilon() noexcept { return P##_EPSILON; } \
    static constexpr T round_error() noexcept { return 0.5; } \
    static constexpr T infinity() noexcept { return __builtin_bit_cast(T, infinite); } \
    static constexpr T quiet_NaN() noexcept { return __builtin_bit_cast(T, quiet); } \
    static constexpr T signaling_NaN() noexcept { return __builtin_bit_cast(T, signaling); } \
    static constexpr T denorm_min() noexcept { return P##_TRUE_MIN; } \
};
INSTGEN_FLOAT_LIMITS(float, FLT, 0x7f800000, 0x7fc00000, 0x7fa00000)
INSTGEN_FLOAT_LIMITS(double, DBL, 0x7ff0000000000000, 0x7ff8000000000000, 0x7ff4000000000000)
}
//> type_traits
#include <stddef.h>
namespace std {
template <class T, T V> struct integral_constant {
    static constexpr T value = V;
    typedef T value_type;
    typedef integral_constant type;
    constexpr operator T() const noexcept { return V; }
    constexpr T operator()() const noexcept { return V; }
};
template <bool B> using bool_constant = integral_constant<bool, B>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;
template <class...> using void_t = void;
template <class T> T &&instgen_declval(int);
template <class T> T instgen_declval(long);
template <class T> decltype(instgen_declval<T>(0)) declval() noexcept;
constexpr bool is_constant_evaluated() noexcept { return __builtin_is_constant_evaluated(); }

template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
template <bool, class T, class> struct conditional { typedef T type; };
template <class T, class F> struct conditional<false, T, F> { typedef F type; };
template <bool B, class T, class F> using conditional_t = typename conditional<B, T, F>::type;

// CHANGE defines a transformation, and CASE its result on a pattern.
#define INSTGEN_CHANGE(name, ...) template <class T> struct name { typedef __VA_ARGS__ type; }; \
    template <class T> using name##_t = typename name<T>::type;
#define INSTGEN_CASE(name, pattern) template <class T> struct name<pattern> { typedef T type; };
INSTGEN_CHANGE(type_identity, T)
INSTGEN_CHANGE(remove_const, T) INSTGEN_CASE(remove_const, const T)
INSTGEN_CHANGE(remove_volatile, T) INSTGEN_CASE(remove_volatile, volatile T)
INSTGEN_CHANGE(remove_cv, remove_const_t<remove_volatile_t<T>>)
INSTGEN_CHANGE(remove_reference, T) INSTGEN_CASE(remove_reference, T &) INSTGEN_CASE(remove_reference, T &&)
INSTGEN_CHANGE(remove_cvref, remove_cv_t<remove_reference_t<T>>)
INSTGEN_CHANGE(remove_pointer, T) INSTGEN_CASE(remove_pointer, T *) INSTGEN_CASE(remove_pointer, T *const)
INSTGEN_CASE(remove_pointer, T *volatile) INSTGEN_CASE(remove_pointer, T *const volatile)
INSTGEN_CHANGE(remove_extent, T) INSTGEN_CASE(remove_extent, T[])
template <class T, size_t N> struct remove_extent<T[N]> { typedef T type; };
INSTGEN_CHANGE(remove_all_extents, T)
template <class T> struct remove_all_extents<T[]> : remove_all_extents<T> {};
template <class T, size_t N> struct remove_all_extents<T[N]> : remove_all_extents<T> {};
INSTGEN_CHANGE(add_const, const T) INSTGEN_CHANGE(add_volatile, volatile T) INSTGEN_CHANGE(add_cv, const volatile T)
template <class T, class = void> struct instgen_added { typedef T lvalue, rvalue; };
template <class T> struct instgen_added<T, void_t<T &>> { typedef T &lvalue; typedef T &&rvalue; };
INSTGEN_CHANGE(add_lvalue_reference, typename instgen_added<T>::lvalue)
INSTGEN_CHANGE(add_rvalue_reference, typename instgen_added<T>::rvalue)
INSTGEN_CHANGE(add_pointer, remove_reference_t<T> *)

// TEST defines a trait of one type, and TEST_N one of several.
#if __cplusplus >= 201402L
#define INSTGEN_VALUE(name) template <class... T> constexpr bool name##_v = name<T...>::value;
#else
#define INSTGEN_VALUE(name)
#endif
#define INSTGEN_TEST(name, ...) template <class T> struct name : bool_constant<(__VA_ARGS__)> {}; INSTGEN_VALUE(name)
#define INSTGEN_TEST_2(name, ...) template <class T, class U> struct name : bool_constant<(__VA_ARGS__)> {}; INSTGEN_VALUE(name)
#define INSTGEN_TEST_N(name) template <class T, class... A> struct name : bool_constant<__##name(T, A...)> {}; INSTGEN_VALUE(name)
#define INSTGEN_BUILTIN(name) INSTGEN_TEST(name, __##name(T))
#define INSTGEN_TRUE(name, pattern) template <class T> struct name<pattern> : true_type {};
INSTGEN_TEST_2(is_same, false)
template <class T> struct is_same<T, T> : true_type {};
template <class T, class... List> struct instgen_among : false_type {};
template <class T, class First, class... Rest> struct instgen_among<T, First, Rest...>
    : bool_constant<is_same<remove_cv_t<T>, First>::value || instgen_among<T, Rest...>::value> {};
INSTGEN_TEST(is_void, instgen_among<T, void>::value)
INSTGEN_TEST(is_null_pointer, instgen_among<T, nullptr_t>::value)
INSTGEN_TEST(is_integral, instgen_among<T, bool, char, signed char, unsigned char, wchar_t, char16_t, char32_t,
    remove_cvref_t<decltype(*u8"")>, short, unsigned short, int, unsigned, long, unsigned long, long long, unsigned long long, __int128, unsigned __int128>::value)
INSTGEN_TEST(is_floating_point, instgen_among<T, float, double, long double>::value)
INSTGEN_TEST(is_const, false) INSTGEN_TRUE(is_const, const T)
INSTGEN_TEST(is_volatile, false) INSTGEN_TRUE(is_volatile, volatile T)
INSTGEN_TEST(is_lvalue_reference, false) INSTGEN_TRUE(is_lvalue_reference, T &)
INSTGEN_TEST(is_rvalue_reference, false) INSTGEN_TRUE(is_rvalue_reference, T &&)
INSTGEN_TEST(is_reference, is_lvalue_reference<T>::value || is_rvalue_reference<T>::value)
INSTGEN_TEST(is_pointer, !is_same<T, remove_pointer_t<T>>::value)
INSTGEN_TEST(is_array, !is_same<T, remove_extent_t<T>>::value)
INSTGEN_TEST(is_function, !is_const<const T>::value && !is_reference<T>::value)
template <class> struct instgen_member : false_type { typedef void of; };
template <class T, class C> struct instgen_member<T C::*> : true_type { typedef T of; };
INSTGEN_TEST(is_member_pointer, instgen_member<remove_cv_t<T>>::value)
INSTGEN_TEST(is_member_function_pointer, is_function<typename instgen_member<remove_cv_t<T>>::of>::value)
INSTGEN_TEST(is_member_object_pointer, is_member_pointer<T>::value && !is_member_function_pointer<T>::value)
INSTGEN_BUILTIN(is_enum) INSTGEN_BUILTIN(is_union) INSTGEN_BUILTIN(is_class) INSTGEN_BUILTIN(is_empty)
INSTGEN_BUILTIN(is_polymorphic) INSTGEN_BUILTIN(is_abstract) INSTGEN_BUILTIN(is_final) INSTGEN_BUILTIN(is_pod)
INSTGEN_BUILTIN(is_aggregate) INSTGEN_BUILTIN(is_trivial) INSTGEN_BUILTIN(is_trivially_copyable)
INSTGEN_BUILTIN(is_standard_layout) INSTGEN_BUILTIN(is_destructible) INSTGEN_BUILTIN(is_trivially_destructible)
INSTGEN_BUILTIN(is_nothrow_destructible) INSTGEN_BUILTIN(has_virtual_destructor)
INSTGEN_TEST(is_arithmetic, is_integral<T>::value || is_floating_point<T>::value)
INSTGEN_TEST(is_fundamental, is_arithmetic<T>::value || is_void<T>::value || is_null_pointer<T>::value)
INSTGEN_TEST(is_compound, !is_fundamental<T>::value)
INSTGEN_TEST(is_scalar, is_arithmetic<T>::value || is_enum<T>::value || is_pointer<T>::value ||
    is_member_pointer<T>::value || is_null_pointer<T>::value)
INSTGEN_TEST(is_object, !is_function<T>::value && !is_reference<T>::value && !is_void<T>::value)
template <class T> using instgen_number = conditional_t<is_arithmetic<T>::value, T, bool>;
INSTGEN_TEST(is_signed, instgen_number<T>(-1) < instgen_number<T>(0))
INSTGEN_TEST(is_unsigned, is_arithmetic<T>::value && !is_signed<T>::value)
INSTGEN_TEST_2(is_base_of, __is_base_of(T, U))
INSTGEN_TEST_2(is_convertible, __is_convertible_to(T, U))
#define INSTGEN_OPERATIONS(is) INSTGEN_TEST_N(is##_constructible) INSTGEN_TEST_2(is##_assignable, __##is##_assignable(T, U)) \
    INSTGEN_TEST(is##_default_constructible, is##_constructible<T>::value) \
    INSTGEN_TEST(is##_copy_constructible, is##_constructible<T, add_lvalue_reference_t<const T>>::value) \
    INSTGEN_TEST(is##_move_constructible, is##_constructible<T, add_rvalue_reference_t<T>>::value) \
    INSTGEN_TEST(is##_copy_assignable, is##_assignable<add_lvalue_reference_t<T>, add_lvalue_reference_t<const T>>::value) \
    INSTGEN_TEST(is##_move_assignable, is##_assignable<add_lvalue_reference_t<T>, add_rvalue_reference_t<T>>::value)
INSTGEN_OPERATIONS(is) INSTGEN_OPERATIONS(is_trivially) INSTGEN_OPERATIONS(is_nothrow)
template <class...> struct conjunction : true_type {};
template <class T> struct conjunction<T> : T {};
template <class T, class U, class... R> struct conjunction<T, U, R...> : conditional_t<bool(T::value), conjunction<U, R...>, T> {};
template <class...> struct disjunction : false_type {};
template <class T> struct disjunction<T> : T {};
template <class T, class U, class... R> struct disjunction<T, U, R...> : conditional_t<bool(T::value), T, disjunction<U, R...>> {};
INSTGEN_VALUE(conjunction) INSTGEN_VALUE(disjunction) INSTGEN_TEST(negation, !T::value)

template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};
template <class T, bool = is_array<T>::value> struct instgen_rank : integral_constant<size_t, 0> {};
template <class T> struct instgen_rank<T, true> : integral_constant<size_t, 1 + instgen_rank<remove_extent_t<T>>::value> {};
template <class T> struct rank : instgen_rank<T> {};
template <class T, unsigned = 0> struct extent : integral_constant<size_t, 0> {};
template <class T, unsigned I> struct extent<T[], I> : integral_constant<size_t, I ? extent<T, I - 1>::value : 0> {};
template <class T, size_t N, unsigned I> struct extent<T[N], I> : integral_constant<size_t, I ? extent<T, I - 1>::value : N> {};
#if __cplusplus >= 201402L
template <class T> constexpr size_t alignment_of_v = alignof(T);
template <class T> constexpr size_t rank_v = rank<T>::value;
template <class T, unsigned I = 0> constexpr size_t extent_v = extent<T, I>::value;
#endif

template <class T, class U = remove_reference_t<T>> using instgen_decayed = conditional_t<is_array<U>::value,
    remove_extent_t<U> *, conditional_t<is_function<U>::value, U *, remove_cv_t<U>>>;
INSTGEN_CHANGE(decay, instgen_decayed<T>)
template <class T, bool = is_enum<T>::value> struct instgen_underlying {};
template <class T> struct instgen_underlying<T, true> { typedef __underlying_type(T) type; };
template <class T> struct underlying_type : instgen_underlying<T> {};
template <class T> using underlying_type_t = typename underlying_type<T>::type;
template <class T, class U, class V = conditional_t<is_const<T>::value, const U, U>>
using instgen_like = conditional_t<is_volatile<T>::value, volatile V, V>;
template <class T, class C, class S, class I, class L, class LL, class X> using instgen_sized = instgen_like<T,
    conditional_t<instgen_among<T, long long, unsigned long long>::value, LL, conditional_t<sizeof(T) == 1, C,
    conditional_t<sizeof(T) == 2, S, conditional_t<sizeof(T) == 4, I, conditional_t<sizeof(T) == 8, L, X>>>>>>;
template <class T> using instgen_integer = enable_if_t<is_integral<T>::value || is_enum<T>::value, T>;
INSTGEN_CHANGE(make_signed, instgen_sized<instgen_integer<T>, signed char, short, int, long, long long, __int128>)
INSTGEN_CHANGE(make_unsigned, instgen_sized<instgen_integer<T>, unsigned char, unsigned short, unsigned, unsigned long,
    unsigned long long, unsigned __int128>)
template <size_t Size, size_t Align = alignof(max_align_t)> struct aligned_storage {
    struct type { alignas(Align) unsigned char bytes[Size]; };
};
template <size_t Size, size_t Align = alignof(max_align_t)> using aligned_storage_t = typename aligned_storage<Size, Align>::type;

template <class...> struct common_type {};
template <class... T> using common_type_t = typename common_type<T...>::type;
template <class T, class U, class = void> struct instgen_common {};
template <class T, class U> struct instgen_common<T, U, void_t<decltype(true ? declval<T>() : declval<U>())>>
    : decay<decltype(true ? declval<T>() : declval<U>())> {};
template <class, class...> struct instgen_common_all {};
template <class T, class U, class... R> struct instgen_common_all<void_t<common_type_t<T, U>>, T, U, R...>
    : common_type<common_type_t<T, U>, R...> {};
template <class T> struct common_type<T> : common_type<T, T> {};
template <class T, class U> struct common_type<T, U> : conditional_t<is_same<T, decay_t<T>>::value && is_same<U, decay_t<U>>::value,
    instgen_common<T, U>, common_type<decay_t<T>, decay_t<U>>> {};
template <class T, class U, class V, class... R> struct common_type<T, U, V, R...> : instgen_common_all<void, T, U, V, R...> {};

template <class, class F, class... A> struct instgen_call {
    static_assert(!is_member_pointer<decay_t<F>>::value, "instgen's <type_traits> cannot invoke a pointer to a member");
    static constexpr bool valid = false;
};
template <class F, class... A> struct instgen_call<void_t<decltype(declval<F>()(declval<A>()...))>, F, A...> {
    static constexpr bool valid = true;
    typedef decltype(declval<F>()(declval<A>()...)) type;
};
template <class F, class... A> struct invoke_result : instgen_call<void, F, A...> {};
template <class F, class... A> using invoke_result_t = typename invoke_result<F, A...>::type;
template <class F, class... A> struct is_invocable : bool_constant<invoke_result<F, A...>::valid> {};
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
template <class T> constexpr const T &min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> constexpr const T &max(const T &a, const T &b) { return a < b ? b : a; }
template <class T> constexpr const T &clamp(const T &x, const T &low, const T &high) { return x < low ? low : high < x ? high : x; }
}
//> instgen_libcudacxx
// What is not declared here comes from the toolkit's libcu++.
#include <limits>
#include <stdint.h>
#include <type_traits>
namespace std { using namespace ::cuda::std; }
//> any atomic bitset cctype cerrno cfenv charconv chrono clocale condition_variable csignal ctype.h deque errno.h exception filesystem forward_list fstream future iomanip ios iosfwd iostream istream list locale map memory mutex ostream queue random regex set sstream stack stdexcept string string_view system_error thread typeindex typeinfo unordered_map unordered_set variant vector version
// Device code has no use for these, so they may be included but declare nothing.
