/* What a run of `generate` read and left behind, kept in the cache. While none of those files
 * changes, the same command has nothing to do. */
#ifndef INSTGEN_PIPELINE_RECEIPT_H
#define INSTGEN_PIPELINE_RECEIPT_H

#include "base/file.h"
#include "cli/command.h"

typedef struct Receipt Receipt;

/* The receipt for these arguments. Open it before reading any input. */
Receipt *receipt_open(const Arguments *arguments);
/* If it still holds, prints that run's warnings and summary, and returns true. */
bool receipt_replay(const Receipt *receipt);
/* Saves it, once `outputs` are in `folder`. `summary` is what a run that writes nothing prints. */
void receipt_save(const Receipt *receipt, Strings inputs, const char *folder, Files outputs,
                  const char *summary);

#endif
