/* instgen_identity<X> is one function for each type, template or constant X, however it is spelt. */
template <class> struct instgen_type {};
template <class instgen_x> instgen_type<instgen_x> instgen_identity();
template <template <class...> class> struct instgen_template {};
template <template <class...> class instgen_x> instgen_template<instgen_x> instgen_identity();
#ifdef __cpp_nontype_template_parameter_auto
template <auto> struct instgen_constant {};
template <auto instgen_x> instgen_constant<instgen_x> instgen_identity();
#endif
