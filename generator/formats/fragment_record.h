/* Writes the record of a table's fragments, and finds records in binaries.
 * runtime/fragments/record.h has the format, and the reader that programs use. */
#ifndef INSTGEN_FORMATS_FRAGMENT_RECORD_H
#define INSTGEN_FORMATS_FRAGMENT_RECORD_H

#include "formats/bundle.h"
#ifndef _WIN32
#include "formats/deferred_unit.h"
#endif

typedef struct {
    Bundle bundle;
    LIST(uint32_t) places;  /* per part */
    LIST(Buffer) fragments; /* each as deferred_unit_write gives it */
    Strings user_texts;
} FragmentRecord;

/* The stored form. */
Buffer fragment_record_write(const FragmentRecord *record);
#ifndef _WIN32
/* The whole and sound records among these bytes. */
DeferredRecords fragment_record_find(const unsigned char *bytes, size_t size);
/* How many rows a record that was found can link. */
size_t fragment_record_count_rows(const instgen_record_head *head);
#endif

#endif
