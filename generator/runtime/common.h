/* What every part of the runtime uses. */
#ifndef INSTGEN_RUNTIME_COMMON_H
#define INSTGEN_RUNTIME_COMMON_H

#include "runtime/compiler.h"

#include <stdarg.h>
#include <stdio.h>

/* A request for an instance's code, and the answer. */
typedef struct {
    bool peek;           /* load nothing: only report what an earlier attempt found */
    const void *address; /* of the function or kernel */
    bool lasting;        /* the address holds on every device and for all later calls */
    const char *error;   /* after a failure, its cause; it stays valid for this thread */
} instgen_code;

/* Text that is cut off at `size` bytes, as snprintf does. */
typedef struct {
    char *text;
    size_t size;
    size_t length; /* of the whole text */
} instgen_text;

INSTGEN_PRINTF(2, 3) INSTGEN_LOCAL void instgen_say(instgen_text *out, const char *format, ...) {
    bool room = out->length < out->size;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(room ? out->text + out->length : NULL,
                           room ? out->size - out->length : 0, format, arguments);
    va_end(arguments);
    out->length += length > 0 ? (size_t)length : 0;
}

#endif
