/* instgen info */
#include "base/file.h"
#include "cli/command.h"
#include "report/json_output.h"
#include "spec/spec.h"

#include <stdio.h>

static int run(const Arguments *arguments) {
    const Spec *spec = spec_load(arguments->operands.items[0]);
    Strings files = {0};
    for (size_t i = 0; i < spec->files.count; i++) {
        const char *path = file_resolve(spec->files.items[i]);
        *LIST_ADD(files) = path ? path : spec->files.items[i];
    }
    puts(json_output_line(
        json_pack("{s:i, s:s, s:s, s:s, s:b, s:o}", "version", 1, "name", spec->name, "language",
                  spec_language(spec), "kind", spec_kind_name(spec->kind), "prune_static_asserts",
                  spec->prune_static_asserts, "files", json_output_texts(files))));
    return EXIT_DONE;
}

const Command command_info = {.name = "info",
                              .usage = "SPEC",
                              .summary = "Print a spec's name, language, kind and files as JSON",
                              .examples = "instgen info scan.json\n",
                              .least = 1,
                              .most = 1,
                              .run = run};
