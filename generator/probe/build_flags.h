/* The flags of the build's own compile command, in its order. libclang, NVRTC and calibration all
 * start from these. */
#ifndef INSTGEN_PROBE_BUILD_FLAGS_H
#define INSTGEN_PROBE_BUILD_FLAGS_H

#include "probe/probe.h"
#include "toolchain/flags.h"

/* The arguments that every unit has: -I, -D and then the target's flags. */
Strings build_flags_shared(const ProbeOptions *options, Driver driver);
/* Those and then a unit's own, with what nvcc adds from the environment. */
Flags build_flags_of_unit(const ProbeOptions *options, Driver driver, Strings own);

#endif
