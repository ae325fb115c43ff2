/* instgen explain */
#include "runtime/explain.h"
#include "base/source.h"
#include "base/text.h"
#include "cli/options.h"
#include "emit/axes.h"
#include "pipeline/pipeline.h"
#include "report/report.h"
#include "spec/row.h"

#include <stdio.h>
#include <string.h>

#define MESSAGE_BYTES 4096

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

/* The key's fields. An axis with one value may be left out. */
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

static bool is_valid(const void *plan, uint32_t row) {
    return plan_outcome(plan, row).state != ROW_INVALID;
}

static const char *describe_unknown(const Spec *spec, const instgen_axis *axes,
                                    const int64_t *request) {
    instgen_text text = {NEW(char, MESSAGE_BYTES), MESSAGE_BYTES, 0};
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        if (instgen_best_match(&axes[a], request[a]) == INSTGEN_NONE) {
            instgen_say(&text, "%s", text.length ? ". " : "");
            instgen_say_unknown(&text, &axes[a], request[a]);
        }
    }
    return text.text;
}

/* The usable rows that differ from this one on a single axis. */
static void print_neighbours(const Plan *plan, uint32_t number) {
    const Spec *spec = plan->spec;
    Row row = row_at(spec, number);
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        const Axis *axis = &spec->axes[a];
        Strings labels = {0};
        for (uint32_t value = 0; value < axis->count; value++) {
            RowState state = plan_outcome(plan, number + (value - row.at[a]) * axis->stride).state;
            if (state != ROW_INVALID && state != ROW_OMITTED)
                *LIST_ADD(labels) = axis_label(axis, value);
        }
        if (labels.count)
            printf("available with %s=%s\n", axis->name, text_list(labels));
    }
}

static void print_row(const Plan *plan, uint32_t row) {
    const Spec *spec = plan->spec;
    Outcome outcome = plan_outcome(plan, row);
    const Instance *instance = plan_instance(plan, outcome.target);
    printf("row       %s\nstate     %s\n", row_name(spec, row), plan_state_name(outcome.state));
    if (outcome.state != ROW_BUILT)
        printf("reason    %s\n", plan_why(plan, row));
    if (outcome.target != row)
        printf("target    %s\n", row_name(spec, outcome.target));
    if (!instance) {
        print_neighbours(plan, row);
        return;
    }
    printf("instance  %s\n", instance_spell(spec, instance->row).name);
    if (instance->unit != NONE)
        printf("unit      %s\n", plan_unit_file(spec, plan->units.items[instance->unit].number));
}

static int run(const Arguments *arguments) {
    PipelineOptions given = options_read(arguments);
    const Plan *plan =
        pipeline_run(&given, spec_load(arguments->operands.items[0]), PROBE_A_SAMPLE)->plan;
    const instgen_axis *axes = axes_describe(plan->spec);
    const int64_t *request = read_request(plan->spec, axes, arguments->operands);
    uint32_t row = instgen_locate(axes, plan->spec->axis_count, request, is_valid, plan);
    if (option_flag(arguments, "--json")) {
        Buffer members = {0};
        if (row == INSTGEN_NONE) {
            buffer_add(&members, "\"state\": \"unknown\", \"reason\": ");
            buffer_add_json_string(&members, describe_unknown(plan->spec, axes, request));
        } else {
            report_row_json(plan, row, &members);
        }
        printf("{\"version\": 1, %s}\n", members.text);
    } else if (row == INSTGEN_NONE) {
        printf("state     unknown value\nreason    %s\n",
               describe_unknown(plan->spec, axes, request));
    } else {
        print_row(plan, row);
    }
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
