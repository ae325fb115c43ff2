/* Compiled kernels on disk. A file holds a tag, a checksum of the rest, its whole key and the data.
 * No failure here is an error: it only costs a compile. */
#ifndef INSTGEN_RUNTIME_LOAD_CACHE_H
#define INSTGEN_RUNTIME_LOAD_CACHE_H

#include "runtime/load/files.h"

#include <dirent.h>
#include <errno.h>
#include <time.h>

/* The last byte is the version of the format. */
#define INSTGEN_CACHE_TAG "instgen\001"
#define INSTGEN_CACHE_HEAD 16
#define INSTGEN_CACHE_DEFAULT_SIZE (UINT64_C(1) << 30)
/* An entry's name is 16 hexadecimal digits and this; a temporary file has a dot and 6 more. */
#define INSTGEN_CACHE_SUFFIX ".kernel"
#define INSTGEN_CACHE_NAME 23
/* A temporary file of this many seconds has lost its writer. */
#define INSTGEN_CACHE_ABANDONED 3600

typedef struct {
    char folder[INSTGEN_PATH_SIZE]; /* empty if there is no cache */
    uint64_t limit;                 /* in bytes */
} instgen_cache;

/* An entry that may be evicted. */
typedef struct {
    char name[INSTGEN_CACHE_NAME + 1];
    uint64_t size, used;
} instgen_cached;

INSTGEN_RARE uint64_t instgen_cache_limit(void) {
    const char *text = instgen_setting("INSTGEN_JIT_CACHE_SIZE"), *units = "KMGT";
    if (!text)
        return INSTGEN_CACHE_DEFAULT_SIZE;
    const char *unit = text + strspn(text, "0123456789");
    const char *power = *unit > ' ' ? strchr(units, *unit & ~' ') : NULL;
    if (unit > text && (!*unit || power)) {
        uint64_t count = strtoull(text, NULL, 10);
        int shift = power ? 10 * (int)(power - units + 1) : 0;
        return count > UINT64_MAX >> shift ? UINT64_MAX : count << shift;
    }
    fprintf(stderr, "instgen: INSTGEN_JIT_CACHE_SIZE takes a size such as 512M, not '%s'\n", text);
    return INSTGEN_CACHE_DEFAULT_SIZE;
}

/* Fills a zeroed `cache`. Creates nothing. */
INSTGEN_RARE void instgen_find_cache(instgen_cache *cache) {
    const char *chosen = instgen_setting("INSTGEN_JIT_CACHE"), *home = instgen_setting("HOME");
    const char *xdg = instgen_setting("XDG_CACHE_HOME");
    char here[INSTGEN_PATH_SIZE];
    cache->limit = instgen_cache_limit();
    if (instgen_setting_is("INSTGEN_JIT_CACHE", INSTGEN_NO))
        return;
    if (chosen && *chosen != '/' && getcwd(here, sizeof here))
        instgen_path(cache->folder, "%s/%s", here, chosen);
    else if (chosen)
        instgen_path(cache->folder, "%s", chosen);
    else if (xdg && *xdg == '/')
        instgen_path(cache->folder, "%s/instgen/kernels", xdg);
    else if (home)
        instgen_path(cache->folder, "%s/.cache/instgen/kernels", home);
}

/* Whether the folder exists, and nobody else could have put code there. Sets errno if not. */
INSTGEN_RARE bool instgen_cache_is_safe(const instgen_cache *cache) {
    struct stat status;
    if (stat(cache->folder, &status) != 0)
        return false;
    errno = EPERM;
    return (status.st_uid == geteuid() || status.st_uid == 0) &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* Why instgen_cache_put failed. */
INSTGEN_RARE const char *instgen_cache_fault(int error) {
    return error == EPERM ? "the folder must be yours, and not writable by others"
                          : strerror(error);
}

INSTGEN_RARE char *instgen_cache_path(char *path, const instgen_cache *cache, const char *key) {
    return instgen_path(path, "%s/%016llx" INSTGEN_CACHE_SUFFIX, cache->folder,
                        (unsigned long long)instgen_hash(0, key, strlen(key)));
}

/* The data of a key, terminated, in memory that the caller frees; NULL if absent or damaged. */
INSTGEN_RARE char *instgen_cache_get(const instgen_cache *cache, const char *key, size_t *size) {
    char path[INSTGEN_PATH_SIZE];
    size_t length, whole, start = INSTGEN_CACHE_HEAD + strlen(key) + 1;
    char *bytes = instgen_cache_is_safe(cache)
                      ? instgen_read(instgen_cache_path(path, cache, key), 1 << 30, &length, &whole)
                      : NULL;
    if (bytes && length > start) {
        const char *body = bytes + INSTGEN_CACHE_HEAD;
        uint64_t sum = instgen_hash(0, body, length - INSTGEN_CACHE_HEAD);
        if (!memcmp(bytes, INSTGEN_CACHE_TAG, 8) && !memcmp(bytes + 8, &sum, 8) &&
            !strcmp(body, key)) {
            utimensat(AT_FDCWD, path, NULL, 0); /* the least recently used go first */
            *size = length - start;
            return (char *)memmove(bytes, bytes + start, *size + 1);
        }
    }
    free(bytes);
    return NULL;
}

INSTGEN_RARE int instgen_compare_cached(const void *a, const void *b) {
    uint64_t first = ((const instgen_cached *)a)->used, second = ((const instgen_cached *)b)->used;
    return (first > second) - (first < second);
}

/* Removes entries until they fit the limit, and abandoned temporary files. Other files stay. */
INSTGEN_RARE void instgen_cache_trim(const instgen_cache *cache) {
    DIR *folder = opendir(cache->folder);
    if (!folder)
        return;
    instgen_cached *entries = NULL;
    size_t count = 0;
    uint64_t total = 0;
    struct stat status;
    for (const struct dirent *file; (file = readdir(folder)) != NULL;) {
        const char *name = file->d_name;
        if (strspn(name, "0123456789abcdef") != 16 ||
            strncmp(name + 16, INSTGEN_CACHE_SUFFIX, strlen(INSTGEN_CACHE_SUFFIX)) != 0 ||
            fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (name[INSTGEN_CACHE_NAME]) {
            if (status.st_mtime + INSTGEN_CACHE_ABANDONED < time(NULL))
                unlinkat(dirfd(folder), name, 0);
            continue;
        }
        void *room =
            count & (count + 1) ? entries : realloc(entries, (2 * count + 1) * sizeof *entries);
        if (!room)
            break;
        entries = (instgen_cached *)room;
        memcpy(entries[count].name, name, sizeof entries->name);
        entries[count].used =
            (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
        total += entries[count++].size = (uint64_t)status.st_size;
    }
    if (entries && total > cache->limit)
        qsort(entries, count, sizeof *entries, instgen_compare_cached);
    for (size_t i = 0; i < count && total > cache->limit; total -= entries[i++].size)
        unlinkat(dirfd(folder), entries[i].name, 0);
    free(entries);
    closedir(folder);
}

/* Writes a file that only its owner can read, whole or not at all. Returns 0 or an errno. */
INSTGEN_RARE int instgen_write_atomically(const char *path, const char *bytes, size_t size) {
    char temporary[INSTGEN_PATH_SIZE];
    int file = mkostemp(instgen_path(temporary, "%s.XXXXXX", path), O_CLOEXEC);
    if (file < 0)
        return errno;
    for (ssize_t written; size && (written = write(file, bytes, size)) > 0; size -= (size_t)written)
        bytes += written;
    if (close(file) == 0 && !size && rename(temporary, path) == 0)
        return 0;
    int error = errno ? errno : EIO;
    unlink(temporary);
    return error;
}

/* Returns 0 or an errno. */
INSTGEN_RARE int instgen_cache_put(const instgen_cache *cache, const char *key, const char *data,
                                   size_t size) {
    char path[INSTGEN_PATH_SIZE];
    size_t start = INSTGEN_CACHE_HEAD + strlen(key) + 1;
    if (start + size > cache->limit)
        return EFBIG;
    if (!*cache->folder || !*instgen_path(path, "%s/", cache->folder))
        return ENOENT;
    int refusal = 0;
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0700) != 0 && errno != EEXIST && !refusal)
            refusal = errno;
    }
    if (!instgen_cache_is_safe(cache))
        return refusal ? refusal : errno;
    char *bytes = (char *)malloc(start + size);
    if (!bytes)
        return ENOMEM;
    memcpy(bytes + INSTGEN_CACHE_HEAD, key, start - INSTGEN_CACHE_HEAD);
    memcpy(bytes + start, data, size);
    uint64_t head[2] = {0, instgen_hash(0, bytes + sizeof head, start + size - sizeof head)};
    memcpy(head, INSTGEN_CACHE_TAG, sizeof *head);
    memcpy(bytes, head, sizeof head);
    int error = instgen_write_atomically(instgen_cache_path(path, cache, key), bytes, start + size);
    free(bytes);
    return error;
}

#endif
