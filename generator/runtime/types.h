/* The types that all tables share. A release that changes them gives them a new guard. */
#ifndef INSTGEN_TYPES_V1
#define INSTGEN_TYPES_V1

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These numbers never change. */
typedef enum {
    INSTGEN_OK = 0,
    INSTGEN_UNKNOWN_VALUE = 1,   /* a field of the key matches no value of its axis */
    INSTGEN_INVALID = 2,         /* the spec rules this row out */
    INSTGEN_OMITTED = 3,         /* the row is valid, but this build left it out */
    INSTGEN_NO_IMAGE = 4,        /* the row has no code for the current GPU */
    INSTGEN_LOAD_FAILED = 5,     /* the CUDA runtime refused the row's code */
    INSTGEN_JIT_UNAVAILABLE = 6, /* run-time compilation is forbidden, or NVRTC is missing */
    INSTGEN_JIT_FAILED = 7,      /* NVRTC could not compile the row */
    INSTGEN_BAD_ARGUMENT = 8,    /* an argument does not fit the row's parameter */
    INSTGEN_LAUNCH_FAILED = 9    /* the CUDA runtime refused the launch */
} instgen_status;

/* Where an entry's code came from. */
typedef enum {
    INSTGEN_ORIGIN_NONE = 0,   /* the request missed */
    INSTGEN_ORIGIN_BUILT = 1,  /* the row itself was compiled */
    INSTGEN_ORIGIN_SERVED = 2, /* another row stands in for it */
    INSTGEN_ORIGIN_JIT = 3     /* it was compiled at run time */
} instgen_origin;

typedef void (*instgen_function)(void);

/* What a request found; all zero after a miss. */
typedef struct {
    instgen_function function; /* cast it to the instance's own type */
    const void *kernel;        /* for cudaLaunchKernel */
    const char *name;          /* spells the instance */
    instgen_origin origin;
} instgen_entry;

#endif
