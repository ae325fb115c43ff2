/* Files of runtime/, joined so that they can be pasted into one generated file. */
#ifndef INSTGEN_EMIT_RUNTIME_PARTS_H
#define INSTGEN_EMIT_RUNTIME_PARTS_H

#include "base/map.h"

/* Empty when zeroed. */
typedef struct {
    Map files;
    Strings texts; /* each after those that it includes, and without those lines */
} RuntimeParts;

/* Adds a file, such as "runtime/load/cache.h", with all that it includes. */
void runtime_parts_add(RuntimeParts *parts, const char *file);
/* Makes the parts call the HIP runtime, whose launch takes the arguments of CUDA's. */
void runtime_parts_spell_for_hip(RuntimeParts *parts);

#endif
