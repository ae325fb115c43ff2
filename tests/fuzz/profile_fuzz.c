/* The profile reader and writer. A profile is read as raw bytes, since a crash may tear a line. */
#include "harness.h"

#include "base/text.h"
#include "formats/profile.h"

static void rewrite(void *context) {
    Buffer *text = context;
    Profile profile = {0};
    profile_parse(&profile, &(Source){"profile", buffer_text(text), text->length});
    *text = (Buffer){0};
    profile_write(&profile, text);
}

static void read_profile(const uint8_t *data, size_t size) {
    Buffer text = {0};
    buffer_add_bytes(&text, data, size);
    rewrite(&text);
    const char *stored = buffer_text(&text), *error = diag_catch(rewrite, &text);
    fuzz_require(!error, error);
    fuzz_require(text_equal(buffer_text(&text), stored), "a stored profile reads back as it was");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_bytes(data, size, read_profile);
}
