/* Appends the rows that a program asks for to the file that INSTGEN_PROFILE names. */
#ifndef INSTGEN_RUNTIME_RECORD_H
#define INSTGEN_RUNTIME_RECORD_H

#include "runtime/explain.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

/* How many different requests that reach no row are told apart. */
#define INSTGEN_STRAYS 256

/* The calls for one row, or for one request that reaches none. */
typedef struct {
    uint64_t counted, written;
    bool described; /* its line can be written */
} instgen_tally;

/* It lies in memory that forked children share, so each call is written once, by any of them. */
typedef struct {
    const instgen_table *table;
    instgen_tally *tallies; /* the rows, then the strays, then one for all further strays */
    uint32_t *seen;         /* the number + 1 of each tally that is in use */
    uint32_t seen_count;
    bool complained;
    uint64_t stray_hashes[INSTGEN_STRAYS]; /* 0 for a free place */
    int64_t strays[INSTGEN_STRAYS][INSTGEN_MAX_AXES];
    char path[8192];
} instgen_recording;

static instgen_recording *instgen_recording_now;
static bool instgen_recording_is_off, instgen_recording_has_ended;

/* A JSON value: the label that a request has on an axis, its number, or null. */
INSTGEN_LOCAL void instgen_record_label(instgen_text *out, const instgen_axis *axis,
                                        const int64_t *value) {
    uint32_t index = value ? instgen_best_match(axis, *value) : INSTGEN_NONE;
    if (!value || (index == INSTGEN_NONE && axis->asked_by == INSTGEN_BY_CONSTANT)) {
        instgen_say(out, "null");
    } else if (index == INSTGEN_NONE || !axis->labels) {
        instgen_say(out, "\"%lld\"", (long long)*value);
    } else {
        instgen_say(out, "\"");
        for (const unsigned char *c = (const unsigned char *)axis->labels[index]; *c; c++)
            instgen_say(out, *c < ' ' ? "\\u%04x" : *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
        instgen_say(out, "\"");
    }
}

/* One line of a profile, between two line ends. */
INSTGEN_LOCAL void instgen_record_line(instgen_text *out, const instgen_recording *recording,
                                       uint32_t number, uint64_t calls) {
    const instgen_table *table = recording->table;
    instgen_say(out, "\n{\"version\": 1, \"spec\": \"%s\", \"calls\": %llu, \"row\": {",
                table->name, (unsigned long long)calls);
    for (uint32_t a = 0; a < table->axis_count; a++) {
        const instgen_axis *axis = &table->axes[a];
        const int64_t of_row = instgen_value(axis, instgen_index(axis, number)), *value = &of_row;
        uint32_t stray = number - table->row_count;
        if (number >= table->row_count)
            value = stray < INSTGEN_STRAYS ? &recording->strays[stray][a] : NULL;
        instgen_say(out, "%s\"%s\": ", a ? ", " : "", axis->name);
        instgen_record_label(out, axis, value);
    }
    instgen_say(out, "}}\n");
}

/* Appends in one write. The first line end is kept only where a crash left half a line. */
INSTGEN_LOCAL bool instgen_record_append(const char *path, const char *line, size_t length) {
    int file = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    flock(file, LOCK_EX); /* for network file systems, where an append is not atomic */
    char last = '\n';
    off_t size = lseek(file, 0, SEEK_END);
    size_t skip = size <= 0 || pread(file, &last, 1, size - 1) != 1 || last == '\n';
    errno = ENOSPC; /* the cause of a short write */
    bool whole = write(file, line + skip, length - skip) == (ssize_t)(length - skip);
    flock(file, LOCK_UN); /* a child that was forked meanwhile holds the file open */
    return close(file) == 0 && whole;
}

/* Writes the calls of a tally that nobody has written yet. */
INSTGEN_LOCAL __attribute__((cold)) void instgen_record_flush(instgen_recording *recording,
                                                              uint32_t number) {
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
    instgen_record_line(&measure, recording, number, counted - written);
    instgen_text line = {(char *)malloc(measure.length + 1), measure.length + 1, 0};
    if (line.text)
        instgen_record_line(&line, recording, number, counted - written);
    if ((!line.text || !instgen_record_append(recording->path, line.text, line.length)) &&
        !__atomic_exchange_n(&recording->complained, true, __ATOMIC_RELAXED))
        fprintf(stderr, "instgen: INSTGEN_PROFILE: cannot write %s: %s\n", recording->path,
                strerror(errno));
    free(line.text);
    errno = callers_errno;
}

/* NULL if nothing is to be recorded. */
INSTGEN_LOCAL __attribute__((cold)) instgen_recording *
instgen_record_start(const instgen_table *table) {
    const char *path = secure_getenv("INSTGEN_PROFILE");
    size_t count = (size_t)table->row_count + INSTGEN_STRAYS + 1;
    size_t size = sizeof(instgen_recording) + count * (sizeof(instgen_tally) + sizeof(uint32_t));
    void *memory = MAP_FAILED;
    if (path && *path &&
        (memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) == MAP_FAILED)
        perror("instgen: INSTGEN_PROFILE");
    if (memory == MAP_FAILED) {
        __atomic_store_n(&instgen_recording_is_off, true, __ATOMIC_RELAXED);
        return NULL;
    }
    instgen_recording *recording = (instgen_recording *)memory, *first = NULL;
    recording->table = table;
    recording->tallies = (instgen_tally *)(void *)(recording + 1);
    recording->seen = (uint32_t *)(void *)(recording->tallies + count);
    /* The program may change its folder later. */
    size_t folder = *path != '/' && getcwd(recording->path, sizeof recording->path / 2)
                        ? strlen(recording->path)
                        : 0;
    snprintf(recording->path + folder, sizeof recording->path - folder, "%s%s", folder ? "/" : "",
             path);
    if (__atomic_compare_exchange_n(&instgen_recording_now, &first, recording, false,
                                    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return recording;
    munmap(memory, size);
    return first;
}

/* The place of a request that reaches no row; INSTGEN_STRAYS if there is none left. `values` gets
 * the request, with the value that each axis would take. */
INSTGEN_LOCAL uint32_t instgen_record_stray(instgen_recording *recording, const int64_t *request,
                                            int64_t *values) {
    uint64_t hash = 1;
    for (uint32_t a = 0; a < recording->table->axis_count; a++) {
        const instgen_axis *axis = &recording->table->axes[a];
        uint32_t index = instgen_best_match(axis, request[a]);
        values[a] = index == INSTGEN_NONE ? request[a] : instgen_value(axis, index);
        hash = (hash ^ (uint64_t)values[a]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    hash += !hash;
    for (uint32_t step = 0; step < INSTGEN_STRAYS; step++) {
        uint32_t place = (uint32_t)((hash + step) % INSTGEN_STRAYS);
        uint64_t found = 0;
        if (__atomic_compare_exchange_n(&recording->stray_hashes[place], &found, hash, false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED) ||
            found == hash)
            return place;
    }
    return INSTGEN_STRAYS;
}

/* The table's recorder. A row is written at its first call and whenever its count has grown
 * sixteenfold, so a program that is killed still leaves its rows, in about the right order. */
INSTGEN_LOCAL bool instgen_record(const instgen_table *table, const int64_t *request,
                                  uint32_t row) {
    instgen_recording *recording = __atomic_load_n(&instgen_recording_now, __ATOMIC_ACQUIRE);
    if (!recording && (__atomic_load_n(&instgen_recording_is_off, __ATOMIC_RELAXED) ||
                       !(recording = instgen_record_start(table))))
        return false;
    int64_t values[INSTGEN_MAX_AXES];
    uint32_t stray =
        row == INSTGEN_NONE ? instgen_record_stray(recording, request, values) : INSTGEN_STRAYS;
    uint32_t number = row == INSTGEN_NONE ? table->row_count + stray : row;
    instgen_tally *tally = &recording->tallies[number];
    uint64_t count = __atomic_add_fetch(&tally->counted, 1, __ATOMIC_RELAXED);
    if (count == 1) {
        if (stray < INSTGEN_STRAYS)
            memcpy(recording->strays[stray], values, table->axis_count * sizeof *values);
        uint32_t place = __atomic_fetch_add(&recording->seen_count, 1, __ATOMIC_RELAXED);
        __atomic_store_n(&recording->seen[place], number + 1, __ATOMIC_RELEASE);
        __atomic_store_n(&tally->described, true, __ATOMIC_RELEASE);
    }
    bool due = (!(count & (count - 1)) && __builtin_ctzll(count) % 4 == 0) ||
               __atomic_load_n(&instgen_recording_has_ended, __ATOMIC_RELAXED);
    if (due && __atomic_load_n(&tally->described, __ATOMIC_ACQUIRE))
        instgen_record_flush(recording, number);
    return true;
}

/* At exit or dlclose. Calls that come later still, from other destructors, are written singly. */
static __attribute__((destructor, cold)) void instgen_record_end(void) {
    __atomic_store_n(&instgen_recording_has_ended, true, __ATOMIC_RELAXED);
    instgen_recording *recording = __atomic_load_n(&instgen_recording_now, __ATOMIC_ACQUIRE);
    for (uint32_t i = 0; recording && i < __atomic_load_n(&recording->seen_count, __ATOMIC_RELAXED);
         i++) {
        uint32_t number = __atomic_load_n(&recording->seen[i], __ATOMIC_ACQUIRE);
        if (number)
            instgen_record_flush(recording, number - 1);
    }
}

#endif
