#include "harness.h"

#include "base/source.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

size_t fuzz_accepted;

/* An input, and the one function that takes it. */
typedef struct {
    const uint8_t *data;
    size_t size;
    void (*read_bytes)(const uint8_t *, size_t);
    void (*read_text)(const Source *);
    void (*rewrite)(const Source *, Buffer *);
    Buffer stored; /* what `rewrite` made of the input */
} Trial;

void fuzz_require(bool holds, const char *promise) {
    if (!holds) {
        fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

static void read_input(void *context) {
    Trial *trial = context;
    if (trial->read_bytes) {
        trial->read_bytes(trial->data, trial->size);
        return;
    }
    const Source *source = source_decode("input", (const char *)trial->data, trial->size);
    if (trial->read_text)
        trial->read_text(source);
    else
        trial->rewrite(source, &trial->stored);
}

static void read_back(void *context) {
    const Trial *trial = context;
    const char *stored = buffer_text(&trial->stored);
    Buffer again = {0};
    trial->rewrite(source_decode("stored", stored, trial->stored.length), &again);
    fuzz_require(text_equal(buffer_text(&again), stored), "a stored file reads back as it was");
}

static int run(Trial trial) {
    if (!diag_catch(read_input, &trial)) {
        fuzz_accepted++;
        const char *error = trial.rewrite ? diag_catch(read_back, &trial) : NULL;
        fuzz_require(!error, error);
    }
    arena_release();
    return 0;
}

int fuzz_bytes(const uint8_t *data, size_t size, void (*read)(const uint8_t *data, size_t size)) {
    return run((Trial){.data = data, .size = size, .read_bytes = read});
}

int fuzz_text(const uint8_t *data, size_t size, void (*read)(const Source *source)) {
    return run((Trial){.data = data, .size = size, .read_text = read});
}

int fuzz_format(const uint8_t *data, size_t size, void (*rewrite)(const Source *, Buffer *)) {
    return run((Trial){.data = data, .size = size, .rewrite = rewrite});
}
