/* What GCC and MSVC spell differently. clang-cl takes MSVC's side, and MinGW takes GCC's. */
#ifndef INSTGEN_RUNTIME_COMPILER_H
#define INSTGEN_RUNTIME_COMPILER_H

#include "runtime/types.h"

#ifdef _MSC_VER
#include <intrin.h>
#include <stdlib.h>
#include <string.h>

#define INSTGEN_ATTRIBUTE(...)
#define INSTGEN_INLINE static __forceinline
#define INSTGEN_LOCAL static __inline
#define INSTGEN_NOINLINE __declspec(noinline)
#define INSTGEN_THREAD_LOCAL static __declspec(thread)
#define INSTGEN_UNLIKELY(condition) (condition)

/* Stores `wanted` in 1, 4 or 8 bytes if they hold `*expected`, which gets what they held. */
INSTGEN_INLINE bool instgen_atomic_replace(void *place, size_t size, void *expected,
                                           uint64_t wanted) {
    __int64 old = 0, found;
    memcpy(&old, expected, size);
    if (size == 1)
        found = (uint8_t)_InterlockedCompareExchange8((char *)place, (char)wanted, (char)old);
    else if (size == 4)
        found = (uint32_t)_InterlockedCompareExchange((long *)place, (long)wanted, (long)old);
    else
        found = _InterlockedCompareExchange64((__int64 *)place, (__int64)wanted, old);
    memcpy(expected, &found, size);
    return found == old;
}

/* Stores `value` plus `kept` times the old value, and returns the old value. */
INSTGEN_INLINE uint64_t instgen_atomic_update(void *place, size_t size, uint64_t kept,
                                              uint64_t value) {
    uint64_t old = 0;
    while (!instgen_atomic_replace(place, size, &old, kept * old + value))
        continue;
    return old;
}

/* On x64 every load has acquire order, as long as the compiler moves nothing before it. */
INSTGEN_INLINE uint64_t instgen_atomic_load(void *place, size_t size) {
#if defined(_M_X64) && !defined(_M_ARM64EC)
    uint64_t value = size == 1   ? *(volatile uint8_t *)place
                     : size == 4 ? *(volatile uint32_t *)place
                                 : *(volatile uint64_t *)place;
#pragma warning(suppress : 4996)
    _ReadWriteBarrier();
    return value;
#else
    return instgen_atomic_update(place, size, 1, 0);
#endif
}

#define INSTGEN_LOAD(type, place, order) ((type)instgen_atomic_load(place, sizeof *(place)))
#define INSTGEN_EXCHANGE(place, value, order)                                                      \
    instgen_atomic_update(place, sizeof *(place), 0, (uint64_t)(value))
#define INSTGEN_STORE(place, value, order) (void)INSTGEN_EXCHANGE(place, value, order)
#define INSTGEN_FETCH_ADD(place, value) instgen_atomic_update(place, sizeof *(place), 1, value)
#define INSTGEN_REPLACE(place, expected, value, weak, order, order_if_not)                         \
    instgen_atomic_replace(place, sizeof *(place), expected, (uint64_t)(value))

#define INSTGEN_IS_POWER_OF_16(power_of_2) (((power_of_2)&UINT64_C(0x1111111111111111)) != 0)
/* MSVC has no destructor attribute. In a DLL, atexit runs a function when that is unloaded. */
#define INSTGEN_ARM_DESTRUCTOR(function)                                                           \
    static bool instgen_is_armed;                                                                  \
    if (!INSTGEN_LOAD(bool, &instgen_is_armed, RELAXED) &&                                         \
        !INSTGEN_EXCHANGE(&instgen_is_armed, true, RELAXED))                                       \
    atexit(function)
#else
#define INSTGEN_ATTRIBUTE(...) __attribute__((__VA_ARGS__))
/* Inlined where the table is a constant, so that only the code for its axes is left. */
#define INSTGEN_INLINE static inline __attribute__((always_inline, unused))
#define INSTGEN_LOCAL static __attribute__((unused))
#define INSTGEN_NOINLINE __attribute__((noinline))
#ifdef __cplusplus
#define INSTGEN_THREAD_LOCAL static thread_local
#else
#define INSTGEN_THREAD_LOCAL static __thread
#endif
#define INSTGEN_UNLIKELY(condition) __builtin_expect(condition, 0)

#define INSTGEN_LOAD(type, place, order) __atomic_load_n(place, __ATOMIC_##order)
#define INSTGEN_EXCHANGE(place, value, order) __atomic_exchange_n(place, value, __ATOMIC_##order)
#define INSTGEN_STORE(place, value, order) __atomic_store_n(place, value, __ATOMIC_##order)
#define INSTGEN_FETCH_ADD(place, value) __atomic_fetch_add(place, value, __ATOMIC_RELAXED)
#define INSTGEN_REPLACE(place, expected, value, weak, order, order_if_not)                         \
    __atomic_compare_exchange_n(place, expected, value, weak, __ATOMIC_##order,                    \
                                __ATOMIC_##order_if_not)

#define INSTGEN_IS_POWER_OF_16(power_of_2) (__builtin_ctzll(power_of_2) % 4 == 0)
#define INSTGEN_ARM_DESTRUCTOR(function) (void)0
#endif

/* Code that runs once for a kernel is compiled for size. */
#define INSTGEN_RARE INSTGEN_LOCAL INSTGEN_ATTRIBUTE(cold)

#if defined(__MINGW32__) && !defined(__clang__)
#define INSTGEN_PRINTF(text, first) INSTGEN_ATTRIBUTE(format(gnu_printf, text, first))
#else
#define INSTGEN_PRINTF(text, first) INSTGEN_ATTRIBUTE(format(printf, text, first))
#endif

/* Declares another library's C function `name` as `own`, so that it clashes with no header. Windows
 * has neither such names nor weak references that a library satisfies. */
#ifndef _WIN32
#define INSTGEN_IMPORT(result, own, parameters, name, ...)                                         \
    extern result own parameters __asm__(#name) __attribute__((__VA_ARGS__))
#elif defined(__cplusplus)
#define INSTGEN_IMPORT(result, own, parameters, name, ...)                                         \
    extern "C" result name parameters;                                                             \
    static result(*own) parameters = name
#else
#define INSTGEN_IMPORT(result, own, parameters, name, ...)                                         \
    extern result name parameters;                                                                 \
    static result(*own) parameters = name
#endif

#endif
