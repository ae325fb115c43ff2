#include "base/file.h"

#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define TEMPORARY_PREFIX ".instgen-tmp-"

const char *file_join(const char *folder, const char *name) {
    if (name[0] == '/' || text_equal(folder, "."))
        return name;
    return arena_format("%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

const char *file_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? arena_copy(path, slash == path ? 1 : (size_t)(slash - path)) : ".";
}

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *file_resolve(const char *path) {
    return os_resolve(path);
}

const char *file_behind(const char *path) {
    const char *file = os_stat_link(path).kind == OS_LINK ? file_resolve(path) : NULL;
    return file ? file : path;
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

/* Writes the content to `temporary`. Returns 0 or an errno. */
static int stage(const File *file, const char *temporary) {
    OsKind kind = os_stat(file->path).kind;
    if (kind != OS_ABSENT && kind != OS_FILE)
        return kind == OS_FOLDER ? EISDIR : ENOTSUP; /* a rename must not replace a device */
    int error = file_make_folder(file_folder(temporary));
    if (error)
        return error;
    FILE *stream = fopen(temporary, "wb");
    if (!stream)
        return errno;
    size_t length = file->content.length;
    if (fwrite(buffer_text(&file->content), 1, length, stream) != length)
        error = errno;
    if (fclose(stream) != 0 && !error)
        error = errno;
    return error;
}

/* Counts the changed files in `*written`. Returns 0, or an errno and the file in `*failed`. */
static int write_all(const File *files, size_t count, size_t *written, size_t *failed) {
    const char **temporaries = NEW(const char *, count);
    int error = 0;
    for (size_t i = 0; i < count && !error; i++) {
        if (file_is_current(&files[i]))
            continue;
        temporaries[i] = file_join(file_folder(files[i].path),
                                   arena_format(TEMPORARY_PREFIX "%ld-%zu", os_process_id(), i));
        error = stage(&files[i], temporaries[i]);
        *failed = i;
    }
    for (size_t i = 0; i < count; i++) {
        if (!temporaries[i])
            continue;
        if (!error) {
            error = os_rename(temporaries[i], files[i].path);
            *failed = i;
        }
        if (error)
            os_remove(temporaries[i]);
        else
            ++*written;
    }
    return error;
}

size_t file_write_all(const File *files, size_t count) {
    size_t written = 0, failed = 0;
    int error = write_all(files, count, &written, &failed);
    if (error)
        diag_fatal(NOWHERE, "cannot write %s: %s", files[failed].path, strerror(error));
    return written;
}

bool file_try_write(const File *file) {
    size_t written = 0, failed = 0;
    return write_all(file, 1, &written, &failed) == 0;
}

void file_lock_folder(const char *folder) {
    int error = file_make_folder(folder);
    if (!error)
        error = os_lock_folder(folder);
    if (error == ENOLCK) /* renames still keep each file whole */
        return;
    if (error)
        diag_fatal(NOWHERE, "cannot use the folder %s: %s", folder, strerror(error));
    Strings names = file_list(folder);
    for (size_t i = 0; i < names.count; i++)
        if (text_starts_with(names.items[i], TEMPORARY_PREFIX))
            os_remove(file_join(folder, names.items[i]));
}
