/* Asks the host compiler what it compiles for, and where its headers are. */
#ifndef INSTGEN_TOOLCHAIN_HOST_H
#define INSTGEN_TOOLCHAIN_HOST_H

#include "toolchain/flags.h"

/* The omp.h among the compiler's own headers, or NULL. */
const char *host_openmp_header(const char *compiler);
/* The clang flags that give the compiler's target and standard headers under `compile_flags`. */
Strings host_clang_flags(const char *compiler, Flags compile_flags);
/* -D and -U for what the flags among `flags` that the table lacks do to the compiler's macros. */
Strings host_macros_of_unknown_flags(const char *compiler, Flags flags);

#endif
