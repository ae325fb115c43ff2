#include "base/file.h"

#include "base/map.h"
#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A temporary file's name goes on with the ID of its process. */
#define TEMPORARY_PREFIX ".instgen-tmp-"
#define MOST_LINKS 40

const char *file_join(const char *folder, const char *name) {
    if (os_is_absolute(name) || text_equal(folder, "."))
        return name;
    return arena_format("%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

const char *file_folder(const char *path) {
    size_t length = (size_t)(file_name(path) - path);
    bool is_root =
        length == 1 || (length == 3 && *path != '/' && *path != '\\' && os_is_absolute(path));
    return length ? arena_copy(os_with_slashes(path), length - !is_root) : ".";
}

const char *file_name(const char *path) {
    const char *plain = os_with_slashes(path), *slash = strrchr(plain, '/');
    return slash ? path + (slash + 1 - plain) : path;
}

const char *file_resolve(const char *path) {
    return os_resolve(path);
}

bool file_exists(const char *path) {
    return os_stat(path).kind != OS_ABSENT;
}

Strings file_list(const char *folder) {
    Strings names = {0};
    os_list(folder, &names);
    text_sort(names);
    return names;
}

int file_read(const char *path, size_t limit, Buffer *content) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return errno;
    char block[1 << 16];
    int error = 0;
    buffer_add(content, "");
    while (!error && !feof(stream)) {
        size_t got = fread(block, 1, sizeof block, stream);
        error = ferror(stream) ? errno : got > limit ? EFBIG : 0;
        if (!error) {
            limit -= got;
            buffer_add_bytes(content, block, got);
        }
    }
    fclose(stream);
    return error;
}

bool file_is_current(const File *file) {
    FILE *stream = fopen(file->path, "rb");
    if (!stream)
        return false;
    const char *expected = buffer_text(&file->content);
    char block[1 << 16];
    size_t left = file->content.length, got;
    while ((got = fread(block, 1, sizeof block, stream)) && got <= left &&
           memcmp(block, expected, got) == 0) {
        expected += got;
        left -= got;
    }
    bool same = !got && !left && !ferror(stream);
    fclose(stream);
    return same;
}

int file_make_folder(const char *folder) {
    int error = os_make_folder(folder);
    if (error == ENOENT && !text_equal(file_folder(folder), folder)) {
        error = file_make_folder(file_folder(folder));
        if (!error)
            error = os_make_folder(folder);
    }
    return error == EEXIST ? 0 : error;
}

/* The replacing of one file. */
typedef struct {
    const File *file;
    const char *path;   /* behind any links */
    const char *staged; /* a temporary file with the new content */
    const char *kept;   /* another with the old content; NULL if none is needed */
} Change;

typedef LIST(Change) Changes;

/* Where a write must go for the links at `path` to stay. That file need not exist. */
static const char *behind_links(const char *path) {
    const char *target;
    for (int links = 0; links < MOST_LINKS && (target = os_read_link(path)); links++)
        path = file_join(file_folder(path), target);
    return path;
}

/* Removes the temporary files of writers that were killed. */
static void remove_abandoned(const char *folder) {
    Strings names = {0};
    os_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        if (!text_starts_with(names.items[i], TEMPORARY_PREFIX))
            continue;
        long writer = strtol(names.items[i] + strlen(TEMPORARY_PREFIX), NULL, 10);
        if (writer == os_process_id() || !os_process_exists(writer))
            os_remove(file_join(folder, names.items[i]));
    }
}

static Changes changes_of(const File *files, size_t count) {
    Changes changes = {0};
    Map folders = {0};
    for (size_t i = 0; i < count; i++) {
        const char *path = behind_links(files[i].path), *folder = file_folder(path);
        if (map_add(&folders, folder))
            remove_abandoned(folder);
        if (!file_is_current(&files[i]))
            *LIST_ADD(changes) =
                (Change){&files[i], path,
                         .staged = file_join(
                             folder, arena_format(TEMPORARY_PREFIX "%ld-%zu", os_process_id(), i))};
    }
    return changes;
}

/* Writes the temporary file. Returns 0 or an errno. */
static int stage(const Change *change) {
    OsStatus old = os_stat(change->file->path);
    if (old.error == ELOOP)
        return ELOOP;
    if (old.kind != OS_ABSENT && old.kind != OS_FILE) /* a rename must not replace a device */
        return old.kind == OS_FOLDER ? EISDIR : ENOTSUP;
    int error = file_make_folder(file_folder(change->staged));
    if (error)
        return error;
    FILE *stream = fopen(change->staged, "wb");
    if (!stream)
        return errno;
    const Buffer *content = &change->file->content;
    if (fwrite(buffer_text(content), 1, content->length, stream) != content->length)
        error = errno;
    if (fclose(stream) != 0 && !error)
        error = errno;
    return error;
}

/* Renames the temporary file into place. The old one is kept if a later change may fail: under a
 * second name, or where the file system has no hard links, moved aside. Returns 0 or an errno. */
static int commit(Change *change, bool is_last) {
    if (!is_last && file_exists(change->path)) {
        const char *kept = arena_format("%s-old", change->staged);
        int error = os_link(change->path, kept) ? os_rename(change->path, kept) : 0;
        if (error)
            return error;
        change->kept = kept;
    }
    return os_rename(change->staged, change->path);
}

/* Puts back the old file, or the absence of one. False if it cannot. */
static bool revert(const Change *change, bool is_committed) {
    if (!is_committed && file_exists(change->path))
        return true;
    return change->kept ? !os_rename(change->kept, change->path)
                        : !is_committed || !os_remove(change->path);
}

/* Makes all the changes or none. Returns NULL, or the message for a failure. */
static const char *apply(Changes changes) {
    size_t staged = 0, committed = 0;
    int error = 0;
    while (staged < changes.count && !(error = stage(&changes.items[staged])))
        staged++;
    while (!error && committed < changes.count &&
           !(error = commit(&changes.items[committed], committed + 1 == changes.count)))
        committed++;
    bool is_whole = true;
    for (size_t i = changes.count; i-- > 0;) {
        const Change *change = &changes.items[i];
        if (error) {
            os_remove(change->staged);
            is_whole &= revert(change, i < committed);
        }
        if (change->kept)
            os_remove(change->kept);
    }
    if (!error)
        return NULL;
    return arena_format(
        "cannot write %s: %s%s",
        changes.items[staged < changes.count ? staged : committed].file->path, strerror(error),
        is_whole ? "" : ". The old files could not all be put back; run the command again");
}

size_t file_write_all(const File *files, size_t count) {
    Changes changes = changes_of(files, count);
    const char *failure = apply(changes);
    if (failure)
        diag_fatal(NOWHERE, "%s", failure);
    return changes.count;
}

bool file_try_write(const File *file) {
    return !apply(changes_of(file, 1));
}

void file_lock_folder(const char *folder) {
    int error = file_make_folder(folder);
    if (!error)
        error = os_lock_folder(folder);
    if (error && error != ENOLCK) /* without locks, renames still keep each file whole */
        diag_fatal(NOWHERE, "cannot use the folder %s: %s", folder, strerror(error));
}

void file_remove_folder(const char *folder) {
    Strings names = file_list(folder);
    for (size_t i = 0; i < names.count; i++)
        os_remove(file_join(folder, names.items[i]));
    os_remove_folder(folder);
}
