/* instgen info */
#include "base/file.h"
#include "cli/command.h"
#include "spec/spec.h"

#include <stdio.h>

static int run(const Arguments *arguments) {
    const Spec *spec = spec_load(arguments->operands.items[0]);
    Buffer files = {0};
    for (size_t i = 0; i < spec->files.count; i++) {
        const char *path = file_resolve(spec->files.items[i]);
        buffer_add(&files, i ? ", " : "");
        buffer_add_json_string(&files, path ? path : spec->files.items[i]);
    }
    printf("{\"version\": 1, \"name\": \"%s\", \"language\": \"%s\", \"kind\": \"%s\", "
           "\"prune_static_asserts\": %s, \"files\": [%s]}\n",
           spec->name, spec->is_cuda ? "cuda" : "c++", spec_kind_name(spec->kind),
           spec->prune_static_asserts ? "true" : "false", buffer_text(&files));
    return EXIT_DONE;
}

const Command command_info = {.name = "info",
                              .usage = "SPEC",
                              .summary = "Print a spec's name, language, kind and files as JSON",
                              .examples = "instgen info scan.json\n",
                              .least = 1,
                              .most = 1,
                              .run = run};
