// Every name of NAME.hpp and NAME_extern.hpp, for specs of the kinds `function`, `class` and
// `text`.
#include "../check.h"
#include "boxed.hpp"
#include "boxed_extern.hpp"
#include "coded.hpp"
#include "coded_extern.hpp"
#include "twice.hpp"
#include "twice_extern.hpp"

static const float floats[] = {0, 1};
static const int integers[] = {2};

static void call_functions() {
    long result = 0;
    coded_values values = {coded_Op_op_plus, 3, true, 2};
    CHECK(values.Op == coded_Op_op_plus && values.tile == 3 && values.Negate && values.N == 2);
    CHECK(coded_for<float>::call(values, &result, floats, 2, 2) == INSTGEN_OK && result == -14823);
    CHECK(coded_for<float>::call(values, nullptr, floats, 1L << 40, 2) == INSTGEN_BAD_ARGUMENT);
    coded_key key = coded_for<int>::key(values);
    CHECK(key.T == coded_T_i32 && key.Width == 3);

    typedef coded_row<int, coded_Op_op_times, 2, false, 2> served;
    CHECK(served::call(&result, integers, 1, 3) == INSTGEN_OK && result == 22715);
    CHECK(served::key().Op == coded_Op_op_times && served::values().N == 2);
}

static void name_templates() {
    CHECK(digits<float, op::plus, 2, 7, false, 2>(floats, 1, 0) == 12720);
    CHECK(digits<int, op::plus, 2, 7, false, 2>(integers, 1, 0) == 12712); // served by N=1
    CHECK(box<int, 2>::size() == 4);
}

static void use_a_class_and_a_text() {
    static_assert(std::is_same<boxed_row<float, 2>::type, box<float, 2>>::value, "the row's class");
    float size = 0;
    CHECK(boxed_for<float>::call({1}, &size) == INSTGEN_OK && size == 2.5f);
    CHECK(boxed_row<float, 2>::call(&size) == INSTGEN_OK && size == 5);
    CHECK(twice_for<float>::call(twice_values(), &size) == INSTGEN_OK && size == 10);
    CHECK(twice_row<float>::call(&size) == INSTGEN_OK && size == 20);
    twice_of_float(&size);
    CHECK(size == 40);
}

int main() {
    call_functions();
    name_templates();
    use_a_class_and_a_text();
}
