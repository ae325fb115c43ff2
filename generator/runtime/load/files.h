/* Paths, settings, files and a hash. */
#ifndef INSTGEN_RUNTIME_LOAD_FILES_H
#define INSTGEN_RUNTIME_LOAD_FILES_H

#include "runtime/common.h"
#include "runtime/load/linux.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define INSTGEN_PATH_SIZE 4096

/* Formats into INSTGEN_PATH_SIZE bytes. A path that does not fit is left empty. */
__attribute__((format(printf, 2, 3))) INSTGEN_RARE char *instgen_path(char *path,
                                                                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, INSTGEN_PATH_SIZE, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= INSTGEN_PATH_SIZE)
        *path = '\0';
    return path;
}

/* Formats into memory that the caller frees; NULL if there is none. */
__attribute__((format(printf, 1, 2))) INSTGEN_RARE char *instgen_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

/* A variable of the environment; NULL if it is empty, or the program runs with more privilege. */
INSTGEN_RARE const char *instgen_setting(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

/* Whether a setting is one of some words, each of which stands between spaces. */
INSTGEN_RARE bool instgen_setting_is(const char *name, const char *words) {
    const char *value = instgen_setting(name);
    char word[INSTGEN_PATH_SIZE];
    return value && *instgen_path(word, " %s ", value) && strcasestr(words, word);
}

#define INSTGEN_YES " 1 on yes true "
#define INSTGEN_NO " 0 off no false "

/* Reads at most `limit` bytes of a plain file into memory that the caller frees, and terminates
 * them. Sets the length read, and that of the file. NULL on failure. */
INSTGEN_RARE char *instgen_read(const char *path, size_t limit, size_t *length, size_t *whole) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    char *bytes = NULL;
    *length = *whole = 0;
    if (file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        *whole = (size_t)status.st_size;
        limit = *whole < limit ? *whole : limit;
        bytes = (char *)malloc(limit + 1);
    }
    for (ssize_t got; bytes && (got = read(file, bytes + *length, limit - *length)) > 0;)
        *length += (size_t)got;
    if (bytes)
        bytes[*length] = '\0';
    if (file >= 0)
        close(file);
    return bytes;
}

/* 64 bits. Each step is one-to-one, so a change within one word always shows. */
INSTGEN_LOCAL uint64_t instgen_hash(uint64_t seed, const void *bytes, size_t length) {
    uint64_t hash = seed * UINT64_C(0xd6e8feb86659fd93) + length;
    for (size_t at = 0; at <= length; at += sizeof hash) {
        uint64_t word = 0;
        if (length - at >= sizeof word)
            memcpy(&word, (const char *)bytes + at, sizeof word);
        else
            memcpy(&word, (const char *)bytes + at, length - at);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

#endif
