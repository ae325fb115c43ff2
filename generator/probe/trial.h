/* Instantiates rows without generating code, and says exactly which of them fail. */
#ifndef INSTGEN_PROBE_TRIAL_H
#define INSTGEN_PROBE_TRIAL_H

#include "probe/probe.h"

/* In a declarator, stands for the __host__ and __device__ marks of a function. */
#define TRIAL_TARGET "INSTGEN_TARGET "

typedef enum {
    FAULT_ASSERTION,    /* a static_assert */
    FAULT_SUBSTITUTION, /* enable_if, a constraint, or a signature that cannot be formed */
    FAULT_OTHER         /* any other error, which may be clang's alone */
} FaultKind;

/* One way in which a row fails. */
typedef struct {
    FaultKind kind;
    const char *message;    /* one line */
    const char *place;      /* "file:line:col", or empty if it is in the row's own text */
    uint64_t architectures; /* a bit for each of session_architectures() on which it occurs */
    bool on_host;           /* whether it occurs on CUDA's host side */
} Fault;

/* A row's C++, and its verdict. Parts that the row lacks are NULL. */
typedef struct {
    const Context *context;
    const char *text;       /* declarations */
    const char *declarator; /* an explicit instantiation, without `template` and `;` */
    const char *address;    /* its entry point */
    const char *callee;     /* the template-id of a function */
    LIST(Fault) faults;     /* none if it compiles */
} Trial;

typedef struct {
    LIST(Trial) list;
    bool device_only;                            /* CUDA's host side instantiates nothing */
    void (*progress)(size_t done, size_t total); /* called as clang works */
    /* Work for a spare core while the headers are parsed, if they need to be; or NULL. */
    void (*meanwhile)(const void *context);
    const void *context; /* for it */
} Trials;

/* Finds the faults of every trial, from the cache or from libclang. Returns the errors of headers
 * that do not parse on their own, or NULL. */
const char *trial_run(const ProbeOptions *options, Trials *trials);

#endif
