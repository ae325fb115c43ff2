#include "pipeline/sample_build.h"

#include "base/os.h"
#include "base/process.h"
#include "base/text.h"
#include "cost/ptx.h"
#include "emit/emit.h"
#include "emit/unit_flags.h"
#include "probe/build_flags.h"
#include "toolchain/toolkit.h"

#include <stdlib.h>
#include <string.h>

/* A copy of the plan, in which the samples are the only units. */
static const Plan *plan_of_samples(const Plan *whole, const Observation *units, size_t count) {
    Plan *plan = NEW(Plan, 1);
    *plan = *whole;
    plan->instances.items = NEW(Instance, whole->instances.count);
    for (size_t i = 0; i < whole->instances.count; i++) {
        plan->instances.items[i] = whole->instances.items[i];
        plan->instances.items[i].unit = NONE;
    }
    memset(&plan->units, 0, sizeof plan->units);
    for (uint32_t u = 0; u < count; u++) {
        Unit unit = {.number = u, .context = units[u].context};
        for (size_t r = 0; r < units[u].rows.count; r++) {
            Instance *instance = plan_instance(plan, units[u].rows.items[r]);
            Spelling *spelling = NEW(Spelling, 1);
            *spelling = instance_spell(plan->spec, instance->row);
            instance->spelling = spelling;
            instance->unit = u;
            *LIST_ADD(unit.instances) = (uint32_t)(instance - plan->instances.items);
        }
        *LIST_ADD(plan->units) = unit;
    }
    return plan;
}

/* The length of a kernel in the PTX hints at its cost, so cost/ptx.c needs each row's kernel. */
static void name_kernels(const Plan *plan, const Unit *unit, Buffer *text) {
    Scope *scope = scope_new(NULL);
    for (size_t i = 0; i < unit->instances.count; i++) {
        const Spelling *spelling = plan->instances.items[unit->instances.items[i]].spelling;
        Scope *kernel = scope_add(scope, "instances");
        scope_set(kernel, "slot", arena_format(PTX_SAMPLE_SLOT "%zu", i));
        scope_set(kernel, "address", spelling->address);
        scope_set(kernel, "template_id", spelling->text);
    }
    template_render(text, "kernel_names.cu", scope);
}

static Files emit_samples(const void *context, const Observation *units, size_t count) {
    const Pipeline *pipeline = context;
    const Plan *plan = plan_of_samples(pipeline->plan, units, count);
    Output *output = output_new(plan, pipeline_emit_options(pipeline));
    emit_mode(output);
    output->files = (Files){0};
    emit_units(output);
    bool has_ptx = plan->spec->kind == KIND_KERNEL && plan->spec->is_cuda &&
                   pipeline->options.mode != MODE_DEFERRED;
    for (size_t u = 0; has_ptx && u < count; u++)
        if (units[u].rows.count)
            name_kernels(plan, &plan->units.items[u], &output->files.items[u].content);
    return output->files;
}

static const char *find_compiler(const Pipeline *pipeline) {
    const ProbeOptions *probe = &pipeline->options.probe;
    if (pipeline->plan->spec->is_cuda) {
        const char *nvcc = toolkit_nvcc(toolkit_find(probe->cuda_path));
        if (!nvcc)
            diag_fatal(
                NOWHERE,
                "calibrate needs nvcc; put it on PATH, or name the toolkit with --cuda-path");
        return nvcc;
    }
    const char *usual = pipeline->plan->spec->is_hip ? "hipcc" : "c++";
    const char *name = probe->compiler ? probe->compiler : usual, *path = process_find(name);
    if (!path)
        diag_fatal(NOWHERE, "cannot find the compiler %s; name one with --compiler", name);
    return path;
}

SampleBuild sample_build_new(const Pipeline *pipeline, Strings flags) {
    const ProbeOptions *probe = &pipeline->options.probe;
    bool is_cuda = pipeline->plan->spec->is_cuda;
    Strings words = build_flags_shared(probe, flags_driver(is_cuda));
    text_append(&words, flags);
    Flags given = flags_parse(flags_driver(is_cuda), words);
    Strings command = {0};
    if (pipeline->options.mode == MODE_DEFERRED) {
        const char *self = os_self_path();
        *LIST_ADD(command) = self ? self : "instgen";
        text_append(&command, text_split("defer --", " "));
    }
    *LIST_ADD(command) = find_compiler(pipeline);
    if (is_cuda)
        *LIST_ADD(command) = "-forward-unknown-to-host-compiler";
    if (is_cuda && probe->compiler && !flags_value(given, "-ccbin"))
        *LIST_ADD(command) = arena_format("-ccbin=%s", probe->compiler);
    /* nvcc's -std has no GNU dialects, but gnu++17 is what it does without one. */
    if (!flags_value(given, "-std") && !(is_cuda && text_equal(probe->standard, "gnu++17")))
        *LIST_ADD(command) = is_cuda ? arena_format("-std=c%s", strchr(probe->standard, '+'))
                                     : arena_format("-std=%s", probe->standard);
    if (!probe->target_flags.count && !flags_value(given, "-O"))
        *LIST_ADD(command) = "-O3";
    *LIST_ADD(command) = is_cuda ? "-Xcompiler=-fPIC" : "-fPIC";
    *LIST_ADD(command) = "-w";
    if (pipeline->plan->architectures.count) /* each sample gets those of its context */
        words = flags_words(flags_without(given, FLAG_SETS_ARCHITECTURE));
    text_append(&command, words);
    return (SampleBuild){pipeline->plan, pipeline->options.mode, command, emit_samples,
                         pipeline,       unit_flags_of};
}
