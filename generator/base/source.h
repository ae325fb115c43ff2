/* Reads the text files that people edit. */
#ifndef INSTGEN_BASE_SOURCE_H
#define INSTGEN_BASE_SOURCE_H

#include "base/diag.h"

#define SOURCE_UTF8_MARK "\xEF\xBB\xBF"

/* False if the bytes start with the byte-order mark of another encoding. */
bool source_is_utf8(const char *bytes, size_t length);
/* Turns bytes into UTF-8 with LF line ends. A byte-order mark selects UTF-16 or UTF-32. */
const Source *source_decode(const char *name, const char *bytes, size_t length);
/* Reads and decodes a file of at most `limit` bytes. `from` is the place that names the file. */
const Source *source_read(const char *path, size_t limit, Position from);
/* The start of a text that is already UTF-8, such as an option's value. */
Position source_start(const char *name, const char *text);

#endif
