
// These variables only carry each kernel's mangled name inside their own. One that held a kernel's address would
// change its machine code. As instances of templates they lie behind all other constants, and so move none.
struct instgen_shift;
#define INSTGEN_NAME_KERNEL(tag, address, ...) \
    template <decltype(address)> struct tag {}; \
    template <class> __device__ void instgen_name(tag<__VA_ARGS__>) { \
        static __constant__ char instgen_x __attribute__((__used__)); \
    } \
    template __device__ void instgen_name<int>(tag<__VA_ARGS__>); \
    template __device__ void instgen_name<instgen_shift>(tag<__VA_ARGS__>)
{{#instances}}
INSTGEN_NAME_KERNEL({{slot}}_of, ({{address}}), &{{template_id}});
{{/instances}}
