/* The standard headers that a bundle supplies, since NVRTC has none and cannot read the host's. */
#ifndef INSTGEN_BUNDLE_STANDARD_H
#define INSTGEN_BUNDLE_STANDARD_H

#include <stdbool.h>

/* The text that stands in for a standard header, or NULL if there is none. */
const char *standard_header(const char *name);
/* Whether a header that was found in `folder` belongs to the host's compiler or C library. */
bool standard_is_hosts(const char *folder, const char *name);

#endif
