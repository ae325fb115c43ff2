/* Checks a caller's arguments against the parameters of the row that will run. */
#ifndef INSTGEN_RUNTIME_TABLE_ARGUMENTS_H
#define INSTGEN_RUNTIME_TABLE_ARGUMENTS_H

#include "runtime/table/call_types.h"
#include "runtime/table/failure.h"
#include "runtime/table/parameter.h"

#include <float.h>

/* A call whose row was found. */
typedef struct {
    const instgen_table *table;
    const char *const *names;       /* for messages: the result, then the parameters */
    const instgen_parameter *shape; /* the row's, in the same order */
    instgen_entry entry;
    instgen_status status; /* of the first argument that did not fit */
} instgen_call;

/* An argument in the row's own type. */
typedef union {
    uint8_t uint8;
    uint16_t uint16;
    uint32_t uint32;
    uint64_t uint64;
    int8_t int8;
    int16_t int16;
    int32_t int32;
    int64_t int64;
    bool boolean;
    float single;
    double real;
    long double extended;
    void *pointer;
} instgen_scalar;

INSTGEN_SELDOM INSTGEN_PRINTF(3, 4) INSTGEN_LOCAL
    void *instgen_misfit(instgen_call *call, size_t position, const char *format, ...) {
    static const char *const kinds[] = {"void",
                                        "a bool",
                                        "a signed integer",
                                        "an unsigned integer",
                                        "an enum",
                                        "a floating-point number",
                                        "a pointer",
                                        "a reference",
                                        "an object"};
    if (call->status != INSTGEN_OK)
        return NULL;
    char fault[96];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    const instgen_parameter *parameter = &call->shape[position];
    instgen_text out = instgen_fail(call->table);
    instgen_say(&out, "%s %s; in %s it is %s of %u byte%s", call->names[position], fault,
                call->entry.name, kinds[parameter->kind], (unsigned)parameter->size,
                parameter->size == 1 ? "" : "s");
    call->status = INSTGEN_BAD_ARGUMENT;
    return NULL;
}

/* Each instgen_take_* returns the argument's bytes, or NULL after it has set the call's status. */

/* `bits` is a uint64_t, or with `negative` a negative int64_t. An enum may be of either sign. */
INSTGEN_INLINE void *instgen_take_integer(instgen_call *call, size_t position, uint64_t bits,
                                          bool negative, instgen_scalar *scalar) {
    instgen_parameter parameter = call->shape[position];
    uint64_t ones = parameter.kind == INSTGEN_AS_BOOL ? 1 : UINT64_MAX >> (64 - 8 * parameter.size);
    bool has_sign = parameter.kind == INSTGEN_AS_SIGNED || parameter.kind == INSTGEN_AS_ENUM;
    if (negative ? !has_sign || ~bits > ones >> 1
                 : bits > (parameter.kind == INSTGEN_AS_SIGNED ? ones >> 1 : ones))
        return instgen_misfit(call, position, "is %s%llu, which does not fit", negative ? "-" : "",
                              (unsigned long long)(negative ? ~bits + 1 : bits));
    if (parameter.size == 1)
        scalar->uint8 = (uint8_t)bits;
    else if (parameter.size == 2)
        scalar->uint16 = (uint16_t)bits;
    else if (parameter.size == 4)
        scalar->uint32 = (uint32_t)bits;
    else
        scalar->uint64 = bits;
    return scalar;
}

INSTGEN_INLINE void *instgen_take_signed(instgen_call *call, size_t position, int64_t value,
                                         instgen_scalar *scalar) {
    return instgen_take_integer(call, position, (uint64_t)value, value < 0, scalar);
}

INSTGEN_INLINE void *instgen_take_unsigned(instgen_call *call, size_t position, uint64_t value,
                                           instgen_scalar *scalar) {
    return instgen_take_integer(call, position, value, false, scalar);
}

INSTGEN_INLINE void *instgen_take_real(instgen_call *call, size_t position, double value,
                                       instgen_scalar *scalar) {
    double magnitude = value < 0 ? -value : value;
    if (call->shape[position].size == sizeof value)
        scalar->real = value;
    else if (magnitude > (double)FLT_MAX && magnitude <= DBL_MAX)
        return instgen_misfit(call, position, "is %g, which does not fit", value);
    else
        scalar->single = (float)value;
    return scalar;
}

INSTGEN_INLINE void *instgen_take_reference(instgen_call *call, size_t position,
                                            const void *address, instgen_scalar *scalar) {
    memcpy(&scalar->pointer, &address, sizeof address);
    return address || call->shape[position].kind != INSTGEN_AS_REFERENCE
               ? scalar
               : instgen_misfit(call, position, "is NULL");
}

/* What a value is, if that is wrong for the parameter; else NULL. C has no classes, so for one it
 * may give an integer or a struct with the same bytes, but a float is a mistake. */
INSTGEN_LOCAL const char *instgen_wrong_class(const instgen_parameter *parameter, int type_class) {
    enum { LAST_INTEGER = 4, POINTER = 5, REAL = 8 }; /* of __builtin_classify_type */
    instgen_kind kind = parameter->kind;
    if (!type_class || (kind == INSTGEN_AS_OBJECT && (type_class != REAL || parameter->size < 4)))
        return NULL;
    if (type_class == REAL)
        return kind == INSTGEN_AS_FLOATING ? NULL : "a floating-point number";
    if (type_class == POINTER)
        return kind == INSTGEN_AS_POINTER || kind == INSTGEN_AS_REFERENCE ? NULL : "a pointer";
    if (type_class > 0 && type_class <= LAST_INTEGER)
        return kind <= INSTGEN_AS_ENUM ? NULL : "an integer";
    return "an object";
}

INSTGEN_LOCAL void *instgen_take_bytes(instgen_call *call, size_t position, instgen_bytes bytes,
                                       instgen_scalar *scalar) {
    const instgen_parameter *parameter = &call->shape[position];
    const char *wrong = instgen_wrong_class(parameter, bytes.type_class);
    if (!bytes.data) /* a result may be dropped */
        return position ? instgen_misfit(call, position, "has no data") : NULL;
    if (bytes.size != parameter->size)
        return instgen_misfit(call, position, "has a size of %zu", bytes.size);
    if (wrong)
        return instgen_misfit(call, position, "is %s", wrong);
    if (!position || parameter->kind == INSTGEN_AS_OBJECT)
        return bytes.data;
    memcpy(scalar, bytes.data, bytes.size);
    if (parameter->kind == INSTGEN_AS_BOOL && scalar->uint8 > 1)
        return instgen_misfit(call, position, "is neither 0 nor 1");
    if (parameter->kind == INSTGEN_AS_REFERENCE && !scalar->pointer)
        return instgen_misfit(call, position, "is NULL");
    return scalar;
}

#endif
