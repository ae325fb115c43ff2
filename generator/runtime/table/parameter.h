/* A parameter, as far as passing it goes. */
#ifndef INSTGEN_RUNTIME_TABLE_PARAMETER_H
#define INSTGEN_RUNTIME_TABLE_PARAMETER_H

#include <stdint.h>

typedef enum {
    INSTGEN_AS_VOID,
    INSTGEN_AS_BOOL,
    INSTGEN_AS_SIGNED,
    INSTGEN_AS_UNSIGNED,
    INSTGEN_AS_ENUM,
    INSTGEN_AS_FLOATING,
    INSTGEN_AS_POINTER,
    INSTGEN_AS_REFERENCE,
    INSTGEN_AS_OBJECT /* a class, or anything else that C has no type for */
} instgen_kind;

typedef struct {
    instgen_kind kind;
    uint32_t size; /* in bytes; 0 if it is not known */
} instgen_parameter;

#endif
