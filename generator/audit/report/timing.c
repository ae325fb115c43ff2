#include "audit/report/timing.h"

#include "base/source.h"
#include "base/text.h"
#include "formats/ninja_log.h"
#include "formats/nvcc_time.h"

#include <math.h>
#include <string.h>

#define LARGEST_LOG ((size_t)256 << 20)

/* An outlier takes this many times the median compile of its language, and this much longer. */
enum { OUTLIER_TIMES = 3, OUTLIER_MARGIN_MS = 1000 };

/* The first lane of the timeline that is free when a command starts. */
typedef LIST(uint64_t) Lanes;

static size_t take_lane(Lanes *lanes, const NinjaCommand *command) {
    size_t lane = 0;
    while (lane < lanes->count && lanes->items[lane] > command->start_ms)
        lane++;
    *(lane == lanes->count ? LIST_ADD(*lanes) : &lanes->items[lane]) = command->end_ms;
    return lane;
}

/* Describes the run with the most work in it, since the last is often a rebuild of one file. */
static void add_runs(json_t *build, const NinjaLog *log) {
    json_t *commands = json_array();
    uint64_t most = 0, all = 0;
    for (size_t i = 0; i < log->commands.count;) {
        const NinjaCommand *first = &log->commands.items[i];
        uint64_t work = 0, end = 0;
        Lanes lanes = {0};
        for (; i < log->commands.count && log->commands.items[i].run == first->run; i++) {
            const NinjaCommand *command = &log->commands.items[i];
            json_t *entry = document_add_named(commands, command->outputs.items[0]);
            document_set_count(entry, "ms", command->end_ms - command->start_ms);
            document_set_count(entry, "start_ms", command->start_ms);
            document_set_count(entry, "run", command->run + 1);
            document_set_count(entry, "lane", take_lane(&lanes, command));
            work += command->end_ms - command->start_ms;
            end = command->end_ms > end ? command->end_ms : end;
        }
        all += work;
        if (work < most)
            continue;
        most = work;
        document_set_count(build, "run", first->run + 1);
        document_set_count(build, "wall_ms", end - first->start_ms);
        document_set_count(build, "ms", work);
        document_set_ratio(build, "parallelism", work, end - first->start_ms);
        document_set_count(build, "peak_jobs", lanes.count);
    }
    document_set_count(build, "runs", log->runs);
    document_set_count(build, "all_runs_ms", all);
    document_rank(commands, "ms");
    json_object_set_new(build, "commands", commands);
}

/* 1 for a CUDA compile, 2 for another compile, and 0 for a link or anything else. */
static int compile_class(const char *output) {
    if (text_ends_with(output, ".cu.o") || text_ends_with(output, ".hip.o") ||
        text_ends_with(output, ".fatbin") || text_ends_with(output, ".cubin"))
        return 1;
    return text_ends_with(output, ".o") ? 2 : 0;
}

static void add_outliers(json_t *build) {
    json_t *outliers = document_list(build, "outliers");
    for (int class = 1; class <= 2; class ++) {
        json_t *compiles = json_array();
        foreach (command, json_object_get(build, "commands"))
            if (compile_class(document_text(command, "name")) == class)
                json_array_append(compiles, command);
        double median =
            document_number(json_array_get(compiles, json_array_size(compiles) / 2), "ms");
        foreach (compile, compiles) {
            double ms = document_number(compile, "ms");
            if (ms < OUTLIER_TIMES * median || ms < median + OUTLIER_MARGIN_MS)
                continue;
            json_t *outlier = document_add_named(outliers, document_text(compile, "name"));
            document_set_count(outlier, "ms", (uint64_t)ms);
            document_set_count(outlier, "median_ms", (uint64_t)median);
        }
    }
    document_rank(outliers, "ms");
}

/* Adds to the time of the list's entry with this key. */
static json_t *add_time(json_t *list, Map *keys, const char *key, const char *name, double ms) {
    if (map_add(keys, key))
        document_add_named(list, name);
    json_t *entry = json_array_get(list, map_find(keys, key));
    json_object_set_new(entry, "ms",
                        json_real(round((document_number(entry, "ms") + ms) * 1e3) / 1e3));
    return entry;
}

/* nvcc gives two phases of the host's code the name of an architecture. */
static const char *architecture_of(const NvccPhase *phase) {
    const char *number = strchr(phase->architecture, '_');
    if (!number || text_starts_with(phase->name, "cudafe") ||
        text_ends_with(phase->name, "(compiling)"))
        return "host";
    return arena_format("sm%s", number);
}

static void add_phases(json_t *report, Strings files) {
    json_t *phases = document_list(report, "phases"), *compiles = document_list(report, "compiles");
    Map phase_keys = {0}, sources = {0};
    double total = 0;
    for (size_t f = 0; f < files.count; f++) {
        NvccCompiles list = nvcc_time_parse(source_read(files.items[f], LARGEST_LOG, NOWHERE));
        for (size_t c = 0; c < list.count; c++)
            for (size_t p = 0; p < list.items[c].phases.count; p++) {
                const NvccPhase *phase = &list.items[c].phases.items[p];
                const char *architecture = architecture_of(phase), *source = list.items[c].source;
                json_t *entry =
                    add_time(phases, &phase_keys, arena_format("%s %s", architecture, phase->name),
                             phase->name, phase->milliseconds);
                document_set_text(entry, "architecture", architecture);
                add_time(compiles, &sources, arena_format("%zu %s", f, source), source,
                         phase->milliseconds);
                total += phase->milliseconds;
            }
    }
    foreach (phase, phases)
        document_set_ratio(phase, "share", (uint64_t)(document_number(phase, "ms") * 1e3),
                           (uint64_t)(total * 1e3));
    document_rank(phases, "ms");
    document_rank(compiles, "ms");
}

void timing_report(json_t *report, const Inputs *inputs) {
    json_t *builds = document_list(report, "builds");
    for (size_t i = 0; i < inputs->ninja_logs.count; i++) {
        const char *path = inputs->ninja_logs.items[i];
        const NinjaLog *log = ninja_log_parse(source_read(path, LARGEST_LOG, NOWHERE));
        if (!log->commands.count)
            continue;
        json_t *build = document_add_named(builds, path);
        add_runs(build, log);
        add_outliers(build);
    }
    document_rank(builds, "all_runs_ms");
    add_phases(report, inputs->nvcc_times);
}

json_t *timing_trace(const json_t *report) {
    json_t *events = json_array();
    Map processes = {0};
    foreach (build, json_object_get(report, "builds"))
        foreach (command, json_object_get(build, "commands")) {
            const char *run = arena_format("%s, run %.0f", document_text(build, "name"),
                                           document_number(command, "run"));
            bool is_new = map_add(&processes, run);
            json_int_t process = (json_int_t)map_find(&processes, run) + 1;
            if (is_new)
                json_array_append_new(events,
                                      json_pack("{ss ss sI s{ss}}", "name", "process_name", "ph",
                                                "M", "pid", process, "args", "name", run));
            json_array_append_new(
                events, json_pack("{sO ss sf sf sI sO}", "name", json_object_get(command, "name"),
                                  "ph", "X", "ts", document_number(command, "start_ms") * 1e3,
                                  "dur", document_number(command, "ms") * 1e3, "pid", process,
                                  "tid", json_object_get(command, "lane")));
        }
    return json_pack("{si so}", "version", REPORT_VERSION, "traceEvents", events);
}
