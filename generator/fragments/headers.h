/* The headers that a fragment's IR depends on, as lines of text that can be checked later. */
#ifndef INSTGEN_FRAGMENTS_HEADERS_H
#define INSTGEN_FRAGMENTS_HEADERS_H

#include "base/map.h"
#include "toolchain/flags.h"

/* The digests that have been taken. Empty when zeroed. */
typedef struct {
    Map paths;
    Strings digests; /* per path */
} HeaderDigests;

/* Adds the files that the line markers of preprocessed text name, but for those in `scratch`. */
void fragment_headers_add(Map *headers, const char *preprocessed, const char *scratch);
/* A line for each of those, and for each path where an #include of theirs or of `source` would find
 * a new header first. A path is spelt as the flags spell it, so a relative one is checked in the
 * working folder of whoever checks. */
const char *fragment_headers_record(HeaderDigests *known, Strings headers, const char *source,
                                    Flags flags);
bool fragment_headers_are_current(HeaderDigests *known, const char *record);
/* The absolute paths of a record. */
Strings fragment_headers_paths(const char *record);
/* The folders in which they are looked for, which the environment can change. */
Strings fragment_headers_folders(Flags flags);
/* Whether a header is the toolkit's or the system's. */
bool fragment_header_is_installed(const char *toolkit, const char *path);

#endif
