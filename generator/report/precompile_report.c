#include "report/precompile_report.h"

#include "base/text.h"

#include <stdio.h>

static const char *some(uint64_t count, const char *what) {
    return count ? arena_format(", %s %s", text_count(count), what) : "";
}

bool precompile_report(const Precompiled *done, bool timing) {
    size_t failed = 0;
    for (size_t r = 0; r < done->results.count; r++) {
        const PrecompileResult *result = &done->results.items[r];
        for (size_t i = 0; i < result->failures.count; i++)
            fprintf(stderr, "%s\n", result->failures.items[i]);
        printf("%s: sm_%d: %s compiled, %s cached already%s%s%s\n", result->name,
               result->capability, text_count(result->compiled), text_count(result->cached),
               some(result->prelinked, "prelinked"), some(result->ruled_out, "ruled out"),
               some(result->failures.count, "failed"));
        if (timing && result->timing)
            fputs(result->timing, stdout);
        failed += result->failures.count;
    }
    if (done->lost)
        fprintf(stderr, "%s did not fit in the cache; raise INSTGEN_JIT_CACHE_SIZE\n",
                text_plural(done->lost, "kernel"));
    return !failed && !done->lost;
}
