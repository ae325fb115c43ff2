/* What the fuzzers share. A reader may refuse its input with a diagnostic; a crash, a sanitizer's
 * report, a hang or a broken promise is a find. */
#ifndef INSTGEN_TESTS_FUZZ_HARNESS_H
#define INSTGEN_TESTS_FUZZ_HARNESS_H

#include "base/buffer.h"
#include "base/diag.h"

#include <stddef.h>
#include <stdint.h>

/* Each NAME_fuzz.c defines it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* How many inputs a reader has taken without a diagnostic. */
extern size_t fuzz_accepted;

/* Gives the bytes to `read`, survives its diagnostic and releases the arena. Returns 0. */
int fuzz_bytes(const uint8_t *data, size_t size, void (*read)(const uint8_t *data, size_t size));
/* As fuzz_bytes, with the bytes decoded as a text file is. */
int fuzz_text(const uint8_t *data, size_t size, void (*read)(const Source *source));
/* As fuzz_text, for a stored format. `rewrite` reads a file and appends what would be stored for
 * it, which must read back to the same text. */
int fuzz_format(const uint8_t *data, size_t size, void (*rewrite)(const Source *, Buffer *));
/* Aborts unless a promise holds. */
void fuzz_require(bool holds, const char *promise);

#endif
