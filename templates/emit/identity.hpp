/* instgen_identity<X> is one function for each type, template or constant X, however it is spelt. */
template <class> struct instgen_type {};
template <class X> instgen_type<X> instgen_identity();
template <template <class...> class> struct instgen_template {};
template <template <class...> class X> instgen_template<X> instgen_identity();
#ifdef __cpp_nontype_template_parameter_auto
template <auto> struct instgen_constant {};
template <auto X> instgen_constant<X> instgen_identity();
#endif
