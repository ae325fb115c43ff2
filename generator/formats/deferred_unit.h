/* Writes the record of a deferred unit, and finds records in binaries. runtime/link/unit.h has the
 * format, and the reader that programs use. */
#ifndef INSTGEN_FORMATS_DEFERRED_UNIT_H
#define INSTGEN_FORMATS_DEFERRED_UNIT_H

#include "base/buffer.h"
#include "runtime/link/unit.h"

/* The section of an object or a linked binary that holds the records. */
#define DEFERRED_SECTION ".instgen_deferred"

/* Where a record lies. */
typedef struct {
    const instgen_record_head *head; /* aligned, and so perhaps a copy */
    size_t offset;                   /* of the original, among the bytes that were searched */
} DeferredRecord;

typedef LIST(DeferredRecord) DeferredRecords;

/* The stored form. Images with the same `fatbin` share its bytes. */
Buffer deferred_unit_write(const instgen_unit *unit);
/* The whole and sound records among these bytes. */
DeferredRecords deferred_unit_find(const unsigned char *bytes, size_t size);
/* A record that was found, in the arena. */
instgen_unit *deferred_unit_read(const instgen_record_head *head);

#endif
