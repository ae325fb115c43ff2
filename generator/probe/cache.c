#include "probe/cache.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/os.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* The file is a checksum and then records, each a letter and strings that end in NUL:
 *   F path stamp     A answer     Q question-hash answer-number */
#define CHECKSUM_LENGTH 32
#define LARGEST_FILE ((size_t)1 << 30)

struct Cache {
    const char *path; /* or NULL */
    bool changed, unsettled;
    Map files;
    Strings stamps; /* per file */
    Map answers;    /* many questions share one */
    Map questions;
    LIST(size_t) answer_of; /* per question */
};

/* A file's state when this process first looked. */
typedef struct {
    const char *text;
    bool unsettled; /* it changed while the process ran, so clang may have read either state */
} Stamp;

/* The caches of one command depend on much the same files, so each is looked at once. Two
 * sessions with one key share a cache, or the second to save would drop the first's answers. */
static struct {
    OsTime start;
    Map paths;
    LIST(Stamp) stamps; /* per path */
    Map keys;
    LIST(Cache *) caches; /* per key */
} seen;

static Stamp read_stamp(const char *path) {
    OsStatus status = os_stat(path);
    if (status.error)
        return (Stamp){"absent", false};
    const int64_t state[] = {(int64_t)status.number, (int64_t)status.size, status.modified,
                             status.changed};
    return (Stamp){hash_hex(state, sizeof state), status.changed > seen.start};
}

static const char *stamp(Cache *cache, const char *path) {
    size_t index = map_intern(&seen.paths, path);
    if (index == seen.stamps.count)
        *LIST_ADD(seen.stamps) = read_stamp(path);
    cache->unsettled |= seen.stamps.items[index].unsettled;
    return seen.stamps.items[index].text;
}

static void remember(Cache *cache, const char *hash, size_t answer) {
    if (map_add(&cache->questions, hash))
        *LIST_ADD(cache->answer_of) = answer;
    else
        cache->answer_of.items[map_find(&cache->questions, hash)] = answer;
}

static bool load(Cache *cache) {
    Buffer bytes = {0};
    if (file_read(cache->path, LARGEST_FILE, &bytes) != 0 || bytes.length < CHECKSUM_LENGTH)
        return false;
    const char *next = bytes.text + CHECKSUM_LENGTH, *end = bytes.text + bytes.length;
    if (!text_starts_with(bytes.text, hash_hex(next, (size_t)(end - next))))
        return false;
    while (next < end) {
        char record = *next;
        const char *first = next + 1, *second = next + strlen(next) + 1;
        next = record == 'A' || second >= end ? second : second + strlen(second) + 1;
        if (record == 'A') {
            map_add(&cache->answers, first);
        } else if (second >= end) {
            return false;
        } else if (record == 'F') {
            cache_depend(cache, first);
            if (!text_equal(cache->stamps.items[cache->stamps.count - 1], second))
                return false;
        } else {
            size_t answer = strtoul(second, NULL, 10);
            if (answer >= cache->answers.keys.count)
                return false;
            remember(cache, first, answer);
        }
    }
    return true;
}

Cache *cache_open(const char *folder, const char *key) {
    size_t index = map_intern(&seen.keys, arena_format("%s\n%s", folder ? folder : "", key));
    if (index < seen.caches.count)
        return seen.caches.items[index];
    Cache empty = {0}, *cache = NEW(Cache, 1);
    *LIST_ADD(seen.caches) = cache;
    key = arena_format("instgen " INSTGEN_VERSION " facts 7\n%s", key);
    if (folder)
        empty.path = file_join(folder, arena_format("%s.facts", hash_hex(key, strlen(key))));
    if (!seen.start)
        seen.start = os_now();
    *cache = empty;
    if (folder && !load(cache))
        *cache = empty;
    return cache;
}

const char *cache_get(const Cache *cache, const char *question) {
    size_t index = map_find(&cache->questions, hash_hex(question, strlen(question)));
    return index == NOT_FOUND ? NULL : cache->answers.keys.items[cache->answer_of.items[index]];
}

void cache_put(Cache *cache, const char *question, const char *answer) {
    remember(cache, hash_hex(question, strlen(question)), map_intern(&cache->answers, answer));
    cache->changed = true;
}

void cache_depend(Cache *cache, const char *path) {
    if (map_add(&cache->files, path))
        *LIST_ADD(cache->stamps) = stamp(cache, path);
}

Strings cache_dependencies(const Cache *cache) {
    return cache->files.keys;
}

void cache_save(Cache *cache) {
    if (!cache->path || !cache->changed || cache->unsettled)
        return;
    Buffer body = {0};
    for (size_t i = 0; i < cache->stamps.count; i++)
        buffer_format(&body, "F%s%c%s%c", cache->files.keys.items[i], 0, cache->stamps.items[i], 0);
    for (size_t i = 0; i < cache->answers.keys.count; i++)
        buffer_format(&body, "A%s%c", cache->answers.keys.items[i], 0);
    for (size_t i = 0; i < cache->answer_of.count; i++)
        buffer_format(&body, "Q%s%c%zu%c", cache->questions.keys.items[i], 0,
                      cache->answer_of.items[i], 0);
    File file = {.path = cache->path};
    buffer_add(&file.content, hash_hex(body.text, body.length));
    buffer_add_bytes(&file.content, body.text, body.length);
    file_try_write(&file);
    cache->changed = false;
}
