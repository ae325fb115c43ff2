// Asks each spec for some rows, and prints what ran.
#include "by_blocks.hpp"
#include "by_enum.hpp"
#include "derived.hpp"
#include "tuned.hpp"

#include <cstdio>

static void show(const char *request, instgen_status status, const std::string &result) {
    std::printf("%s: %s\n", request, status == INSTGEN_OK ? result.c_str() : "no such row");
}

// Generic code may walk types that the spec rules out, or does not have.
template <class T> static void show_packed(const char *type) {
    std::string result;
    if constexpr (by_blocks_has<T>::built)
        show(type, by_blocks_for<T>::call({4, 64}, &result), result);
    else
        std::printf("%s: not built\n", type);
}

int main() {
    std::string result;
    show("u32, l2_sqrt", by_enum_for<>::call({forms::dtype::u32, forms::metric::l2_sqrt}, &result),
         result);

    derived_key key = derived_for<double>::key({500}), actual;
    show("double, tile 500", derived_for<double>::call({500}, &result), result);
    if (derived_resolve(&key, &actual) == INSTGEN_OK)
        std::printf("it needs %d threads\n", static_cast<int>(actual.Warps * 32));

    show_packed<float>("float");
    show_packed<double>("double");
    show_packed<char>("char");
    show("32 bits, no group", by_blocks_for<float>::call({32, 0}, &result), result);
    show("4 bits, no group", by_blocks_for<float>::call({4, 0}, &result), result);

    show("float, 3 x 5000", tuned_for<float>::call({3, 5000}, &result), result);
    show("double, 3 x 5000", tuned_for<double>::call({3, 5000}, &result), result);
    show("double, 100 x 5000", tuned_for<double>::call({100, 5000}, &result), result);
}
