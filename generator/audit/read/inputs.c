#include "audit/read/inputs.h"

#include "audit/read/object.h"
#include "base/file.h"
#include "base/os.h"
#include "base/text.h"
#include "formats/nvcc_time.h"

#include <inttypes.h>
#include <string.h>

#define MANIFEST_SUFFIX ".manifest.json"
#define CMAKE_FILES "CMakeFiles/"
#define LARGEST_RULES ((size_t)1 << 30)

typedef struct {
    Inputs *inputs;
    Map made; /* what the rules seen so far name, from CMakeFiles/ on */
} Walk;

static bool is_new(Inputs *inputs, const char *path) {
    OsStatus status = os_stat(path);
    return status.error || map_add(&inputs->seen, arena_format("%" PRIu64 ":%" PRIu64,
                                                               status.device, status.number));
}

/* The first bytes of a file; none if it cannot be read, or is a pipe that would lose them. */
static Region read_start(const char *path) {
    enum { SIZE = 32 };
    unsigned char *bytes = NEW(unsigned char, SIZE);
    FILE *stream = os_stat(path).kind == OS_FILE ? fopen(path, "rb") : NULL;
    size_t got = stream ? fread(bytes, 1, SIZE, stream) : 0;
    if (stream)
        fclose(stream);
    return (Region){.name = path, .bytes = bytes, .size = got};
}

/* The list for a file that is no binary, or NULL. */
static Strings *list_for(Inputs *inputs, Region start) {
    if (region_starts_with(start, "# ninja log") ||
        (start.size && text_equal(file_name(start.name), ".ninja_log")))
        return &inputs->ninja_logs;
    if (region_starts_with(start, NVCC_TIME_HEADER))
        return &inputs->nvcc_times;
    return text_ends_with(start.name, MANIFEST_SUFFIX) ? &inputs->manifests : NULL;
}

/* Notes the files under CMakeFiles/ that a Ninja file or a build.make names. */
static void read_rules(Walk *walk, const char *path) {
    Buffer text = {0};
    if (file_read(path, LARGEST_RULES, &text) != 0 || !text.text)
        return;
    for (char *c = text.text; (c = strstr(c, CMAKE_FILES)); c++) {
        char *end = c + strcspn(c, " :\"\r\n"), after = *end;
        *end = '\0';
        if (text_ends_with(c, ".o"))
            map_add(&walk->made, c);
        *end = after;
    }
}

/* CMake leaves behind the object of a source that has gone, which would pass for a duplicate. Names
 * that rules would escape are given the benefit of the doubt. */
static bool is_stale(const Walk *walk, const char *path) {
    const char *tail = NULL;
    for (const char *c = path; (c = strstr(c, CMAKE_FILES)); c++)
        tail = c;
    return tail && walk->made.keys.count && text_ends_with(tail, ".o") && strstr(tail, ".dir/") &&
           !strpbrk(tail, " :$#\\\"") && map_find(&walk->made, tail) == NOT_FOUND;
}

/* Hidden folders, and CMake's own trials of the compilers. */
static bool is_skipped_folder(const char *path) {
    const char *name = file_name(path);
    return name[0] == '.' || (text_equal(file_name(file_folder(path)), "CMakeFiles") &&
                              !text_ends_with(name, ".dir"));
}

static void add_found(Walk *walk, const char *path) {
    Inputs *inputs = walk->inputs;
    Region start = read_start(path);
    Strings *list = list_for(inputs, start);
    if (list == &inputs->manifests) { /* other tools use the suffix too */
        int stem = (int)(strlen(path) - strlen(MANIFEST_SUFFIX));
        list = file_exists(arena_format("%.*s.sources", stem, path)) ? list : NULL;
    }
    /* A damaged cubin or fatbin is an error, but an object may be bitcode, and a library a script.
     */
    bool is_binary =
        object_is(start) || text_ends_with(path, ".cubin") || text_ends_with(path, ".fatbin");
    if (is_binary && is_stale(walk, path))
        inputs->stale++;
    else if (list && is_new(inputs, path))
        *LIST_ADD(*list) = path;
    else if (is_binary && is_new(inputs, path))
        *LIST_ADD(inputs->binaries) = (Binary){path, inputs->folders};
}

static void add_folder(Walk *walk, const char *folder) {
    Strings names = {0};
    /* By way of ".", so that a folder which can be listed but not entered fails too. */
    int error = os_list(file_join(folder, "."), &names);
    if (error)
        diag_fatal(NOWHERE, "cannot read %s: %s", folder, strerror(error));
    text_sort(names);
    for (size_t i = 0; i < names.count; i++)
        if (text_ends_with(names.items[i], ".ninja") || text_equal(names.items[i], "build.make"))
            read_rules(walk, file_join(folder, names.items[i]));
    for (size_t i = 0; i < names.count; i++) {
        const char *path = file_join(folder, names.items[i]);
        OsKind kind = os_stat_link(path).kind;
        if (kind == OS_FOLDER && !is_skipped_folder(path))
            add_folder(walk, path);
        else if (kind == OS_FILE)
            add_found(walk, path);
    }
}

void inputs_add(Inputs *inputs, const char *path) {
    OsStatus status = os_stat(path);
    if (status.error)
        diag_fatal(NOWHERE, "cannot read %s: %s", path, strerror(status.error));
    if (!is_new(inputs, path))
        return;
    if (status.kind == OS_FOLDER) {
        inputs->folders++;
        add_folder(&(Walk){.inputs = inputs}, path);
        return;
    }
    Strings *list = list_for(inputs, read_start(path));
    if (list)
        *LIST_ADD(*list) = path;
    else
        *LIST_ADD(inputs->binaries) = (Binary){path, 0};
}

void inputs_add_manifest(Inputs *inputs, const char *path) {
    if (is_new(inputs, path))
        *LIST_ADD(inputs->manifests) = path;
}

bool inputs_recognize(const char *path) {
    Region start = read_start(path);
    return start.size && (object_is(start) || list_for(&(Inputs){0}, start));
}
