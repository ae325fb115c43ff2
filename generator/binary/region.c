#include "binary/region.h"

#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

Region region_map(const char *path) {
    Region file = {.name = path, .mapped = true};
    int error = os_map(path, &file.bytes, &file.size);
    if (error)
        diag_fatal(NOWHERE, "cannot read %s: %s", path,
                   error == ENODEV ? "it is not a regular file" : strerror(error));
    return file;
}

void region_unmap(Region file) {
    os_unmap(file.bytes, file.size);
}

void region_evict(Region part) {
    if (part.mapped)
        os_evict(part.bytes, part.size);
}

void region_fail(Region region, uint64_t at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *problem = arena_vformat(format, arguments);
    va_end(arguments);
    uint64_t offset = region.offset + (region.unpacked ? 0 : at);
    diag_fatal(NOWHERE, "%s: offset %" PRIu64 " (0x%" PRIx64 "): %s%s", region.name, offset, offset,
               region.unpacked ? "once decompressed, " : "", problem);
}

Region region_slice(Region region, uint64_t at, uint64_t size, const char *what) {
    if (at > region.size)
        region_fail(region, region.size, "cut or damaged: %s starts %s after the end", what,
                    text_plural(at - region.size, "byte"));
    if (size > region.size - at)
        region_fail(region, at, "cut or damaged: %s needs %s, with %s left", what,
                    text_plural(size, "byte"), text_count(region.size - at));
    region.bytes += at;
    region.size = (size_t)size;
    region.offset += region.unpacked ? 0 : at;
    return region;
}

const char *region_string(Region region, uint64_t at) {
    if (at >= region.size ||
        (region.bytes[region.size - 1] && !memchr(region.bytes + at, 0, region.size - at)))
        region_fail(region, 0, "damaged: a name lies outside its string table");
    return (const char *)region.bytes + at;
}

bool region_starts_with(Region region, const char *magic) {
    return region.size >= strlen(magic) && memcmp(region.bytes, magic, strlen(magic)) == 0;
}
