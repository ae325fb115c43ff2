#include <type_traits>
template <class _T> using instgen_same = _T;
#define __typeof__(...) instgen_same<__VA_ARGS__>
