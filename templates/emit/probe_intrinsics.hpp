/* The intrinsics of nvcc that clang's CUDA prelude lacks, all or in part. They are templates, so that
 * one which the prelude or the user does define is chosen instead. */
#pragma clang system_header
#define INSTGEN_HINTED(t) \
    template <int = 0> __device__ t __ldca(const t *); \
    template <int = 0> __device__ t __ldcg(const t *); \
    template <int = 0> __device__ t __ldcs(const t *); \
    template <int = 0> __device__ t __ldcv(const t *); \
    template <int = 0> __device__ t __ldlu(const t *); \
    template <int = 0> __device__ void __stcg(t *, t); \
    template <int = 0> __device__ void __stcs(t *, t); \
    template <int = 0> __device__ void __stwb(t *, t); \
    template <int = 0> __device__ void __stwt(t *, t);
#define INSTGEN_HINTED_INTEGERS(t) \
    INSTGEN_HINTED(t) INSTGEN_HINTED(t##2) INSTGEN_HINTED(t##4) \
    INSTGEN_HINTED(unsigned t) INSTGEN_HINTED(u##t##2) INSTGEN_HINTED(u##t##4)
INSTGEN_HINTED_INTEGERS(char) INSTGEN_HINTED_INTEGERS(short) INSTGEN_HINTED_INTEGERS(int)
INSTGEN_HINTED(signed char) INSTGEN_HINTED(long) INSTGEN_HINTED(unsigned long)
INSTGEN_HINTED(long long) INSTGEN_HINTED(longlong2) INSTGEN_HINTED(unsigned long long) INSTGEN_HINTED(ulonglong2)
INSTGEN_HINTED(float) INSTGEN_HINTED(float2) INSTGEN_HINTED(float4) INSTGEN_HINTED(double) INSTGEN_HINTED(double2)
#undef INSTGEN_HINTED
#undef INSTGEN_HINTED_INTEGERS
template <int = 0> __device__ float __tanhf(float);
