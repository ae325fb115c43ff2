/* instgen headers */
#include "base/text.h"
#include "cli/options.h"
#include "pipeline/pipeline.h"
#include "probe/weigh.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOWN 20

static const Option options[] = {
    {"--top", "N", "list this many includes (default: 20)"}, {"--json", NULL, "print JSON"}, {0}};

/* A set of files. */
typedef struct {
    double seconds;
    size_t files;
} Weight;

typedef struct {
    const GraphFile *file;
    Weight saved;   /* what the unit would no longer read without it */
    Weight reached; /* all that it includes, but for the prelude */
} Include;

typedef struct {
    const Context *context;
    size_t rows;
    Weight all, prelude;
    LIST(Include) includes; /* dearest first */
} Report;

/* Adds the files that `from` leads to and that are not yet `visited`. */
static void visit(const IncludeGraph *graph, size_t from, bool *visited, Weight *weight) {
    if (visited[from])
        return;
    const GraphFile *file = &graph->files.items[from];
    visited[from] = true;
    weight->seconds += file->seconds;
    weight->files += from > GRAPH_PRELUDE;
    for (size_t i = 0; i < file->includes.count; i++)
        visit(graph, file->includes.items[i], visited, weight);
}

static int compare_includes(const void *left, const void *right) {
    double a = ((const Include *)left)->saved.seconds, b = ((const Include *)right)->saved.seconds;
    return (a < b) - (a > b);
}

static void weigh_includes(const IncludeGraph *graph, Report *report) {
    size_t count = graph->files.count;
    bool *in_prelude = NEW(bool, count), *visited = NEW(bool, count);
    visit(graph, GRAPH_PRELUDE, in_prelude, &report->prelude);
    report->all = report->prelude;
    visit(graph, GRAPH_UNIT, memcpy(visited, in_prelude, count * sizeof *visited), &report->all);
    for (size_t f = 0; f < count; f++) {
        if (!graph->files.items[f].places.count || in_prelude[f])
            continue;
        Include include = {.file = &graph->files.items[f]};
        visit(graph, f, memcpy(visited, in_prelude, count * sizeof *visited), &include.reached);
        /* What it leads to once everything that the unit reaches without it is taken. */
        memcpy(visited, in_prelude, count * sizeof *visited);
        visited[f] = true;
        visit(graph, GRAPH_UNIT, visited, &(Weight){0});
        visited[f] = false;
        visit(graph, f, visited, &include.saved);
        *LIST_ADD(report->includes) = include;
    }
    if (report->includes.count)
        qsort(report->includes.items, report->includes.count, sizeof(Include), compare_includes);
}

static const char *place_of(const Spec *spec, const GraphFile *file, size_t i) {
    return *file->places.items[i] ? file->places.items[i] : spec->path;
}

static void print_text(const Spec *spec, const Report *report, size_t most) {
    Strings flags = report->context->flags;
    printf("%s: a unit that includes %s%s%s (%s)\n", spec->name,
           report->context->headers.count ? text_join(report->context->headers, ", ") : "nothing",
           flags.count ? " with " : "", text_join(flags, " "), text_plural(report->rows, "row"));
    printf("clang reads %s in %.0f ms, of which the compiler's own prelude takes %.0f ms.\n\n"
           "  saved ms  share  files  alone ms  include\n",
           text_plural(report->all.files, "file"), 1e3 * report->all.seconds,
           1e3 * report->prelude.seconds);
    for (size_t i = 0; i < report->includes.count && i < most; i++) {
        const Include *include = &report->includes.items[i];
        size_t others = include->file->places.count - 1;
        printf("  %8.1f  %4.0f%%  %5zu  %8.1f  %s from %s%s\n", 1e3 * include->saved.seconds,
               100 * include->saved.seconds / report->all.seconds, include->saved.files,
               1e3 * include->reached.seconds, include->file->name,
               place_of(spec, include->file, 0),
               others ? arena_format(" and %zu more", others) : "");
    }
    if (report->includes.count > most)
        printf("  and %zu more, which --top lists\n", report->includes.count - most);
}

static void add_strings(Buffer *out, const char *key, Strings strings) {
    buffer_format(out, "\"%s\": [", key);
    for (size_t i = 0; i < strings.count; i++) {
        buffer_add(out, i ? ", " : "");
        buffer_add_json_string(out, strings.items[i]);
    }
    buffer_add(out, "], ");
}

static void print_json(const Spec *spec, const Report *report, size_t most) {
    Buffer out = {0};
    add_strings(&out, "headers", report->context->headers);
    add_strings(&out, "flags", report->context->flags);
    buffer_format(&out,
                  "\"rows\": %zu, \"files\": %zu, \"ms\": %.2f, \"prelude_ms\": %.2f, "
                  "\"includes\": [",
                  report->rows, report->all.files, 1e3 * report->all.seconds,
                  1e3 * report->prelude.seconds);
    for (size_t i = 0; i < report->includes.count && i < most; i++) {
        const Include *include = &report->includes.items[i];
        Strings places = {0};
        for (size_t p = 0; p < include->file->places.count; p++)
            *LIST_ADD(places) = place_of(spec, include->file, p);
        buffer_add(&out, i ? ",\n  {\"path\": " : "\n  {\"path\": ");
        buffer_add_json_string(&out, include->file->path);
        buffer_add(&out, ", ");
        add_strings(&out, "from", places);
        buffer_format(&out, "\"saved_ms\": %.2f, \"saved_files\": %zu, \"alone_ms\": %.2f}",
                      1e3 * include->saved.seconds, include->saved.files,
                      1e3 * include->reached.seconds);
    }
    printf(" {%s]}", out.text);
}

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    if (given.no_clang)
        diag_fatal(NOWHERE, "headers measures with libclang, which --no-clang forbids");
    bool json = option_flag(arguments, "--json");
    size_t most = option_count(arguments, "--top", UINT32_MAX);
    most = most ? most : json ? SIZE_MAX : SHOWN;
    const Pipeline *pipeline =
        pipeline_decide(&given, spec_load(arguments->operands.items[0]), PROBE_A_SAMPLE);
    const Plan *plan = pipeline->plan;
    size_t *rows = NEW(size_t, plan->contexts.list.count);
    for (size_t i = 0; i < plan->instances.count; i++)
        rows[plan->instances.items[i].context]++;
    LIST(Report) reports = {0};
    for (size_t c = 0; c < plan->contexts.list.count; c++) {
        if (!rows[c])
            continue;
        Report report = {.context = plan->contexts.list.items[c], .rows = rows[c]};
        IncludeGraph graph = weigh_headers(&pipeline->options.probe, report.context);
        facts_check_headers(
            plan->spec, &(Question){.error = graph.errors, .headers_failed = graph.errors != NULL});
        weigh_includes(&graph, &report);
        *LIST_ADD(reports) = report;
    }
    if (json)
        printf("{\"version\": 1, \"name\": \"%s\", \"groups\": [\n", plan->spec->name);
    for (size_t i = 0; i < reports.count; i++) {
        fputs(!i ? "" : json ? ",\n" : "\n", stdout);
        (json ? print_json : print_text)(plan->spec, &reports.items[i], most);
    }
    fputs(json ? "]}\n" : "", stdout);
    return EXIT_DONE;
}

const Command command_headers = {.name = "headers",
                                 .usage = "SPEC [--top N] [--json]",
                                 .summary = "Show which includes make up a unit's fixed cost",
                                 .examples = "instgen headers scan.json -I include --top 10\n",
                                 .least = 1,
                                 .most = 1,
                                 .options = {options, SPEC_OPTIONS},
                                 .run = run};
