/* The types that all launchers share. A release that changes them gives them a new guard. */
#ifndef INSTGEN_CALL_TYPES_V1
#define INSTGEN_CALL_TYPES_V1

#include <stddef.h>
#include <stdint.h>

/* What stands between <<< and >>>. A second or third dimension of 0 means 1. */
typedef struct {
    int64_t grid[3];
    int64_t block[3];
    size_t shared_bytes;
    void *stream; /* a cudaStream_t */
} instgen_config;

static inline instgen_config instgen_config_1d(int64_t blocks, int64_t threads, size_t shared_bytes,
                                               void *stream) {
    instgen_config config = {{blocks, 1, 1}, {threads, 1, 1}, shared_bytes, stream};
    return config;
}

/* A value whose type C cannot name for every row. It is checked against the row that runs. */
typedef struct {
    void *data;
    size_t size;
    int type_class; /* what __builtin_classify_type says of it, or 0 if that is not known */
} instgen_bytes;

static inline instgen_bytes instgen_bytes_at(const void *data, size_t size, int type_class) {
    union {
        const void *given;
        void *kept;
    } address = {data};
    instgen_bytes bytes = {address.kept, size, type_class};
    return bytes;
}

#if !defined(_MSC_VER) || defined(__clang__)
#define INSTGEN_CLASS_OF(variable) __builtin_classify_type(variable)
#else
/* MSVC lacks that function, so only numbers are told apart. */
/* clang-format off */
#define INSTGEN_NUMBERS(_) \
    _(float, 8) _(double, 8) _(long double, 8) _(short, 1) _(int, 1) _(long, 1) _(long long, 1) \
    _(unsigned short, 1) _(unsigned, 1) _(unsigned long, 1) _(unsigned long long, 1)
/* clang-format on */
#ifdef __cplusplus
extern "C++" template <class T> char (&instgen_class_of(const T &))[1];
#define INSTGEN_NUMBER(type, type_class)                                                           \
    extern "C++" char(&instgen_class_of(const type &))[(type_class) + 1];
INSTGEN_NUMBERS(INSTGEN_NUMBER)
#define INSTGEN_CLASS_OF(variable) ((int)sizeof instgen_class_of(variable) - 1)
#else
#define INSTGEN_NUMBER(type, type_class)                                                           \
    type:                                                                                          \
    (type_class),
#define INSTGEN_CLASS_OF(variable) _Generic(variable, INSTGEN_NUMBERS(INSTGEN_NUMBER) default : 0)
#endif
#endif

/* The bytes of a variable. */
#define INSTGEN_BYTES(variable)                                                                    \
    instgen_bytes_at(&(variable), sizeof(variable), INSTGEN_CLASS_OF(variable))

#endif
