// What the standard headers say. The host's compiler and NVRTC must both accept it.
#include <algorithm>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <stdint.h>
#include <type_traits>
#include <utility>
#include <vector>
#ifdef __CUDACC_RTC__
#include <cuda_pipeline.h> // has its own uint64_t, as libcu++ does
#endif

#define HOLDS(...) static_assert(__VA_ARGS__, #__VA_ARGS__)
#define SAME(...) HOLDS(std::is_same_v<__VA_ARGS__>)

template <class T> using limits = std::numeric_limits<T>;
enum class small : uint8_t {};
struct base {
    char first;
    double second;
};
struct derived final : base {
    derived(int);
    derived(const derived &) = delete;
    float operator()(int) const;
};
template <> struct std::numeric_limits<base> { static constexpr int digits = 3; };

SAME(std::int64_t, long);
SAME(uint64_t, std::size_t);
SAME(int8_t, signed char);
SAME(uint_fast16_t, unsigned long);
SAME(decltype(UINT64_C(1)), uint64_t);
SAME(decltype(INT64_MAX), int64_t);
HOLDS(INT32_MIN == -2147483647 - 1 && UINT16_MAX == 65535 && SIZE_MAX + 1 == 0 && CHAR_BIT == 8);
HOLDS(offsetof(base, second) == 8 && alignof(std::max_align_t) == 16);

HOLDS(limits<int8_t>::min() == -128 && limits<uint8_t>::max() == 255 && limits<bool>::max());
HOLDS(limits<const int64_t>::lowest() == INT64_MIN && limits<uint64_t>::max() == UINT64_MAX);
HOLDS(limits<int>::digits == 31 && limits<uint64_t>::digits10 == 19 &&
      limits<long>::digits10 == 18);
HOLDS(limits<unsigned>::is_modulo && !limits<int>::is_modulo && !limits<small>::is_specialized);
HOLDS(limits<float>::max() == 0x1.fffffep127f && limits<float>::min() == 0x1p-126f);
HOLDS(limits<float>::epsilon() == 0x1p-23f && limits<float>::denorm_min() == 0x1p-149f);
HOLDS(limits<double>::lowest() == -0x1.fffffffffffffp1023 && limits<double>::min() == 0x1p-1022);
HOLDS(limits<double>::epsilon() == 0x1p-52 && limits<double>::denorm_min() == 0x1p-1074);
HOLDS(limits<float>::infinity() > FLT_MAX && limits<double>::infinity() == INFINITY);
HOLDS(limits<float>::quiet_NaN() != limits<float>::quiet_NaN() && limits<base>::digits == 3);
HOLDS(limits<float>::max_digits10 == 9 && limits<double>::min_exponent == -1021);

HOLDS(std::is_integral_v<const char16_t> && !std::is_integral_v<small> &&
      !std::is_integral_v<int &>);
HOLDS(std::is_signed_v<float> && !std::is_signed_v<base> && std::is_unsigned_v<bool>);
HOLDS(!std::is_unsigned_v<small> && !std::is_unsigned_v<int *> && !std::is_signed_v<void>);
HOLDS(std::is_pointer_v<int *const> && !std::is_pointer_v<int[2]> && std::is_array_v<int[]>);
HOLDS(std::is_function_v<int(int)> && !std::is_function_v<int &> && !std::is_function_v<void>);
HOLDS(std::is_scalar_v<small> &&std::is_member_object_pointer_v<char base::*>);
HOLDS(std::is_base_of_v<base, derived> &&std::is_convertible_v<derived *, base *>);
HOLDS(!std::is_convertible_v<base *, derived *> && std::is_final_v<derived>);
HOLDS(std::is_constructible_v<derived, int> && !std::is_copy_constructible_v<derived>);
HOLDS(std::is_trivially_copyable_v<base> &&std::is_nothrow_move_assignable_v<base>);
HOLDS(std::is_invocable_v<derived, int> && !std::is_invocable_v<derived, base>);
HOLDS(std::conjunction_v<std::true_type, std::negation<std::false_type>> && !std::disjunction_v<>);
HOLDS(std::rank_v<int[2][3]> == 2 && std::extent_v<int[2][3], 1> == 3);
SAME(std::make_unsigned_t<const long>, const unsigned long);
SAME(std::make_unsigned_t<long long>, unsigned long long);
SAME(std::make_signed_t<small>, signed char);
SAME(std::underlying_type_t<small>, unsigned char);
SAME(std::decay_t<const int (&)[3]>, const int *);
SAME(std::decay_t<int(int)>, int (*)(int));
SAME(std::common_type_t<char, short, unsigned>, unsigned);
SAME(std::common_type_t<const char &>, char);
SAME(std::remove_cv_t<const volatile int>, int);
SAME(std::add_lvalue_reference_t<void>, void);
SAME(std::add_pointer_t<int &>, int *);
SAME(std::conditional_t<false, int, std::enable_if_t<true>>, void);
SAME(std::invoke_result_t<derived, int>, float);

SAME(decltype(std::sqrt(2)), double);
SAME(decltype(std::sqrt(2.0f)), float);
SAME(decltype(std::abs(2.0f)), float);
SAME(decltype(std::lround(2)), long);
SAME(decltype(std::pow(2.0f, 2)), double);
SAME(decltype(std::pow(2, 2)), double);
SAME(decltype(std::pow(2.0f, 2.0f)), float);
SAME(decltype(std::fmod(2.0f, 2)), double);
SAME(decltype(std::fmod(2.0f, 2.0f)), float);
SAME(decltype(std::atan2(2.0f, 1.0)), double);
SAME(decltype(std::fma(2.0f, 2, 2.0f)), double);
SAME(std::make_index_sequence<2>, std::index_sequence<0, 1>);
HOLDS(std::pair<int, char>(1, 2).second == 2 && std::clamp(7, 1, std::max(2, 3)) == 3);

#include <cstdarg>
#include <cstdio>
#include <ctime>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

// What a header declares for the host.
void dump(FILE *to, std::FILE *also, time_t when, const std::tm *date, va_list more, ssize_t size);
std::vector<std::string> names(const std::string &prefix = "", std::vector<int> known = {});
std::ostream &operator<<(std::ostream &, const std::runtime_error &);
struct with_host_members {
    std::vector<float> values;
    std::vector<bool> flags;
    std::string name = "none";
    std::string_view view;
    std::unique_ptr<int[]> own;
    std::shared_ptr<int> shared;
    std::weak_ptr<int> weak;
    std::map<int, int> map;
    std::set<int> set;
    std::unordered_map<int, int> hashed;
    std::unordered_set<int> keys;
    std::function<int(int)> call;
    char last;
};
struct in_its_padding : with_host_members {
    char next;
};
HOLDS(sizeof(with_host_members) == 400 && sizeof(in_its_padding) == 400);
