/* What the audit uses of GCC 13's libiberty, which conda-forge has without its header.
 * scripts/platforms.sh checks these numbers, by running the audit's tests on the wheel. */
#ifndef INSTGEN_WHEEL_DEMANGLE_H
#define INSTGEN_WHEEL_DEMANGLE_H

#include <stddef.h>

#define DMGL_PARAMS 0x1
#define DMGL_RET_DROP 0x40
#define DMGL_NO_RECURSE_LIMIT 0x40000

enum demangle_component_type {
    DEMANGLE_COMPONENT_NAME = 0,
    DEMANGLE_COMPONENT_QUAL_NAME = 1,
    DEMANGLE_COMPONENT_LOCAL_NAME = 2,
    DEMANGLE_COMPONENT_TYPED_NAME = 3,
    DEMANGLE_COMPONENT_TEMPLATE = 4,
    DEMANGLE_COMPONENT_CONST = 27,
    DEMANGLE_COMPONENT_CONST_THIS = 30,
    DEMANGLE_COMPONENT_POINTER = 34,
    DEMANGLE_COMPONENT_REFERENCE = 35,
    DEMANGLE_COMPONENT_RVALUE_REFERENCE = 36,
    DEMANGLE_COMPONENT_FUNCTION_TYPE = 41,
    DEMANGLE_COMPONENT_ARGLIST = 46,
    DEMANGLE_COMPONENT_TEMPLATE_ARGLIST = 47,
    DEMANGLE_COMPONENT_LITERAL = 61,
    DEMANGLE_COMPONENT_TAGGED_NAME = 77
};

/* A node of a symbol's tree. The library's other variants of `u` are no larger. */
struct demangle_component {
    enum demangle_component_type type;
    int reserved[2];
    union {
        struct {
            const char *s;
            int len;
        } s_name;
        struct {
            struct demangle_component *left, *right;
        } s_binary;
    } u;
};

typedef void (*demangle_callbackref)(const char *piece, size_t length, void *context);

int cplus_demangle_v3_callback(const char *symbol, int options, demangle_callbackref output,
                               void *context);
struct demangle_component *cplus_demangle_v3_components(const char *symbol, int options,
                                                        void **memory);
int cplus_demangle_print_callback(int options, struct demangle_component *tree,
                                  demangle_callbackref output, void *context);

#endif
