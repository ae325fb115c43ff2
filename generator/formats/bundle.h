/* Writes bundles, and finds them in binaries. runtime/nvrtc/bundle.h has the format and its reader.
 */
#ifndef INSTGEN_FORMATS_BUNDLE_H
#define INSTGEN_FORMATS_BUNDLE_H

#include "base/buffer.h"
#include "runtime/nvrtc/bundle.h"

/* All that is needed to compile a table's other rows. */
typedef struct {
    const char *name;
    int cuda_major, cuda_minor;
    Strings header_names, header_texts;
    Strings toolkit_headers; /* that come from the installed toolkit */
    LIST(instgen_recipe) recipes;
    LIST(instgen_order) orders;  /* in the table's order */
    Strings row_keys;            /* as in profiles */
    LIST(uint32_t) order_of_row; /* for each of those */
} Bundle;

typedef LIST(const unsigned char *) BundleStarts;

/* Equal for equal headers. */
const char *bundle_digest(const Bundle *bundle);
/* The stored form. */
Buffer bundle_write(const Bundle *bundle);
/* Where whole bundles start among these bytes. */
BundleStarts bundle_find(const unsigned char *bytes, size_t size);

#endif
