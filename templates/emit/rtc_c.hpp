// The C library as NVRTC sees it. A line "//> names" starts a header, which has all of those names.
//> stdint.h cstdint inttypes.h cinttypes
#include <limits.h>
#define INSTGEN_INTEGER(name, type) typedef signed type name; typedef unsigned type u##name; \
    namespace std { using ::name; using ::u##name; }
INSTGEN_INTEGER(int8_t, char)
INSTGEN_INTEGER(int16_t, short)
INSTGEN_INTEGER(int32_t, int)
INSTGEN_INTEGER(int64_t, long)
INSTGEN_INTEGER(int_least8_t, char)
INSTGEN_INTEGER(int_least16_t, short)
INSTGEN_INTEGER(int_least32_t, int)
INSTGEN_INTEGER(int_least64_t, long)
INSTGEN_INTEGER(int_fast8_t, char)
INSTGEN_INTEGER(int_fast16_t, long)
INSTGEN_INTEGER(int_fast32_t, long)
INSTGEN_INTEGER(int_fast64_t, long)
INSTGEN_INTEGER(intptr_t, long)
INSTGEN_INTEGER(intmax_t, long)
#include <stddef.h>
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX 9223372036854775807L
#define UINT64_MAX 18446744073709551615UL
#define INT_LEAST8_MIN INT8_MIN
#define INT_LEAST8_MAX INT8_MAX
#define UINT_LEAST8_MAX UINT8_MAX
#define INT_LEAST16_MIN INT16_MIN
#define INT_LEAST16_MAX INT16_MAX
#define UINT_LEAST16_MAX UINT16_MAX
#define INT_LEAST32_MIN INT32_MIN
#define INT_LEAST32_MAX INT32_MAX
#define UINT_LEAST32_MAX UINT32_MAX
#define INT_LEAST64_MIN INT64_MIN
#define INT_LEAST64_MAX INT64_MAX
#define UINT_LEAST64_MAX UINT64_MAX
#define INT_FAST8_MIN INT8_MIN
#define INT_FAST8_MAX INT8_MAX
#define UINT_FAST8_MAX UINT8_MAX
#define INT_FAST16_MIN INT64_MIN
#define INT_FAST16_MAX INT64_MAX
#define UINT_FAST16_MAX UINT64_MAX
#define INT_FAST32_MIN INT64_MIN
#define INT_FAST32_MAX INT64_MAX
#define UINT_FAST32_MAX UINT64_MAX
#define INT_FAST64_MIN INT64_MIN
#define INT_FAST64_MAX INT64_MAX
#define UINT_FAST64_MAX UINT64_MAX
#define INTPTR_MIN (-INT64_MAX - 1)
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN (-INT64_MAX - 1)
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN (-INT64_MAX - 1)
#define PTRDIFF_MAX INT64_MAX
#define SIZE_MAX UINT64_MAX
#define INT8_C(n) n
#define UINT8_C(n) n
#define INT16_C(n) n
#define UINT16_C(n) n
#define INT32_C(n) n
#define UINT32_C(n) n##U
#define INT64_C(n) n##L
#define UINT64_C(n) n##UL
#define INTMAX_C(n) n##L
#define UINTMAX_C(n) n##UL
//> stddef.h cstddef
#undef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
struct alignas(16) max_align_t { char bytes[32]; };
namespace std {
using ::max_align_t;
using ::ptrdiff_t;
using ::size_t;
typedef decltype(nullptr) nullptr_t;
enum class byte : unsigned char {};
}
//> limits.h climits
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN ('\xff' < 0 ? SCHAR_MIN : 0)
#define CHAR_MAX ('\xff' < 0 ? SCHAR_MAX : UCHAR_MAX)
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-LONG_MAX - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL
//> float.h cfloat
#define FLT_RADIX 2
#define FLT_EVAL_METHOD 0
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_DECIMAL_DIG 9
#define FLT_MIN_EXP (-125)
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_EXP 128
#define FLT_MAX_10_EXP 38
#define FLT_MAX 3.40282346638528859812e+38F
#define FLT_MIN 1.17549435082228750797e-38F
#define FLT_TRUE_MIN 1.40129846432481707092e-45F
#define FLT_EPSILON 1.1920928955078125e-7F
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_DECIMAL_DIG 17
#define DBL_MIN_EXP (-1021)
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_EXP 1024
#define DBL_MAX_10_EXP 308
#define DBL_MAX 1.79769313486231570815e+308
#define DBL_MIN 2.22507385850720138309e-308
#define DBL_TRUE_MIN 4.94065645841246544177e-324
#define DBL_EPSILON 2.22044604925031308085e-16
//> math.h cmath
#include <stdlib.h>
#ifndef INFINITY
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#endif
#ifndef NAN
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#endif
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
// Integers are computed in double.
template <class _T> using instgen_if_integer = decltype(_T() % 1 * 1.0);
#define INSTGEN_MATH(name) namespace std { using ::name; using ::name##f; }
#define INSTGEN_MATH_1(name) \
    template <class _T, class = instgen_if_integer<_T>> auto name(_T x) -> decltype(name(0.0)) { return name(double(x)); } \
    INSTGEN_MATH(name)
INSTGEN_MATH_1(acos) INSTGEN_MATH_1(acosh) INSTGEN_MATH_1(asin) INSTGEN_MATH_1(asinh)
INSTGEN_MATH_1(atan) INSTGEN_MATH_1(atanh) INSTGEN_MATH_1(cbrt) INSTGEN_MATH_1(ceil)
INSTGEN_MATH_1(cos) INSTGEN_MATH_1(cosh) INSTGEN_MATH_1(erf) INSTGEN_MATH_1(erfc)
INSTGEN_MATH_1(exp) INSTGEN_MATH_1(exp2) INSTGEN_MATH_1(expm1) INSTGEN_MATH_1(fabs)
INSTGEN_MATH_1(floor) INSTGEN_MATH_1(ilogb) INSTGEN_MATH_1(lgamma) INSTGEN_MATH_1(llrint)
INSTGEN_MATH_1(llround) INSTGEN_MATH_1(log) INSTGEN_MATH_1(log10) INSTGEN_MATH_1(log1p)
INSTGEN_MATH_1(log2) INSTGEN_MATH_1(logb) INSTGEN_MATH_1(lrint) INSTGEN_MATH_1(lround)
INSTGEN_MATH_1(nearbyint) INSTGEN_MATH_1(rint) INSTGEN_MATH_1(round) INSTGEN_MATH_1(sin)
INSTGEN_MATH_1(sinh) INSTGEN_MATH_1(sqrt) INSTGEN_MATH_1(tan) INSTGEN_MATH_1(tanh)
INSTGEN_MATH_1(tgamma) INSTGEN_MATH_1(trunc)
// So are mixed arguments, which NVRTC alone would narrow to float or find ambiguous.
template <class _T, class = double> struct instgen_real {};
template <class _T> struct instgen_real<_T, instgen_if_integer<_T>> { typedef double type; };
template <> struct instgen_real<float> { typedef float type; };
template <> struct instgen_real<double> { typedef double type; };
template <class _T, class _U> using instgen_wider = decltype(typename instgen_real<_T>::type() + typename instgen_real<_U>::type());
#define INSTGEN_MIXED(name) namespace instgen_math { \
    template <class _T, class _U, class _R = instgen_wider<_T, _U>> _R name(_T __x, _U __y) { return ::name(_R(__x), _R(__y)); } } \
    using instgen_math::name;
#define INSTGEN_MATH_2(name) INSTGEN_MIXED(name) INSTGEN_MATH(name)
INSTGEN_MATH_2(atan2) INSTGEN_MATH_2(copysign) INSTGEN_MATH_2(fdim) INSTGEN_MATH_2(fmax) INSTGEN_MATH_2(fmin)
INSTGEN_MATH_2(fmod) INSTGEN_MATH_2(hypot) INSTGEN_MATH_2(nextafter) INSTGEN_MATH_2(remainder)
// std::pow leaves out NVRTC's pow(float, int), which multiplies in float.
INSTGEN_MIXED(pow)
namespace std { using instgen_math::pow; using ::powf; }
template <class _T, class _U, class _V, class _R = instgen_wider<instgen_wider<_T, _U>, _V>>
_R fma(_T __x, _U __y, _V __z) { return ::fma(_R(__x), _R(__y), _R(__z)); }
INSTGEN_MATH(fma) INSTGEN_MATH(frexp) INSTGEN_MATH(ldexp) INSTGEN_MATH(modf) INSTGEN_MATH(nan)
INSTGEN_MATH(remquo) INSTGEN_MATH(scalbln) INSTGEN_MATH(scalbn)
namespace std { using ::isfinite; using ::isinf; using ::isnan; using ::signbit; }
//> stdlib.h cstdlib
#include <stddef.h>
namespace std { using ::abs; using ::labs; using ::llabs; using ::malloc; using ::free; }
//> string.h cstring
#include <stddef.h>
namespace std { using ::memcpy; using ::memset; }
//> stdio.h cstdio
#include <stddef.h>
#include <stdarg.h>
typedef struct _IO_FILE FILE;
typedef long ssize_t;
typedef long off_t;
namespace std { using ::FILE; using ::printf; }
//> time.h ctime
#include <stddef.h>
typedef long time_t;
struct tm;
struct timespec;
namespace std { using ::clock_t; using ::time_t; using ::tm; }
//> stdarg.h cstdarg
#include <stddef.h>
namespace std { using ::va_list; }
//> assert.h cassert stdbool.h cstdbool stdalign.h ciso646 iso646.h new initializer_list
// NVRTC has what device code can use of these.
