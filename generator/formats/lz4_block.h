/* Writes LZ4 blocks, whose decoder is small enough to copy into the user's program. liblz4 is not
 * used, because generated files must not depend on its version, or on its presence. */
#ifndef INSTGEN_FORMATS_LZ4_BLOCK_H
#define INSTGEN_FORMATS_LZ4_BLOCK_H

#include "base/buffer.h"

/* Appends one block. */
void lz4_block_write(Buffer *out, const char *bytes, size_t size);

#endif
