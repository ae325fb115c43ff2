/* Why the calling thread's last call failed. */
#ifndef INSTGEN_RUNTIME_TABLE_FAILURE_H
#define INSTGEN_RUNTIME_TABLE_FAILURE_H

#include "runtime/table/explain.h"

/* For code that runs seldom: it is compiled for size, which is also quicker to compile. */
#define INSTGEN_SELDOM INSTGEN_ATTRIBUTE(cold) INSTGEN_NOINLINE

INSTGEN_THREAD_LOCAL char instgen_failure[1024];

/* Starts the message anew, with the spec's name. */
INSTGEN_SELDOM INSTGEN_LOCAL instgen_text instgen_fail(const instgen_table *table) {
    instgen_text out = {instgen_failure, sizeof instgen_failure, 0};
    instgen_say(&out, "%s: ", table->name);
    return out;
}

#endif
