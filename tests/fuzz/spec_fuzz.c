/* The spec reader, and the spelling and the key of a spec's first and last rows. */
#include "harness.h"

#include "base/json.h"
#include "base/text.h"
#include "emit/axes.h"
#include "spec/instance.h"
#include "spec/row.h"

#include <string.h>

/* A spec can name files to read; those of a fuzzed one stay in the working folder. */
static void refuse_paths(const Node *node) {
    if (node->key && node->kind == NODE_STRING && strchr(node->string, '/') &&
        (text_equal(node->key, "from") || text_equal(node->key, "file")))
        diag_fatal(node->at, "this path leaves the working folder");
    for (size_t i = 0; i < node->count; i++)
        refuse_paths(&node->items[i]);
}

static void read_spec(const Source *source) {
    refuse_paths(node_parse(source));
    const Spec *spec = spec_parse(source);
    const instgen_axis *axes = axes_describe(spec);
    const uint32_t ends[] = {0, spec->row_count - 1};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        Row row = row_at(spec, ends[i]);
        fuzz_require(row_number(spec, &row) == ends[i], "a row keeps its number");
        fuzz_require(*row_name(spec, ends[i]), "a row has a name");
        fuzz_require(!strchr(instance_spell(spec, ends[i]).name, '\n'), "a name is one line");
        int64_t request[MAX_AXES];
        for (uint32_t a = 0; a < spec->axis_count; a++) {
            for (uint32_t k = 0; k < axes[a].width; k++)
                request[axes[a].place + k] = instgen_key(&axes[a], row.at[a], k);
            fuzz_require(instgen_best_choice(&axes[a], request) != INSTGEN_NONE,
                         "a listed value has a match");
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_text(data, size, read_spec);
}
