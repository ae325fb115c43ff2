template <size_t...> struct instgen_sizes {};
template <class... A> instgen_sizes<sizeof(A)...> instgen_sizes_of(void (*)(A...));
template <class, class> struct instgen_equal { enum { value = false }; };
template <class T> struct instgen_equal<T, T> { enum { value = true }; };
{{#kernels}}
static_assert(instgen_equal<decltype(instgen_sizes_of({{address}})), instgen_sizes<{{sizes}}>>::value,
              "instgen: a parameter has another size under NVRTC than under nvcc");
{{/kernels}}
