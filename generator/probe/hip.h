/* How libclang is told to read HIP. */
#ifndef INSTGEN_PROBE_HIP_H
#define INSTGEN_PROBE_HIP_H

#include "probe/session.h"
#include "toolchain/flags.h"

/* The arguments that choose the language, the side, the architecture and ROCm's folder. */
Strings hip_arguments(const Session *session, Flags flags);

#endif
