/* What a profile needs of the system: appending to a file that others append to, and memory. */
#ifndef INSTGEN_RUNTIME_LOAD_PROFILE_FILE_H
#define INSTGEN_RUNTIME_LOAD_PROFILE_FILE_H

#include "runtime/common.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* How many milliseconds an append waits for another's lock. */
#define INSTGEN_PROFILE_PATIENCE 50

#ifdef _WIN32
#include <io.h>

/* windows.h would bring macros that an axis may be named as, such as IN and small. */
#ifdef __cplusplus
extern "C"
#endif
    __declspec(dllimport) void __stdcall Sleep(unsigned long milliseconds);

#define INSTGEN_PROFILE_PATH() getenv("INSTGEN_PROFILE")
#define INSTGEN_NO_MEMORY NULL
#define INSTGEN_SHARED_MEMORY(size) calloc(1, size)
#define INSTGEN_FREE_SHARED(memory, size) free(memory)

/* Locks or unlocks a byte far past the end, which keeps out other appends but no reader. */
INSTGEN_RARE bool instgen_profile_lock(int file, bool wanted) {
    int mode = wanted ? 2 : 0; /* _LK_NBLCK and _LK_UNLCK */
    return _lseek(file, INT32_MAX - 1, SEEK_SET) < 0 || _locking(file, mode, 1) == 0 ||
           errno != EACCES;
}

/* Appends in one write. No append is atomic here, so the lock is waited for longer. */
INSTGEN_RARE bool instgen_profile_append(const char *path, const char *line, size_t length) {
    FILE *stream = fopen(path, "a+bN");
    if (!stream)
        return false;
    int file = _fileno(stream);
    for (int waited = 0;
         !instgen_profile_lock(file, true) && waited < 10 * INSTGEN_PROFILE_PATIENCE; waited++)
        Sleep(1);
    char last = '\n';
    size_t skip = _lseek(file, -1, SEEK_END) < 0 || _read(file, &last, 1) != 1 || last == '\n';
    bool whole = _write(file, line + skip, (unsigned)(length - skip)) == (int)(length - skip);
    instgen_profile_lock(file, false);
    errno = ENOSPC;
    return fclose(stream) == 0 && whole;
}
#else
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define INSTGEN_PROFILE_PATH() secure_getenv("INSTGEN_PROFILE")
#define INSTGEN_NO_MEMORY MAP_FAILED
#define INSTGEN_SHARED_MEMORY(size)                                                                \
    mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
#define INSTGEN_FREE_SHARED(memory, size) munmap(memory, size)

/* The lock is for network file systems, where an append is not atomic. A process that died or was
 * stopped can leave it held, and a torn line is better than a program that hangs. */
INSTGEN_RARE void instgen_profile_lock(int file) {
    const struct timespec millisecond = {0, 1000000};
    for (int waited = 0; flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
                         waited < INSTGEN_PROFILE_PATIENCE;
         waited++)
        nanosleep(&millisecond, NULL);
}

/* Appends in one write. The first line end is kept only where a crash left half a line. */
INSTGEN_RARE bool instgen_profile_append(const char *path, const char *line, size_t length) {
    int file = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
    if (file < 0)
        return false;
    instgen_profile_lock(file);
    char last = '\n';
    off_t size = lseek(file, 0, SEEK_END);
    size_t skip = size <= 0 || pread(file, &last, 1, size - 1) != 1 || last == '\n';
    errno = ENOSPC; /* the cause of a short write */
    bool whole = write(file, line + skip, length - skip) == (ssize_t)(length - skip);
    flock(file, LOCK_UN); /* a child that was forked meanwhile holds the file open */
    return close(file) == 0 && whole;
}
#endif

#endif
