// The templates of the specs. Each result spells the arguments of the instance that gave it.
#pragma once

enum class op { plus = 1, times = 2 };

template <class T, op Op, int Width, int Block, bool Negate, int N>
long digits(const T *in, int count, T last) {
    long code = (((long(Op) * 10 + Width) * 10 + Block) * 10 + N) * 10 + long(in[count - 1] + last);
    return Negate ? -code : code;
}

template <class T, int N> struct box {
    static_assert(N < 3, "a box holds one or two");
    static T size() {
        return T(N) * T(2.5);
    }
};

template <class T> void doubled(T *value) {
    *value *= 2;
}
