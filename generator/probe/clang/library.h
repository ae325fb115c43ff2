/* Opens libclang on demand. */
#ifndef INSTGEN_PROBE_CLANG_LIBRARY_H
#define INSTGEN_PROBE_CLANG_LIBRARY_H

#include "base/os.h"

/* Loads a supported libclang, once, and returns its resource folder. INSTGEN_LIBCLANG names the
 * library; otherwise the one that came with the program is taken, or the system's newest. Fatal if
 * there is none. */
const char *library_open(void);
/* Clang's arguments as the open library spells them. */
Strings library_spell(Strings arguments);
/* A line to follow errors in the toolkit's or the C++ library's headers, if a newer libclang might
 * read those; or empty. */
const char *library_age_note(void);
/* Finds a function of the open library, and keeps it in `*slot`. */
OsFunction library_function(const char *name, OsFunction *slot);

/* CLANG(getCString)(string) calls clang_getCString(string). Needs <clang-c/Index.h>. */
#define CLANG(name)                                                                                \
    ((__typeof__(&clang_##name))__extension__({                                                    \
        static OsFunction slot;                                                                    \
        library_function("clang_" #name, &slot);                                                   \
    }))

#endif
