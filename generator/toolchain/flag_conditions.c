#include "toolchain/flag_conditions.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define LEVEL_2 "defined(__SSE4_2__) && defined(__POPCNT__)"
#define LEVEL_3 "defined(__AVX2__) && defined(__FMA__) && defined(__BMI2__) && defined(__F16C__)"
#define LEVEL_4                                                                                    \
    LEVEL_3 " && defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)"

/* No macro tells the levels of optimization apart. */
static const struct {
    const char *flags, *condition;
} conditions[] = {
    {" -O -O1 -O2 -O3 -Og ", "defined(__OPTIMIZE__)"},
    {" -O0 ", "!defined(__OPTIMIZE__)"},
    {" -Os -Oz ", "defined(__OPTIMIZE_SIZE__)"},
    {" -ffast-math -Ofast ", "defined(__FAST_MATH__)"},
    {" -fno-fast-math ", "!defined(__FAST_MATH__) && !__FINITE_MATH_ONLY__"},
    {" -ffinite-math-only ", "__FINITE_MATH_ONLY__"},
    {" -fno-finite-math-only ", "!__FINITE_MATH_ONLY__"},
    {" -fno-math-errno ", "defined(__NO_MATH_ERRNO__)"},
    {" -fopenmp ", "defined(_OPENMP)"},
    {" -pthread ", "defined(_REENTRANT)"},
    {" -fPIC -fpic ", "defined(__PIC__) && !defined(__PIE__)"},
    {" -funsigned-char -fno-signed-char ", "defined(__CHAR_UNSIGNED__)"},
    {" -fsigned-char -fno-unsigned-char ", "!defined(__CHAR_UNSIGNED__)"},
    {" -fshort-wchar ", "__SIZEOF_WCHAR_T__ == 2"},
    {" -fexceptions ", "defined(__cpp_exceptions)"},
    {" -fno-exceptions ", "!defined(__cpp_exceptions)"},
    {" -frtti ", "defined(__cpp_rtti)"},
    {" -fno-rtti ", "!defined(__cpp_rtti)"},
    {" -std=c++14 -std=gnu++14 ", "__cplusplus == 201402L"},
    {" -std=c++17 -std=gnu++17 ", "__cplusplus == 201703L"},
    {" -std=c++20 -std=gnu++20 ", "__cplusplus == 202002L"},
    {" -std=c++23 -std=gnu++23 ", "__cplusplus > 202002L && __cplusplus <= 202302L"},
    {" -msse4 ", "defined(__SSE4_2__)"},
    {" -march=x86-64-v2 ", LEVEL_2},
    {" -march=x86-64-v3 ", LEVEL_3},
    {" -march=x86-64-v4 ", LEVEL_4},
    {" -march=x86-64 -march=native -mcx16 ", NULL},
    {" -rdc=true -dc ", "defined(__CUDACC_RDC__)"},
    {" -rdc=false ", "!defined(__CUDACC_RDC__)"},
    {" -G ", "defined(__CUDACC_DEBUG__)"},
    {" -ewp ", "defined(__CUDACC_EWP__)"},
    {" -expt-relaxed-constexpr ", "defined(__CUDACC_RELAXED_CONSTEXPR__)"},
    {" -extended-lambda -expt-extended-lambda ", "defined(__CUDACC_EXTENDED_LAMBDA__)"},
    {" -default-stream=per-thread ", "defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)"}};

/* The table spells -mno-avx2 as -mavx2, so instruction sets go by their own word. */
static const char *spelling_of(Flag flag) {
    if (flag.kind->traits & FLAG_CHANGES_PROCESSOR)
        return flag.words.items[0];
    return arena_format("%s%s%s", flag.kind->name,
                        flag.value && !(flag.kind->traits & FLAG_JOINS_VALUE) ? "=" : "",
                        flag.value ? flag.value : "");
}

const char *flag_conditions_after(Flag flag) {
    const char *spelling = spelling_of(flag);
    if (flag.kind->traits & (FLAG_IS_UNKNOWN | FLAG_IS_OPERAND))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(conditions); i++)
        if (text_is_among(spelling, conditions[i].flags))
            return conditions[i].condition;
    if (!(flag.kind->traits & FLAG_CHANGES_PROCESSOR) ||
        text_starts_with_any(spelling, "-mno- -mcpu="))
        return NULL;
    if (text_starts_with(spelling, "-march="))
        return arena_format("defined(__%s__)", text_to_word(flag.value));
    char *name = text_to_word(spelling + strlen("-m"));
    for (char *c = name; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return arena_format("defined(__%s__)", name);
}
