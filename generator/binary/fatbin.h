/* Fatbins: containers of entries, each a cubin, PTX or other code for one architecture. NVIDIA does
 * not document the layout; this one was found by experiment with CUDA 12.4 to 13.5. */
#ifndef INSTGEN_BINARY_FATBIN_H
#define INSTGEN_BINARY_FATBIN_H

#include "base/buffer.h"
#include "binary/region.h"

/* A compressed entry that declares more than this is refused before anything is allocated. */
#define FATBIN_LARGEST_ENTRY ((uint64_t)1 << 30)

typedef enum { FATBIN_CUBIN, FATBIN_PTX, FATBIN_LTO, FATBIN_TILE_IR, FATBIN_UNKNOWN } FatbinKind;

typedef enum { CODEC_NONE, CODEC_LZ4, CODEC_ZSTD, CODEC_UNKNOWN } Codec;

/* nvcc --concat compresses several entries as one. Each of them then has the whole payload, and a
 * part of the stored bytes in proportion to its size. */
typedef struct {
    FatbinKind kind;
    uint32_t stored_kind; /* the number that stands for it */
    Codec codec;
    uint32_t architecture; /* 90 for sm_90a */
    char suffix;           /* 'a', 'f' or 0 */
    const char *gfx;     /* in an offload bundle: AMD's name, for which `architecture` is a hash */
    uint64_t flags;      /* as stored */
    uint64_t size;       /* of the content, once decompressed */
    uint64_t start;      /* of the content, in the decompressed payload */
    uint64_t whole_size; /* of the decompressed payload */
    const char *source;  /* the name that nvcc records with debug information; or NULL */
    size_t container;    /* which of the region's containers holds it, from 0 */
    Region stored;       /* the whole entry: header, payload and padding */
    Region payload;      /* the content as stored */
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
/* The size that LZ4, or a quick level of zstd, gives this content of at most 1 GiB. */
size_t fatbin_packed_size(Region content, Codec codec, Buffer *scratch);

#endif
