/* Clang's offload bundles, which hold HIP's code objects as a fatbin holds cubins. */
#ifndef INSTGEN_BINARY_OFFLOAD_BUNDLE_H
#define INSTGEN_BINARY_OFFLOAD_BUNDLE_H

#include "binary/fatbin.h"

/* Starts a bundle. With -fgpu-rdc it also starts the name of each section of device code. */
#define OFFLOAD_BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"

/* Whether the region begins with a bundle, plain or compressed. */
bool offload_bundle_is(Region region);
/* The device's entries of all the bundles in a file or a .hip_fatbin section. They share out their
 * bundle's bytes. A compressed bundle is decompressed, since that hides its table too. */
FatbinEntries offload_bundle_entries(Region region);
/* The entry for some content with a name such as hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-. */
FatbinEntry offload_bundle_entry(const char *name, Region content);

#endif
