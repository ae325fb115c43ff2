/* Fatbins: containers of entries, each a cubin, PTX or other code for one architecture. NVIDIA does
 * not document the layout; this one was found by experiment with CUDA 13. */
#ifndef INSTGEN_BINARY_FATBIN_H
#define INSTGEN_BINARY_FATBIN_H

#include "base/buffer.h"
#include "binary/region.h"

/* A compressed entry that declares more than this is refused before anything is allocated. */
#define FATBIN_LARGEST_ENTRY ((uint64_t)1 << 30)

typedef enum { FATBIN_CUBIN, FATBIN_PTX, FATBIN_LTO, FATBIN_OTHER } FatbinKind;

typedef enum { CODEC_NONE, CODEC_LZ4, CODEC_ZSTD, CODEC_UNKNOWN } Codec;

typedef struct {
    FatbinKind kind;
    Codec codec;
    uint32_t architecture; /* 90 for sm_90a */
    char suffix;           /* 'a', 'f' or 0 */
    uint64_t flags;        /* as stored */
    uint64_t size;         /* of the content, once decompressed */
    size_t container;      /* which of the region's containers holds it, from 0 */
    Region stored;         /* the whole entry: header, payload and padding */
    Region payload;        /* the content as stored */
} FatbinEntry;

typedef LIST(FatbinEntry) FatbinEntries;

/* Whether the region begins with a container. */
bool fatbin_is(Region region);
/* The entries of all the containers in a .fatbin file or a .nv_fatbin section. Reads only headers.
 */
FatbinEntries fatbin_entries(Region region);
/* Adds the entries of the whole containers that lie anywhere in other data. */
void fatbin_search(Region region, FatbinEntries *list);
/* An entry's content: the payload itself, or its decompression in `scratch`, which is reused by the
 * next call. PTX may end in zero bytes. An unknown codec is fatal. Opens libzstd or liblz4 if the
 * entry needs it. Thread-safe. */
Region fatbin_unpack(const FatbinEntry *entry, Buffer *scratch);
/* The size that a quick level of zstd gives this content. */
size_t fatbin_packed_size(Region content, Buffer *scratch);

#endif
