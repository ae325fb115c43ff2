/* What the IVF-PQ scan and its callers share: arguments, the code layout and launch sizes. */
#ifndef ANN_IVFPQ_ARGS_H
#define ANN_IVFPQ_ARGS_H

#include <stdint.h>

/* Codes lie in groups of 32 slots. A slot's codes fill 16-byte chunks from the lowest bit, 128 /
 * pq_bits to a chunk, and a group stores chunk 0 of all its slots, then chunk 1, and so on. */
enum { ANN_GROUP_SLOTS = 32, ANN_CHUNK_BYTES = 16 };

/* The scan's first argument. A score is a squared L2 distance or a negated inner product. */
typedef struct ann_scan_args {
    const float *queries;        /* [n_queries][pq_dim * pq_len] */
    const float *centers;        /* [lists][pq_dim * pq_len] */
    const float *codebooks;      /* [pq_dim][pq_len][1 << pq_bits], aligned to 16 bytes */
    const void *codes;           /* groups of slots, aligned to 16 bytes */
    const int64_t *list_offsets; /* each list's first slot, a multiple of 32 */
    const uint32_t *list_sizes;  /* each list's length */
    const uint32_t *probes;      /* [n_queries][n_probes]: the lists to scan */
    const float *scales;         /* a positive factor on each query's scores, or null for 1 */
    uint32_t *bounds;            /* null, or per query and all ones: lets probes prune each other */
    void *tables;                /* without SmemLut: one look-up table for each block */
    uint32_t n_queries;          /* n_queries * n_probes is below 2^31 */
    uint32_t n_probes;           /* lists for each query */
    uint32_t pq_dim;             /* codes in a slot */
    uint32_t pq_len;             /* coordinates that one code stands for */
    uint32_t pq_bits;            /* read only where PqBits is 0 */
    uint32_t width;              /* outputs per probe: k, or with Capacity 0 the longest list */
    uint32_t inner_product;      /* 0 for L2 */
} ann_scan_args;

#ifndef __CUDACC_RTC__
/* Chunks in one slot. */
static inline uint32_t ann_scan_chunks(uint32_t pq_dim, uint32_t pq_bits) {
    uint32_t per_chunk = ANN_CHUNK_BYTES * 8 / pq_bits;
    return (pq_dim + per_chunk - 1) / per_chunk;
}

/* Stores code `j` of a slot in zeroed host memory. */
static inline void ann_scan_put_code(uint8_t *codes, uint32_t pq_dim, uint32_t pq_bits,
                                     uint64_t slot, uint32_t j, uint32_t code) {
    uint32_t per_chunk = ANN_CHUNK_BYTES * 8 / pq_bits;
    uint64_t row = slot / ANN_GROUP_SLOTS * ann_scan_chunks(pq_dim, pq_bits) + j / per_chunk;
    uint8_t *chunk = codes + (row * ANN_GROUP_SLOTS + slot % ANN_GROUP_SLOTS) * ANN_CHUNK_BYTES;
    uint32_t bit = j % per_chunk * pq_bits;
    chunk[bit / 8] |= (uint8_t)(code << bit % 8);
    if (bit % 8 + pq_bits > 8)
        chunk[bit / 8 + 1] |= (uint8_t)(code >> (8 - bit % 8));
}

/* Dynamic shared memory for a block, whose `threads` are a power of two from 32 to 1024.
 * `table_bytes` is 0 without SmemLut, and `residual_dim` is 0 without Precomp. */
static inline uint64_t ann_scan_shared_bytes(uint64_t table_bytes, uint64_t residual_dim,
                                             uint64_t capacity, uint64_t threads) {
    uint64_t scan = table_bytes + residual_dim * sizeof(float);
    uint64_t merge = threads / 64 * capacity * sizeof(uint64_t);
    return scan > merge ? scan : merge;
}
#endif

#endif
