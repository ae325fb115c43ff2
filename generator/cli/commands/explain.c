/* instgen explain */
#include "base/source.h"
#include "base/text.h"
#include "cli/options.h"
#include "emit/axes.h"
#include "pipeline/pipeline.h"
#include "report/explain_report.h"
#include "spec/row.h"

#include <string.h>

static const Option options[] = {{"--json", NULL, "print JSON"}, {0}};

/* The axis with this name, or with a key of this name. */
static uint32_t find_axis(const Spec *spec, const char *name, Position at) {
    Strings names = axis_names(spec);
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        const Axis *axis = &spec->axes[a];
        if (text_equal(axis->name, name) || (axis->key && text_equal(axis->key->name, name)))
            return a;
    }
    diag_fatal(at, "no axis is called '%s' (%s)%s", name, text_list(names),
               text_suggest(name, names));
}

/* Reads the operands after the spec, each Axis=value, as the fields of a key. An axis with one
 * value may be left out. */
static int64_t *read_request(const Spec *spec, const instgen_axis *axes, Strings words) {
    int64_t *request = NEW(int64_t, spec->axis_count);
    bool given[MAX_AXES] = {false};
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        Position at = source_start("argument", word);
        size_t length = strcspn(word, "=");
        if (!word[length])
            diag_fatal(at, "expected Axis=value, saw '%s'", word);
        uint32_t a = find_axis(spec, arena_copy(word, length), at);
        if (given[a])
            diag_fatal(at, "%s is given twice", spec->axes[a].name);
        given[a] = true;
        const char *value = word + length + 1;
        if (axes[a].asked_by != INSTGEN_BY_INTEGER || !text_to_integer(value, &request[a]))
            request[a] = instgen_value(
                &axes[a], axis_require_value(&spec->axes[a], value, diag_advance(at, length + 1)));
    }
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        if (!given[a] && axes[a].count > 1)
            diag_fatal(NOWHERE, "the request needs a value for %s (%s)", axes[a].name,
                       axis_label_list(&spec->axes[a]));
        request[a] = given[a] ? request[a] : instgen_value(&axes[a], 0);
    }
    return request;
}

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    const Plan *plan =
        pipeline_run(&given, spec_load(arguments->operands.items[0]), PROBE_A_SAMPLE)->plan;
    const instgen_axis *axes = axes_describe(plan->spec);
    const int64_t *request = read_request(plan->spec, axes, arguments->operands);
    (option_flag(arguments, "--json") ? explain_report_json : explain_report)(plan, axes, request);
    return EXIT_DONE;
}

const Command command_explain = {.name = "explain",
                                 .usage = "SPEC Axis=value...",
                                 .summary = "Say what becomes of one request, and why",
                                 .examples =
                                     "instgen explain scan.json T=float Capacity=10 Precomp=true\n",
                                 .least = 1,
                                 .most = SIZE_MAX,
                                 .options = {options, SPEC_OPTIONS},
                                 .run = run};
