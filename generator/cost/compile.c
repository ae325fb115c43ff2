#include "cost/compile.h"

#include "base/os.h"
#include "base/process.h"
#include "base/source.h"
#include "base/text.h"
#include "cost/ptx.h"
#include "formats/nvcc_time.h"
#include "pack/cost_table.h"
#include "spec/row.h"
#include "toolchain/flags.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_FILE ((size_t)1 << 30)
/* How much of a failed compile's output is shown. */
#define OUTPUT_SHOWN 4000

/* What a child reports, ahead of the compiler's output. */
typedef struct {
    int status;
    double start, end, cpu, mib;
} Measurement;

typedef struct {
    const SampleBuild *build;
    Observation *units;
    const char *scratch;
    size_t count, ended;
    const char *failure; /* the first, as a message */
} Round;

static const char *folder_of(const Round *round, size_t unit) {
    return arena_format("%s/%zu", round->scratch, unit);
}

static const char *source_of(const Round *round, size_t unit) {
    return file_join(folder_of(round, unit),
                     arena_format("u.%s", spec_extension(round->build->plan->spec)));
}

static const Context *context_of(const Round *round, size_t unit) {
    return round->build->plan->contexts.list.items[round->units[unit].context];
}

static void add_mode_flags(Mode mode, const char *folder, Strings *command) {
    switch (mode) {
    case MODE_DEFERRED: /* there is no PTX to keep, and --keep would compile the unit whole */
        return;
    case MODE_OBJECTS:
        break;
    case MODE_DEVICE:
        *LIST_ADD(*command) = "-fatbin";
        /* As in cmake/device.cmake: the host's pass for -MD then skips cuda_runtime.h. */
        if (!flags_find(flags_parse(DRIVER_NVCC, flags_add_environment(*command)),
                        FLAG_FORCES_INCLUDE | FLAG_READS_FILE))
            *LIST_ADD(*command) = "-D__CUDA_RUNTIME_H__";
        break;
    }
    const char *words[] = {"--keep", "--keep-dir", folder};
    text_append(command, (Strings){words, COUNT_OF(words), 0});
}

static void add_nvcc_flags(const Round *round, size_t unit, Strings *command) {
    Archs archs = context_of(round, unit)->architectures;
    for (const Arch *arch = archs.items; arch < archs.items + archs.count; arch++) {
        const char *name = arch_name(*arch);
        Buffer code = {0};
        if (arch->real)
            buffer_format(&code, "sm_%s", name);
        if (arch->ptx)
            buffer_add_item(&code, ",", arena_format("compute_%s", name));
        *LIST_ADD(*command) =
            arena_format("--generate-code=arch=compute_%s,code=[%s]", name, buffer_text(&code));
    }
    const char *folder = folder_of(round, unit);
    add_mode_flags(round->build->mode, folder, command);
    *LIST_ADD(*command) = "--time";
    *LIST_ADD(*command) = file_join(folder, "time.csv");
}

static Strings command_of(const Round *round, size_t unit) {
    Strings command = {0};
    text_append(&command, round->build->command);
    text_append(&command, round->build->flags_of(context_of(round, unit)));
    if (round->build->plan->spec->is_cuda)
        add_nvcc_flags(round, unit, &command);
    text_append(&command, arch_offload_flags(context_of(round, unit)->architectures));
    const char *folder = folder_of(round, unit);
    const char *words[] = {"-MD",
                           "-MF",
                           file_join(folder, "u.d"),
                           "-c",
                           source_of(round, unit),
                           "-o",
                           file_join(folder, "unit.o")};
    text_append(&command, (Strings){words, COUNT_OF(words), 0});
    return command;
}

static void run_compiler(void *context, size_t unit, Buffer *result) {
    const Round *round = context;
    Measurement measured = {.status = -1, .start = os_clock()};
    Buffer output = {0};
    /* A compiler cache, which may stand in for the compiler on PATH, would hide the cost. */
    os_set_variable("CCACHE_DISABLE", "1");
    if (!round->failure)
        measured.status = process_run(command_of(round, unit), &output);
    measured.end = os_clock();
    measured.cpu = os_children_usage(&measured.mib);
    buffer_add_bytes(result, &measured, sizeof measured);
    buffer_add(result, buffer_text(&output));
}

/* Whether a phase of nvcc belongs to the pass of an architecture, such as sm_90. Some of the host's
 * phases are marked with an architecture too. */
static bool is_in_pass(const NvccPhase *phase, const char *pass, bool is_only_architecture) {
    const char *own = strchr(phase->architecture, '_'), *wanted = strchr(pass, '_');
    if (!own || !wanted || strstr(phase->name, "cudafe") || strstr(phase->name, "(compiling)"))
        return false;
    return is_only_architecture || text_equal(own, wanted);
}

/* Each pass's share of the compile, by nvcc's own clock; equal shares if there is none. */
static double *shares_of(const char *folder, Strings passes) {
    double *shares = NEW(double, passes.count), total = 0;
    size_t hosts = text_equal(passes.items[0], COSTS_HOST);
    const char *path = file_join(folder, "time.csv");
    NvccCompiles compiles = file_exists(path)
                                ? nvcc_time_parse(source_read(path, LARGEST_FILE, NOWHERE))
                                : (NvccCompiles){0};
    for (size_t i = 0; compiles.count && i < compiles.items[0].phases.count; i++) {
        const NvccPhase *phase = &compiles.items[0].phases.items[i];
        size_t p = hosts;
        while (p < passes.count && !is_in_pass(phase, passes.items[p], passes.count == hosts + 1))
            p++;
        if (p == passes.count && !hosts)
            continue;
        shares[p < passes.count ? p : 0] += phase->milliseconds;
        total += phase->milliseconds;
    }
    for (size_t p = 0; p < passes.count; p++)
        shares[p] = total > 0 ? shares[p] / total : 1 / (double)passes.count;
    return shares;
}

static double *weights_of(const char *folder, const char *pass, size_t rows) {
    const char *number = strchr(pass, '_');
    Buffer ptx = {0};
    if (!number || !rows ||
        (file_read(arena_format("%s/u.compute%s.ptx", folder, number), LARGEST_FILE, &ptx) &&
         file_read(file_join(folder, "u.ptx"), LARGEST_FILE, &ptx)))
        return NULL;
    return ptx_weights(buffer_text(&ptx), rows);
}

static void add_readings(const Round *round, size_t index, Measurement measured) {
    Observation *unit = &round->units[index];
    const char *folder = folder_of(round, index);
    Strings passes = cost_table_passes(context_of(round, index), round->build->mode);
    const double *shares = shares_of(folder, passes);
    double *weights = NULL;
    for (size_t p = 0; p < passes.count; p++) {
        weights = weights_of(folder, passes.items[p], unit->rows.count);
        *LIST_ADD(unit->readings) = (Reading){passes.items[p], shares[p] * measured.cpu, weights};
    }
    /* The host only wraps a kernel, at the same cost for each. */
    if (weights && mode_compiles_host_code(round->build->mode)) {
        double *equal = unit->readings.items[0].weights = NEW(double, unit->rows.count);
        for (size_t r = 0; r < unit->rows.count; r++)
            equal[r] = 1;
    }
    *LIST_ADD(unit->readings) = (Reading){COSTS_MEMORY, measured.mib, weights};
    unit->start = measured.start;
    unit->end = measured.end;
}

static const char *describe_failure(const Round *round, size_t unit, const char *output) {
    RowList rows = round->units[unit].rows;
    const char *what = !rows.count
                           ? "the headers alone"
                           : arena_format("%s, from %s", text_plural(rows.count, "row"),
                                          row_name(round->build->plan->spec, rows.items[0]));
    return arena_format("a sample does not compile (%s); give calibrate the build's -I, -D and "
                        "--target-flag options\n%s\n%.*s",
                        what, text_join(command_of(round, unit), " "), OUTPUT_SHOWN,
                        *output ? text_trim(output) : "the compiler did not run, or was killed");
}

static void collect(void *context, size_t unit, const Buffer *result) {
    Round *round = context;
    Measurement measured = {.status = -1};
    bool whole = result && result->length >= sizeof measured;
    if (whole)
        memcpy(&measured, result->text, sizeof measured);
    if (!measured.status)
        add_readings(round, unit, measured);
    else if (!round->failure)
        round->failure = describe_failure(round, unit, whole ? result->text + sizeof measured : "");
    file_remove_folder(folder_of(round, unit));
    if (os_is_terminal(stderr))
        fprintf(stderr, "\r\033[K%s",
                ++round->ended < round->count
                    ? arena_format("compiled %zu of %zu samples", round->ended, round->count)
                    : "");
}

static const char *make_scratch(void) {
    const char *scratch = os_make_scratch();
    if (!scratch)
        diag_fatal(NOWHERE, "cannot create a folder in TMPDIR or /tmp: %s", strerror(errno));
    return scratch;
}

void compile_units(const SampleBuild *build, Observation *units, size_t count, size_t width) {
    Files files = build->emit(build->context, units, count);
    Round round = {.build = build, .units = units, .scratch = make_scratch(), .count = count};
    for (size_t u = 0; u < count; u++)
        files.items[u].path = source_of(&round, u);
    file_write_all(files.items, count);
    process_run_some_tasks(&(Tasks){count, run_compiler, collect, &round}, width);
    os_remove_folder(round.scratch);
    if (round.failure)
        diag_fatal(NOWHERE, "%s", round.failure);
}
