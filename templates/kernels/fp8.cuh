// An 8-bit float for look-up tables.
#pragma once
#include <stdint.h>

namespace ann {

// Rounds to nearest, has subnormals, and saturates: there is no infinity and no NaN. The largest
// exponent stays unused, so that fp8<5, true> is always the upper byte of a finite half.
template <unsigned ExponentBits, bool Signed> struct fp8 {
    uint8_t bits;

    fp8() = default;

    __device__ explicit fp8(float value) {
        const float magnitude = Signed ? fabsf(value) : fmaxf(value, 0.0f);
        const uint32_t wide = __float_as_uint(magnitude * (1.0f / rebias()));
        const uint32_t rounded = (wide + (1u << (shift - 1))) >> shift;
        const uint32_t largest = (((1u << ExponentBits) - 1) << (23 - shift)) - 1;
        bits = uint8_t((rounded < largest ? rounded : largest) | (Signed && value < 0 ? 0x80 : 0));
    }

    __device__ explicit operator float() const {
        const uint32_t extended = Signed ? uint32_t(int32_t(int8_t(bits))) : bits;
        const uint32_t sign_and_fields = 0x80000000u | ((1u << (23 + ExponentBits)) - 1);
        return __uint_as_float(extended << shift & sign_and_fields) * rebias();
    }

  private:
    static_assert(ExponentBits >= 2 && ExponentBits <= 6, "fp8 takes 2 to 6 exponent bits");

    // Moves the fields to where a float has them.
    static constexpr unsigned shift = 23 - (8 - ExponentBits - Signed);

    // Two to the difference of the exponent biases.
    __device__ static float rebias() {
        return __uint_as_float((255u - (1u << (ExponentBits - 1))) << 23);
    }
};

} // namespace ann
