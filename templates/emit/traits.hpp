#pragma push_macro("type")
#pragma push_macro("value")
#undef type
#undef value
#include <type_traits>
#pragma pop_macro("type")
#pragma pop_macro("value")
