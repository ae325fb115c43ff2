#include "audit/read/object.h"

#include "audit/read/host.h"
#include "base/file.h"
#include "base/text.h"
#include "binary/cubin.h"
#include "binary/offload_bundle.h"

#include <string.h>

#define ARCHIVE "!<arch>\n"
#define THIN_ARCHIVE "!<thin>\n"

/* The fields of a member's header. libelf reads no thin archives, and ends a cut one in silence. */
enum { NAME_WIDTH = 16, SIZE_AT = 48, SIZE_DIGITS = 10, END_AT = 58, MEMBER_HEADER = 60 };

static bool is_archive(Region file) {
    return region_starts_with(file, ARCHIVE) || region_starts_with(file, THIN_ARCHIVE);
}

static bool is_single(Region file) {
    return fatbin_is(file) || offload_bundle_is(file) || region_starts_with(file, ELFMAG);
}

bool object_is(Region file) {
    return is_archive(file) || is_single(file);
}

static Object read_single(Region file) {
    Object object = {.name = file.name, .stage = STAGE_FATBIN, .loaded_bytes = file.size};
    if (fatbin_is(file)) {
        pieces_add_fatbins(&object.pieces, file, ROLE_LOADED);
    } else if (offload_bundle_is(file)) {
        pieces_add_bundles(&object.pieces, file);
    } else if (cubin_is(file)) {
        object.stage = STAGE_CUBIN;
        pieces_add_cubin(&object.pieces, file, ROLE_LOADED);
    } else {
        object = host_read(file);
    }
    return object;
}

static const char *field(Region header, size_t at, size_t width) {
    return text_trim(arena_copy((const char *)header.bytes + at, width));
}

static uint64_t number(Region header, const char *text) {
    int64_t value;
    if (!text_to_integer(text, &value) || value < 0)
        region_fail(header, 0, "damaged: an archive member's header should start here");
    return (uint64_t)value;
}

/* A member's name. BSD keeps a long one before the content, which then moves; GNU, in a table. */
static const char *member_name(Region header, Region long_names, Region *content) {
    const char *name = field(header, 0, NAME_WIDTH);
    if (text_starts_with(name, "#1/")) {
        Region text = region_slice(*content, 0, number(header, name + 3), "a member's name");
        *content = region_slice(*content, text.size, content->size - text.size, "a member");
        return arena_copy((const char *)text.bytes, text.size);
    }
    if (name[0] == '/') {
        uint64_t at = number(header, arena_copy(name + 1, text_word_length(name + 1)));
        const unsigned char *end =
            at < long_names.size ? memchr(long_names.bytes + at, '\n', long_names.size - at) : NULL;
        if (!end)
            region_fail(header, 0, "damaged: this member's name is not in the archive's table");
        name =
            arena_copy((const char *)long_names.bytes + at, (size_t)(end - long_names.bytes) - at);
    }
    return arena_copy(name, strlen(name) - text_ends_with(name, "/"));
}

/* The reading of one archive. */
typedef struct {
    Region file;
    bool is_inner; /* a member of another */
    Region long_names;
    Objects *objects;
} Archive;

static void read_archive(Archive archive, uint64_t only);

/* GNU's thin archive names a member of an ordinary one as /NAME:OFFSET. 0 for any other member. */
static uint64_t inner_offset(Region header) {
    const char *name = field(header, 0, NAME_WIDTH), *colon = strchr(name, ':');
    return name[0] == '/' && colon
               ? number(header, arena_copy(colon + 1, text_word_length(colon + 1)))
               : 0;
}

static void read_member(const Archive *archive, Region header, Region content) {
    Region file = archive->file;
    const char *name = member_name(header, archive->long_names, &content);
    if (region_starts_with(file, THIN_ARCHIVE))
        content = region_map(file_join(file_folder(file.name), name));
    content.name = arena_format("%s(%s)", file.name, name);
    if (is_archive(content)) {
        if (archive->is_inner || region_starts_with(content, THIN_ARCHIVE))
            region_fail(content, 0,
                        "this archive is nested too deeply, or thin; audit it by itself");
        read_archive((Archive){.file = content, .is_inner = true, .objects = archive->objects},
                     inner_offset(header));
    } else if (is_single(content)) {
        Object member = read_single(content);
        member.stage = STAGE_ARCHIVE;
        *LIST_ADD(*archive->objects) = member;
        region_evict(content);
    } else if (text_ends_with(name, ".o") && !region_starts_with(content, "BC\xC0\xDE")) {
        region_fail(content, 0, "damaged or foreign: this member is no ELF object");
    }
}

/* Reads the member whose header is at `only`, or with 0 all of them. The tables come first. */
static void read_archive(Archive archive, uint64_t only) {
    Region file = archive.file;
    bool is_thin = region_starts_with(file, THIN_ARCHIVE);
    for (uint64_t at = strlen(ARCHIVE); at < file.size || only;) {
        Region header = region_slice(file, at, MEMBER_HEADER, "an archive member's header");
        bool is_whole = header.bytes[END_AT] == '`' && header.bytes[END_AT + 1] == '\n';
        uint64_t size = number(header, is_whole ? field(header, SIZE_AT, SIZE_DIGITS) : "");
        const char *name = field(header, 0, NAME_WIDTH);
        bool is_table = name[0] == '/' && (name[1] < '0' || name[1] > '9');
        Region content = region_slice(file, at + MEMBER_HEADER, is_thin && !is_table ? 0 : size,
                                      "an archive member");
        if (only && at > only)
            region_fail(header, 0, "damaged: a thin archive names a member that is not here");
        if (text_equal(name, "//"))
            archive.long_names = content;
        if (!is_table && at >= only)
            read_member(&archive, header, content);
        if (!is_table && at == only)
            return;
        at = only && !is_table ? only : at + MEMBER_HEADER + content.size + content.size % 2;
    }
}

void object_read(Region file, Objects *objects) {
    if (!object_is(file))
        region_fail(file, 0,
                    "%s; expected an ELF file, an archive, a cubin, a fatbin or a build log",
                    file.size ? "a foreign file" : "an empty file");
    if (is_archive(file)) {
        read_archive((Archive){.file = file, .objects = objects}, 0);
    } else {
        Object object = read_single(file);
        *LIST_ADD(*objects) = object;
    }
}
