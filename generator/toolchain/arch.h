/* GPU architectures: lists as in CMAKE_CUDA_ARCHITECTURES or CMAKE_HIP_ARCHITECTURES. */
#ifndef INSTGEN_TOOLCHAIN_ARCH_H
#define INSTGEN_TOOLCHAIN_ARCH_H

#include "base/diag.h"

#include <stdint.h>

/* A set of architectures is a bit for each member of a list, so a list has at most this many. */
#define MAX_ARCHITECTURES 64

typedef struct {
    int number;      /* 90 for sm_90a */
    char suffix;     /* 'a', 'f' or 0 */
    bool real;       /* machine code is embedded */
    bool ptx;        /* PTX is embedded */
    const char *gfx; /* AMD's name with its features, whose number gfx.h gives; NULL for NVIDIA */
} Arch;

/* In ascending order, each once. */
typedef LIST(Arch) Archs;

/* Adds one item, such as 80, 90a, 100f-real or gfx90a, to the list. False if it is none. */
bool arch_add(Archs *list, const char *item);
/* Reads a number and its suffix. Returns the rest of the text, or NULL. */
const char *arch_read(const char *text, Arch *arch);
/* The set of all of a list's members. */
uint64_t arch_all(Archs list);
/* The members of the list that are in `set`. */
Archs arch_subset(Archs list, uint64_t set);
/* Whether code for some member of the list runs on a GPU with this compute capability. */
bool arch_runs_on(Archs list, int capability);
/* Whether two lists have the same members, in the same forms. */
bool arch_equal(Archs a, Archs b);
/* "90a", without -real or -virtual. */
const char *arch_name(Arch arch);
/* "sm_90a" or "gfx90a". */
const char *arch_full_name(Arch arch);
/* The flags by which Clang compiles for the members that are AMD's. */
Strings arch_offload_flags(Archs list);
/* Each member as CMake spells it: "90a-real". */
Strings arch_spellings(Archs list);

#endif
