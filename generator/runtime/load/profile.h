/* Counts calls, and appends the counts to the file that INSTGEN_PROFILE names. Whatever that file
 * is and whoever holds it, the program neither waits long nor gets a signal. */
#ifndef INSTGEN_RUNTIME_LOAD_PROFILE_H
#define INSTGEN_RUNTIME_LOAD_PROFILE_H

#include "runtime/common.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* How many milliseconds an append waits for another's lock. */
#define INSTGEN_PROFILE_PATIENCE 50

/* The calls that one line of the profile counts. */
typedef struct {
    uint64_t counted, written;
    bool described; /* its line can be written */
} instgen_tally;

typedef struct instgen_recording instgen_recording;

/* Writes the members of the "row" of a tally's line. */
typedef void (*instgen_describer)(instgen_text *out, const instgen_recording *recording,
                                  uint32_t number);

/* It lies in memory that forked children share, so each call is written once, by any of them. */
struct instgen_recording {
    const char *spec;  /* the name on its lines */
    const void *owner; /* for `describe` */
    instgen_describer describe;
    void *extra; /* zeroed bytes for the owner, shared likewise */
    instgen_tally *tallies;
    uint32_t *seen; /* the number + 1 of each tally that is in use */
    uint32_t seen_count;
    bool complained;
    char path[8192];
};

/* What one process knows of a recording. It starts zeroed. */
typedef struct {
    instgen_recording *recording;
    bool is_off, has_ended;
} instgen_recorder;

/* One line of a profile, between two line ends. */
INSTGEN_RARE void instgen_profile_line(instgen_text *out, const instgen_recording *recording,
                                       uint32_t number, uint64_t calls) {
    instgen_say(out, "\n{\"version\": 1, \"spec\": \"%s\", \"calls\": %llu, \"row\": {",
                recording->spec, (unsigned long long)calls);
    recording->describe(out, recording, number);
    instgen_say(out, "}}\n");
}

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

/* Writes a line, or complains once. A file size limit or a closed pipe would kill the program, so
 * their signals are held back and discarded. */
INSTGEN_RARE void instgen_profile_write(instgen_recording *recording, const instgen_text *line) {
    static const int fatal[] = {SIGXFSZ, SIGPIPE};
    sigset_t held, before;
    sigpending(&before);
    sigemptyset(&held);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (!sigismember(&before, fatal[i]))
            sigaddset(&held, fatal[i]);
    sigprocmask(SIG_BLOCK, &held, &before); /* on Linux, for this thread alone */
    if (!line->text || !instgen_profile_append(recording->path, line->text, line->length)) {
        const struct timespec at_once = {0, 0};
        if (!__atomic_exchange_n(&recording->complained, true, __ATOMIC_RELAXED))
            fprintf(stderr, "instgen: INSTGEN_PROFILE: cannot write %s: %s\n", recording->path,
                    strerror(errno));
        while (sigtimedwait(&held, NULL, &at_once) > 0)
            continue;
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
}

/* Writes the calls of a tally that nobody has written yet. */
INSTGEN_RARE void instgen_profile_flush(instgen_recording *recording, uint32_t number) {
    instgen_tally *tally = &recording->tallies[number];
    uint64_t counted = __atomic_load_n(&tally->counted, __ATOMIC_RELAXED), written = 0;
    while (written < counted &&
           !__atomic_compare_exchange_n(&tally->written, &written, counted, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
        continue;
    if (written >= counted)
        return;
    int callers_errno = errno;
    instgen_text measure = {NULL, 0, 0};
    instgen_profile_line(&measure, recording, number, counted - written);
    instgen_text line = {(char *)malloc(measure.length + 1), measure.length + 1, 0};
    if (line.text)
        instgen_profile_line(&line, recording, number, counted - written);
    instgen_profile_write(recording, &line);
    free(line.text);
    errno = callers_errno;
}

INSTGEN_RARE instgen_recording *instgen_start_recording(instgen_recorder *recorder,
                                                        const char *spec, const void *owner,
                                                        instgen_describer describe, size_t count,
                                                        size_t extra) {
    const char *path = secure_getenv("INSTGEN_PROFILE");
    size_t size =
        sizeof(instgen_recording) + extra + count * (sizeof(instgen_tally) + sizeof(uint32_t));
    void *memory = MAP_FAILED;
    if (path && *path &&
        (memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) == MAP_FAILED)
        perror("instgen: INSTGEN_PROFILE");
    if (memory == MAP_FAILED) {
        __atomic_store_n(&recorder->is_off, true, __ATOMIC_RELAXED);
        return NULL;
    }
    instgen_recording *recording = (instgen_recording *)memory, *first = NULL;
    recording->spec = spec;
    recording->owner = owner;
    recording->describe = describe;
    recording->extra = recording + 1;
    recording->tallies = (instgen_tally *)(void *)((char *)recording->extra + extra);
    recording->seen = (uint32_t *)(void *)(recording->tallies + count);
    /* The program may change its folder later. */
    size_t folder = *path != '/' && getcwd(recording->path, sizeof recording->path / 2)
                        ? strlen(recording->path)
                        : 0;
    snprintf(recording->path + folder, sizeof recording->path - folder, "%s%s", folder ? "/" : "",
             path);
    if (__atomic_compare_exchange_n(&recorder->recording, &first, recording, false,
                                    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return recording;
    munmap(memory, size);
    return first;
}

/* The recording, which the first call starts with `count` tallies and `extra` bytes, a multiple of
 * 8. NULL if nothing is to be recorded. */
INSTGEN_INLINE instgen_recording *instgen_recording_of(instgen_recorder *recorder, const char *spec,
                                                       const void *owner,
                                                       instgen_describer describe, size_t count,
                                                       size_t extra) {
    instgen_recording *recording = __atomic_load_n(&recorder->recording, __ATOMIC_ACQUIRE);
    if (recording || __atomic_load_n(&recorder->is_off, __ATOMIC_RELAXED))
        return recording;
    return instgen_start_recording(recorder, spec, owner, describe, count, extra);
}

/* Counts a call, and returns the tally's count. The caller that gets 1 prepares what `describe`
 * needs. Every caller then passes the count to instgen_publish_call. */
INSTGEN_LOCAL uint64_t instgen_count_call(instgen_recording *recording, uint32_t number) {
    return __atomic_add_fetch(&recording->tallies[number].counted, 1, __ATOMIC_RELAXED);
}

/* A tally is written at its first call and whenever its count has grown sixteenfold, so a program
 * that is killed still leaves its lines, in about the right order. */
INSTGEN_LOCAL void instgen_publish_call(instgen_recorder *recorder, uint32_t number,
                                        uint64_t count) {
    instgen_recording *recording = __atomic_load_n(&recorder->recording, __ATOMIC_ACQUIRE);
    instgen_tally *tally = &recording->tallies[number];
    if (count == 1) {
        uint32_t place = __atomic_fetch_add(&recording->seen_count, 1, __ATOMIC_RELAXED);
        __atomic_store_n(&recording->seen[place], number + 1, __ATOMIC_RELEASE);
        __atomic_store_n(&tally->described, true, __ATOMIC_RELEASE);
    }
    bool due = (!(count & (count - 1)) && __builtin_ctzll(count) % 4 == 0) ||
               __atomic_load_n(&recorder->has_ended, __ATOMIC_RELAXED);
    if (due && __atomic_load_n(&tally->described, __ATOMIC_ACQUIRE))
        instgen_profile_flush(recording, number);
}

/* At exit or dlclose. Calls that come later still, from other destructors, are written singly. */
INSTGEN_RARE void instgen_end_recording(instgen_recorder *recorder) {
    __atomic_store_n(&recorder->has_ended, true, __ATOMIC_RELAXED);
    instgen_recording *recording = __atomic_load_n(&recorder->recording, __ATOMIC_ACQUIRE);
    for (uint32_t i = 0; recording && i < __atomic_load_n(&recording->seen_count, __ATOMIC_RELAXED);
         i++) {
        uint32_t number = __atomic_load_n(&recording->seen[i], __ATOMIC_ACQUIRE);
        if (number)
            instgen_profile_flush(recording, number - 1);
    }
}

#endif
