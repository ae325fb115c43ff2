{{#headers}}
#include {{text}}
{{/headers}}
{{#needs_traits}}
#include <type_traits>
{{/needs_traits}}
{{>is_class.hpp}}
{{>identity.hpp}}
/* Instantiates the classes that a function takes by value, so that they have a size. */
template <class T, int = sizeof(T)> char instgen_complete(int);
template <class T> char instgen_complete(long);
template <class R, class... A> void instgen_complete_all(R (*)(A...), R (*)(decltype(instgen_complete<A>(0))...));
template <class F> void instgen_complete_all(F, ...);
