// Parses only if it is given an include folder, a definition, and in libclang an argument.
#pragma once

#if !defined(FROM_CLANG_ARGS) && !defined(FROM_THE_COMPILER)
#error "libclang lacks its argument"
#endif

template <int A, int B> int sum() {
    return A + B + OFFSET;
}
