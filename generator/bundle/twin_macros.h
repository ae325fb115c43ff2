/* The macros that the bundled headers could take from a command line. A built row must see them as
 * NVRTC will, or it is not the twin of a row that is compiled at run time. */
#ifndef INSTGEN_BUNDLE_TWIN_MACROS_H
#define INSTGEN_BUNDLE_TWIN_MACROS_H

#include "probe/probe.h"

/* Arguments -DNAME=VALUE and -UNAME that say how each must stand at the top of a unit. `files` are
 * the bundled headers, and `requested` the flags that only NVRTC gets. */
Strings twin_macros_find(const ProbeOptions *options, Strings requested, Strings files);

#endif
