#include "pipeline/generation.h"

#include "base/text.h"
#include "bundle/bundling.h"
#include "bundle/twin_macros.h"
#include "emit/emit.h"
#include "emit/jit.h"
#include "formats/depfile.h"
#include "fragments/linking.h"

#include <string.h>

/* `*bundled` gets the headers that --jit embeds. */
static Files emit_files(const Pipeline *pipeline, const char *folder, Strings *bundled) {
    Output *output = output_new(pipeline->plan, pipeline_emit_options(pipeline));
    if (pipeline->plan->spec->links.count) {
        FragmentRecord record =
            linking_run(pipeline->plan, &pipeline->options.probe, &pipeline->options.jit, bundled);
        emit_linked(output, &record);
    } else if (pipeline->options.jit.on) {
        Bundle bundle =
            bundling_run(pipeline->plan, &pipeline->options.probe, &pipeline->options.jit, bundled);
        emit_jit(output, &bundle);
        if (pipeline->plan->units.count)
            output->twin_macros =
                twin_macros_find(&pipeline->options.probe, pipeline->options.jit.flags, *bundled);
    }
    emit_core(output);
    for (size_t i = 0; i < output->files.count; i++)
        output->files.items[i].path = file_join(folder, output->files.items[i].path);
    return output->files;
}

/* The paths that the output depends on, some of them by their absence. */
static Strings inputs_of(const Pipeline *pipeline) {
    const PipelineOptions *options = &pipeline->options;
    Strings inputs = {0};
    text_append(&inputs, pipeline->plan->spec->files);
    if (options->pack.costs)
        *LIST_ADD(inputs) = options->pack.costs;
    text_append(&inputs, options->select.profiles);
    text_append(&inputs, options->probe.inputs->keys);
    return inputs;
}

/* Each input also gets an empty rule, so that Make survives its removal. */
static File depfile(const Spec *spec, Strings inputs, const char *folder, const char *path) {
    File file = {.path = path};
    Buffer empty_rules = {0};
    depfile_add_path(&file.content, file_join(folder, arena_format("%s.sources", spec->name)));
    buffer_add_char(&file.content, ':');
    for (size_t i = 0; i < inputs.count; i++) {
        if (!file_exists(inputs.items[i]))
            continue;
        const char *input = depfile_input(inputs.items[i]);
        buffer_add(&file.content, " \\\n  ");
        depfile_add_path(&file.content, input);
        depfile_add_path(&empty_rules, input);
        buffer_add(&empty_rules, ":\n");
    }
    buffer_format(&file.content, "\n\n%s", buffer_text(&empty_rules));
    return file;
}

static File line_file(const char *path, Strings lines) {
    File file = {.path = path};
    for (size_t i = 0; i < lines.count; i++)
        buffer_format(&file.content, "%s\n", lines.items[i]);
    return file;
}

Files generation_files(const Pipeline *pipeline, GenerationPaths paths, Map *watched) {
    Strings bundled = {0};
    Files files = emit_files(pipeline, paths.folder, &bundled);
    if (pipeline->packing.layout_path)
        *LIST_ADD(files) = packing_layout_file(&pipeline->packing, pipeline->plan);
    if (paths.depfile)
        *LIST_ADD(files) =
            depfile(pipeline->plan->spec, inputs_of(pipeline), paths.folder, paths.depfile);
    if (paths.bundle_list)
        *LIST_ADD(files) = line_file(paths.bundle_list, bundled);
    Strings all = inputs_of(pipeline);
    text_append(&all, bundled);
    for (size_t i = 0; i < files.count; i++)
        *LIST_ADD(all) = files.items[i].path;
    const char *here = file_resolve(".");
    for (size_t i = 0; i < all.count; i++)
        map_add(watched, file_join(here ? here : "", all.items[i]));
    return files;
}
