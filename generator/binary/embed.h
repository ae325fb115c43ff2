/* Writes the host object of a unit of device mode: its fatbin, and the slots that
 * runtime/load/module.h reads. The object is only data, so no assembler or compiler has to run. */
#ifndef INSTGEN_BINARY_EMBED_H
#define INSTGEN_BINARY_EMBED_H

#include "base/buffer.h"
#include "binary/slots.h"

/* A processor that CUDA programs run on. */
typedef struct ElfMachine ElfMachine;

/* The machine of that name, or this program's own for NULL. Any other is fatal. */
const ElfMachine *embed_machine(const char *name);
/* A relocatable ELF file. */
Buffer embed_object(const ElfMachine *machine, Region fatbin, const Slots *slots,
                    bool exports_slots);

#endif
