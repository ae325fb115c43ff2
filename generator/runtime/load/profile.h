/* Counts calls, and appends the counts to the file that INSTGEN_PROFILE names. Whatever that file
 * is and whoever holds it, the program neither waits long nor gets a signal. */
#ifndef INSTGEN_RUNTIME_LOAD_PROFILE_H
#define INSTGEN_RUNTIME_LOAD_PROFILE_H

#include "runtime/load/profile_file.h"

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

INSTGEN_INLINE void instgen_profile_complain(instgen_recording *recording) {
    if (!INSTGEN_EXCHANGE(&recording->complained, true, RELAXED))
        fprintf(stderr, "instgen: INSTGEN_PROFILE: cannot write %s: %s\n", recording->path,
                strerror(errno));
}

/* Writes a line, or complains once. A file size limit or a closed pipe would kill the program, so
 * their signals are held back and discarded. */
INSTGEN_RARE void instgen_profile_write(instgen_recording *recording, const instgen_text *line) {
#ifdef _WIN32
    if (!line->text || !instgen_profile_append(recording->path, line->text, line->length))
        instgen_profile_complain(recording);
#else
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
        instgen_profile_complain(recording);
        while (sigtimedwait(&held, NULL, &at_once) > 0)
            continue;
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
#endif
}

/* Writes the calls of a tally that nobody has written yet. */
INSTGEN_RARE void instgen_profile_flush(instgen_recording *recording, uint32_t number) {
    instgen_tally *tally = &recording->tallies[number];
    uint64_t counted = INSTGEN_LOAD(uint64_t, &tally->counted, RELAXED), written = 0;
    while (written < counted &&
           !INSTGEN_REPLACE(&tally->written, &written, counted, true, RELAXED, RELAXED))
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
    const char *path = INSTGEN_PROFILE_PATH();
    size_t size =
        sizeof(instgen_recording) + extra + count * (sizeof(instgen_tally) + sizeof(uint32_t));
    void *memory = INSTGEN_NO_MEMORY;
    if (path && *path && (memory = INSTGEN_SHARED_MEMORY(size)) == INSTGEN_NO_MEMORY)
        perror("instgen: INSTGEN_PROFILE");
    if (memory == INSTGEN_NO_MEMORY) {
        INSTGEN_STORE(&recorder->is_off, true, RELAXED);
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
#ifdef _WIN32
    if (!_fullpath(recording->path, path, sizeof recording->path))
        snprintf(recording->path, sizeof recording->path, "%s", path);
#else
    size_t folder = *path != '/' && getcwd(recording->path, sizeof recording->path / 2)
                        ? strlen(recording->path)
                        : 0;
    snprintf(recording->path + folder, sizeof recording->path - folder, "%s%s", folder ? "/" : "",
             path);
#endif
    if (INSTGEN_REPLACE(&recorder->recording, &first, recording, false, ACQ_REL, ACQUIRE))
        return recording;
    INSTGEN_FREE_SHARED(memory, size);
    return first;
}

/* The recording, which the first call starts with `count` tallies and `extra` bytes, a multiple of
 * 8. NULL if nothing is to be recorded. */
INSTGEN_INLINE instgen_recording *instgen_recording_of(instgen_recorder *recorder, const char *spec,
                                                       const void *owner,
                                                       instgen_describer describe, size_t count,
                                                       size_t extra) {
    instgen_recording *recording = INSTGEN_LOAD(instgen_recording *, &recorder->recording, ACQUIRE);
    if (recording || INSTGEN_LOAD(bool, &recorder->is_off, RELAXED))
        return recording;
    return instgen_start_recording(recorder, spec, owner, describe, count, extra);
}

/* Counts a call, and returns the tally's count. The caller that gets 1 prepares what `describe`
 * needs. Every caller then passes the count to instgen_publish_call. */
INSTGEN_LOCAL uint64_t instgen_count_call(instgen_recording *recording, uint32_t number) {
    return INSTGEN_FETCH_ADD(&recording->tallies[number].counted, 1) + 1;
}

/* A tally is written at its first call and whenever its count has grown sixteenfold, so a program
 * that is killed still leaves its lines, in about the right order. */
INSTGEN_LOCAL void instgen_publish_call(instgen_recorder *recorder, uint32_t number,
                                        uint64_t count) {
    instgen_recording *recording = INSTGEN_LOAD(instgen_recording *, &recorder->recording, ACQUIRE);
    instgen_tally *tally = &recording->tallies[number];
    if (count == 1) {
        uint32_t place = (uint32_t)INSTGEN_FETCH_ADD(&recording->seen_count, 1);
        INSTGEN_STORE(&recording->seen[place], number + 1, RELEASE);
        INSTGEN_STORE(&tally->described, true, RELEASE);
    }
    bool due = (!(count & (count - 1)) && INSTGEN_IS_POWER_OF_16(count)) ||
               INSTGEN_LOAD(bool, &recorder->has_ended, RELAXED);
    if (due && INSTGEN_LOAD(bool, &tally->described, ACQUIRE))
        instgen_profile_flush(recording, number);
}

/* At exit or dlclose. Calls that come later still, from other destructors, are written singly. */
INSTGEN_RARE void instgen_end_recording(instgen_recorder *recorder) {
    INSTGEN_STORE(&recorder->has_ended, true, RELAXED);
    instgen_recording *recording = INSTGEN_LOAD(instgen_recording *, &recorder->recording, ACQUIRE);
    for (uint32_t i = 0; recording && i < INSTGEN_LOAD(uint32_t, &recording->seen_count, RELAXED);
         i++) {
        uint32_t number = INSTGEN_LOAD(uint32_t, &recording->seen[i], ACQUIRE);
        if (number)
            instgen_profile_flush(recording, number - 1);
    }
}

#endif
