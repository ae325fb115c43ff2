/* Paths, and reading and writing whole files. Failures are fatal unless a function says not. */
#ifndef INSTGEN_BASE_FILE_H
#define INSTGEN_BASE_FILE_H

#include "base/buffer.h"
#include "base/diag.h"

/* A file to write. */
typedef struct {
    const char *path; /* where */
    Buffer content;   /* what */
} File;

typedef LIST(File) Files;

/* `name` inside `folder`; `name` itself if it is absolute. */
const char *file_join(const char *folder, const char *name);
/* The folder that holds `path`. */
const char *file_folder(const char *path);
/* The last part of `path`. */
const char *file_name(const char *path);
/* The absolute path with links resolved, or NULL if there is no such file. */
const char *file_resolve(const char *path);
/* Whether something exists at `path`. */
bool file_exists(const char *path);
/* The names in a folder, in byte order; none if it cannot be read. */
Strings file_list(const char *folder);
/* Appends a file of at most `limit` bytes. Not fatal: returns 0 or an errno, EFBIG if too long. */
int file_read(const char *path, size_t limit, Buffer *content);
/* Whether the file exists with exactly this content. */
bool file_is_current(const File *file);
/* Removes a folder and the files in it, as far as it can. */
void file_remove_folder(const char *folder);
/* Creates a folder and its parents. Not fatal: returns 0 or an errno. */
int file_make_folder(const char *folder);
/* Writes the files that changed, creating folders, and returns their number. A link stays, and the
 * file behind it is written. After a failure the old files are back, with their times. Removes
 * the temporary files that a killed run left in those folders. */
size_t file_write_all(const File *files, size_t count);
/* As file_write_all for one file. Not fatal: for caches. */
bool file_try_write(const File *file);
/* Creates `folder`, and waits until no other instgen has locked it. The lock lasts until the
 * process ends. */
void file_lock_folder(const char *folder);

#endif
