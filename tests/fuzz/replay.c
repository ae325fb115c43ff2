/* Runs a fuzzer on the files that are named, where there is no libFuzzer. */
#include "harness.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        Buffer content = {0};
        fprintf(stderr, "%s\n", argv[i]);
        fuzz_require(file_read(argv[i], SIZE_MAX, &content) == 0, "the input can be read");
        /* Outside the arena, which the fuzzer releases, and with no terminator to hide an overrun.
         */
        uint8_t *data = malloc(content.length ? content.length : 1);
        if (!data)
            diag_out_of_memory();
        memcpy(data, content.text, content.length);
        LLVMFuzzerTestOneInput(data, content.length);
        free(data);
    }
    /* Otherwise the corpus has gone stale, and reaches nothing past the first check. */
    fuzz_require(fuzz_accepted > 0, "at least one input is valid");
    return 0;
}
