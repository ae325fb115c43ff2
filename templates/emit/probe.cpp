{{#headers}}
#include {{text}}
{{/headers}}
{{#needs_traits}}
{{>traits.hpp}}
{{/needs_traits}}
{{>is_class.hpp}}
{{>identity.hpp}}
/* Instantiates the classes that a function takes by value, so that they have a size. */
template <class instgen_t, int = sizeof(instgen_t)> char instgen_complete(int);
template <class instgen_t> char instgen_complete(long);
template <class instgen_r, class... instgen_a> void instgen_complete_all(instgen_r (*)(instgen_a...), instgen_r (*)(decltype(instgen_complete<instgen_a>(0))...));
template <class instgen_f> void instgen_complete_all(instgen_f, ...);
