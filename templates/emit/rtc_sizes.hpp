template <size_t...> struct instgen_sizes {};
template <class... _A> instgen_sizes<sizeof(_A)...> instgen_sizes_of(void (*)(_A...));
template <class, class> struct instgen_equal { enum { value = false }; };
template <class _T> struct instgen_equal<_T, _T> { enum { value = true }; };
{{#kernels}}
static_assert(instgen_equal<decltype(instgen_sizes_of({{address}})), instgen_sizes<{{sizes}}>>::value,
              "instgen: a parameter has another size under NVRTC than under nvcc");
{{/kernels}}
