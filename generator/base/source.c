#include "base/source.h"

#include "base/file.h"
#include "base/os.h"

#include <errno.h>
#include <string.h>

static const struct {
    const char *mark;
    size_t length;
    const char *encoding;
} encodings[] = {
    {"\xFF\xFE\0\0", 4, "UTF-32LE"}, {"\0\0\xFE\xFF", 4, "UTF-32BE"}, {"\xFF\xFE", 2, "UTF-16LE"},
    {"\xFE\xFF", 2, "UTF-16BE"},     {SOURCE_UTF8_MARK, 3, "UTF-8"},  {"", 0, "UTF-8"},
};

/* Turns CRLF and a lone CR into LF, in place, and returns the new length. */
static size_t unify_line_ends(char *text, size_t length) {
    size_t kept = 0;
    for (size_t i = 0; i < length; i++)
        if (text[i] != '\r' || text[i + 1] != '\n')
            text[kept++] = (char)(text[i] == '\r' ? '\n' : text[i]);
    text[kept] = '\0';
    return kept;
}

static size_t encoding_of(const char *bytes, size_t length) {
    size_t e = 0;
    while (length < encodings[e].length ||
           memcmp(bytes, encodings[e].mark, encodings[e].length) != 0)
        e++;
    return e;
}

bool source_is_utf8(const char *bytes, size_t length) {
    return strcmp(encodings[encoding_of(bytes, length)].encoding, "UTF-8") == 0;
}

const Source *source_decode(const char *name, const char *bytes, size_t length) {
    size_t e = encoding_of(bytes, length);
    bytes += encodings[e].length;
    length -= encodings[e].length;
    Buffer decoded = {0};
    size_t used = 0;
    if (os_decode(encodings[e].encoding, bytes, length, &decoded, &used) != 0)
        diag_fatal(NOWHERE, "%s: this system cannot read %s", name, encodings[e].encoding);
    char *text = decoded.text;

    Source *source = NEW(Source, 1);
    *source = (Source){name, text, unify_line_ends(text, decoded.length)};
    if (strlen(text) < source->length)
        diag_fatal((Position){source, strlen(text), false},
                   "a NUL byte: this is no text, or UTF-16 without a byte-order mark; "
                   "save the file as UTF-8");
    if (used < length)
        diag_fatal((Position){source, source->length, false},
                   "byte 0x%02X is not valid %s; save the file as UTF-8",
                   (unsigned char)bytes[used], encodings[e].encoding);
    return source;
}

const Source *source_read(const char *path, size_t limit, Position from) {
    Buffer bytes = {0};
    int error = file_read(path, limit, &bytes);
    if (error == EFBIG)
        diag_fatal(from, "%s is larger than the limit of %zu MiB", path, limit >> 20);
    if (error)
        diag_fatal(from, "cannot read %s: %s", path, strerror(error));
    return source_decode(path, bytes.text, bytes.length);
}

Position source_start(const char *name, const char *text) {
    Source *source = NEW(Source, 1);
    *source = (Source){name, text, strlen(text)};
    return (Position){source, 0, false};
}
