#include "base/file.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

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
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_copy(resolved, strlen(resolved)) : NULL;
}

const char *file_behind(const char *path) {
    struct stat status;
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    const char *file = is_link ? file_resolve(path) : NULL;
    return file ? file : path;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

Strings file_list(const char *folder) {
    Strings names = {0};
    DIR *directory = opendir(folder);
    if (!directory)
        return names;
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            *LIST_ADD(names) = arena_copy(entry->d_name, strlen(entry->d_name));
    closedir(directory);
    text_sort(names);
    return names;
}

int file_read(const char *path, size_t limit, Buffer *content) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    char block[1 << 16];
    int error = 0;
    buffer_add(content, "");
    for (ssize_t got; !error && (got = read(descriptor, block, sizeof block));) {
        if (got < 0) {
            error = errno == EINTR ? 0 : errno;
        } else if ((size_t)got > limit) {
            error = EFBIG;
        } else {
            limit -= (size_t)got;
            buffer_add_bytes(content, block, (size_t)got);
        }
    }
    close(descriptor);
    return error;
}

bool file_is_current(const File *file) {
    FILE *stream = fopen(file->path, "rbe");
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
    int error = mkdir(folder, 0777) == 0 ? 0 : errno;
    if (error == ENOENT && !text_equal(file_folder(folder), folder)) {
        error = file_make_folder(file_folder(folder));
        if (!error && mkdir(folder, 0777) != 0)
            error = errno;
    }
    return error == EEXIST ? 0 : error;
}

const char *file_make_scratch(void) {
    const char *parent = getenv("TMPDIR");
    return mkdtemp(arena_format("%s/instgen-XXXXXX", parent && *parent ? parent : "/tmp"));
}

/* Writes the content to `temporary`. Returns 0 or an errno. */
static int stage(const File *file, const char *temporary) {
    struct stat status;
    if (stat(file->path, &status) == 0 && !S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP; /* a rename must not replace a device */
    int error = file_make_folder(file_folder(temporary));
    if (error)
        return error;
    FILE *stream = fopen(temporary, "wbe");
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
                                   arena_format(TEMPORARY_PREFIX "%ld-%zu", (long)getpid(), i));
        error = stage(&files[i], temporaries[i]);
        *failed = i;
    }
    for (size_t i = 0; i < count; i++) {
        if (!temporaries[i])
            continue;
        if (!error && rename(temporaries[i], files[i].path) != 0) {
            error = errno;
            *failed = i;
        }
        if (error)
            unlink(temporaries[i]);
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
    int descriptor = error ? -1 : open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        diag_fatal(NOWHERE, "cannot use the folder %s: %s", folder,
                   strerror(error ? error : errno));
    /* Where a file system has no locks, renames still keep each file whole. */
    if (flock(descriptor, LOCK_EX) != 0)
        return;
    Strings names = file_list(folder);
    for (size_t i = 0; i < names.count; i++)
        if (text_starts_with(names.items[i], TEMPORARY_PREFIX))
            unlink(file_join(folder, names.items[i]));
}
