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

/* The place in a request of the field with this name. `*a` gets its axis. */
static uint32_t find_field(const Spec *spec, const instgen_axis *axes, const char *name,
                           Position at, uint32_t *a) {
    Strings names = {0};
    for (*a = 0; *a < spec->axis_count; ++*a) {
        const char *other = axis_key_name(&spec->axes[*a]);
        for (uint32_t k = 0; k < axes[*a].width; k++) {
            *LIST_ADD(names) = axes[*a].fields[k].name;
            if (text_equal(axes[*a].fields[k].name, name) || (other && text_equal(other, name)))
                return axes[*a].place + k;
        }
    }
    diag_fatal(at, "no axis is called '%s' (%s)%s", name, text_list(names),
               text_suggest(name, names));
}

/* Reads a number, an enumerator, a label or a spelling for the field `k` of an axis. */
static int64_t read_field(const Axis *axis, const instgen_axis *seen, uint32_t k, const char *text,
                          Position at) {
    instgen_asked_by asked_by = seen->fields[k].asked_by;
    int64_t number;
    if ((asked_by == INSTGEN_BY_INTEGER || asked_by == INSTGEN_BY_ENUMERATOR) &&
        text_to_integer(text, &number))
        return number;
    for (size_t e = 0; e < axis->enumerators.count; e++)
        if (text_equal(axis->enumerators.items[e].text, text))
            return axis->enumerators.items[e].number;
    if (asked_by == INSTGEN_BY_BOOLEAN && seen->width > 1 && text_is_among(text, " true false "))
        return text_equal(text, "true");
    return instgen_key(seen, axis_require_value(axis, text, at), k);
}

/* Reads the operands after the spec, each Axis=value, as the fields of a key. An axis with one
 * value may be left out, and so may one that a block ignores. */
static int64_t *read_request(const Spec *spec, const instgen_axis *axes, Strings words) {
    int64_t *request = NEW(int64_t, spec_field_count(spec));
    bool given[MAX_AXES] = {false};
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        Position at = source_start("argument", word);
        size_t length = strcspn(word, "=");
        if (!word[length])
            diag_fatal(at, "expected Axis=value, saw '%s'", word);
        uint32_t a, f = find_field(spec, axes, arena_copy(word, length), at, &a);
        if (given[f])
            diag_fatal(at, "%s is given twice", axes->fields[f].name);
        given[f] = true;
        request[f] = read_field(&spec->axes[a], &axes[a], f - axes[a].place, word + length + 1,
                                diag_advance(at, length + 1));
    }
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        for (uint32_t k = 0, f = axes[a].place; k < axes[a].width; k++, f++) {
            if (!given[f] && axes[a].count > 1 && !axes[a].may_be_ignored)
                diag_fatal(NOWHERE, "the request needs a value for %s (%s)", axes[a].fields[k].name,
                           axis_label_list(&spec->axes[a]));
            if (!given[f])
                request[f] = axes[a].count > 1 ? INT64_MIN : instgen_key(&axes[a], 0, k);
        }
    }
    return request;
}

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    const Plan *plan =
        pipeline_run(&given, spec_load_as(arguments->operands.items[0], given.language),
                     PROBE_A_SAMPLE)
            ->plan;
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
