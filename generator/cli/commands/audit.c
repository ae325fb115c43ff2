/* instgen audit */
#include "cli/command.h"

#ifdef INSTGEN_AUDIT_LACKS

static int run(const Arguments *arguments) {
    (void)arguments;
    diag_fatal(NOWHERE, "this instgen was built without " INSTGEN_AUDIT_LACKS
                        ", which the audit needs; install what is missing and build it again");
}

#else

#include "audit/audit.h"
#include "audit/report/compare.h"
#include "audit/report/timing.h"
#include "audit/show/formats.h"
#include "base/file.h"
#include "base/os.h"
#include "base/source.h"
#include "base/text.h"
#include "toolchain/arch.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define LARGEST_BASELINE ((size_t)256 << 20)
#define DEFAULT_ROWS 10
#define DEFAULT_TEMPLATES 3

static void show_json(Buffer *out, const json_t *report, Extent extent) {
    (void)extent;
    buffer_add(out, document_dump(report, JSON_INDENT(2)));
    buffer_add_char(out, '\n');
}

static void show_baseline(Buffer *out, const json_t *report, Extent extent) {
    show_json(out, compare_baseline(report), extent);
}

static void show_trace(Buffer *out, const json_t *report, Extent extent) {
    show_json(out, timing_trace(report), extent);
}

static void show_first_spec(Buffer *out, const json_t *report, Extent extent) {
    const json_t *spec = json_object_get(json_object_get(report, "first_spec"), "spec");
    if (!spec)
        diag_fatal(NOWHERE,
                   "--first-spec: no kernel template%s can get a spec; each has one already, has a "
                   "single instance, or has arguments that a spec cannot list, such as a lambda",
                   extent.filter ? arena_format(" with '%s' in its name", extent.filter) : "");
    show_json(out, spec, extent);
}

static const struct {
    const char *option;
    void (*show)(Buffer *out, const json_t *report, Extent extent);
} outputs[] = {{"--json", show_json},
               {"--csv", show_csv},
               {"--markdown", show_markdown},
               {"--html", show_html},
               {"--trace", show_trace},
               {"--save-baseline", show_baseline},
               {"--first-spec", show_first_spec}};

static bool is_standard_output(const char *path) {
    return path && (!*path || text_equal(path, "-"));
}

/* Takes nvcc's names and CMake's: sm_90a, compute_90, 90-real. */
static Strings read_architectures(const Arguments *arguments) {
    const char *text = text_join(option_list(arguments, "--arch"), ",");
    Strings items = text_split(text, ",; "), names = {0};
    Archs list = {0};
    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.items[i];
        bool has_prefix = text_starts_with(item, "sm_") || text_starts_with(item, "compute_");
        if (!arch_add(&list, has_prefix ? strchr(item, '_') + 1 : item))
            diag_fatal(NOWHERE, "--arch takes architectures such as 90, 90a or sm_100f, not '%s'",
                       item);
    }
    if (option_flag(arguments, "--arch") && !list.count)
        diag_fatal(NOWHERE, "--arch needs at least one architecture");
    for (size_t i = 0; i < list.count; i++)
        *LIST_ADD(names) = arch_name(list.items[i]);
    return names;
}

static Audit read_audit(const Arguments *arguments) {
    Audit audit = {.architectures = read_architectures(arguments),
                   .profiles = option_list(arguments, "--profile"),
                   .headers = option_list(arguments, "--header"),
                   .filter = option_text(arguments, "--template")};
    const char *baseline = option_text(arguments, "--baseline");
    for (BudgetKind kind = 0; kind < BUDGET_KINDS; kind++) {
        const char *text = option_text(arguments, budget_option(kind));
        if (text)
            *LIST_ADD(audit.budgets) = budget_parse(kind, text);
        if (text && budget_is_growth(kind) && !baseline)
            diag_fatal(NOWHERE, "%s needs --baseline", budget_option(kind));
    }
    audit.baseline = baseline ? source_read(baseline, LARGEST_BASELINE, NOWHERE) : NULL;
    Strings manifests = option_list(arguments, "--manifest");
    for (size_t i = 0; i < manifests.count; i++)
        inputs_add_manifest(&audit.inputs, manifests.items[i]);
    for (size_t i = 0; i < arguments->operands.count; i++)
        inputs_add(&audit.inputs, arguments->operands.items[i]);
    const Inputs *inputs = &audit.inputs;
    bool needs_binary =
        inputs->manifests.count || audit.budgets.count || baseline || audit.profiles.count;
    if (!inputs->binaries.count &&
        (needs_binary || (!inputs->ninja_logs.count && !inputs->nvcc_times.count)))
        diag_fatal(NOWHERE, "there is no object, library, executable, cubin or fatbin in %s",
                   text_list(arguments->operands));
    if (option_flag(arguments, "--trace") && !inputs->ninja_logs.count)
        diag_fatal(NOWHERE, "--trace needs a .ninja_log, or a build folder that has one");
    return audit;
}

static bool is_same_file(const char *path, const char *other) {
    OsStatus a = os_stat(path), b = os_stat(other ? other : "");
    return !a.error && !b.error && a.device == b.device && a.number == b.number;
}

static bool is_given(const Arguments *arguments, const char *option, const char *path) {
    Strings files = option_list(arguments, option);
    for (size_t i = 0; i < files.count; i++)
        if (is_same_file(path, files.items[i]))
            return true;
    return false;
}

/* Refuses outputs that would run into each other, or replace an input. */
static void check_outputs(const Arguments *arguments) {
    Map paths = {0};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *path = option_text(arguments, outputs[i].option);
        if (path && !map_add(&paths, is_standard_output(path) ? "-" : path))
            diag_fatal(NOWHERE, "%s and another option both write to %s", outputs[i].option,
                       is_standard_output(path) ? "standard output" : path);
        if (!path || is_standard_output(path))
            continue;
        bool is_baseline = is_same_file(path, option_text(arguments, "--baseline"));
        if (inputs_recognize(path) || is_given(arguments, "--profile", path) ||
            is_given(arguments, "--header", path) ||
            (is_baseline && outputs[i].show != show_baseline))
            diag_fatal(
                NOWHERE,
                "%s would overwrite %s, which is an input; it takes the name of a file to write",
                outputs[i].option, path);
    }
}

/* A rename would replace a hard link, a pipe or a device, so those are written in place. So is the
 * file that /dev/stdout may lead to. */
static void write_file(const File *file) {
    OsStatus status =
        text_starts_with(file->path, "/dev/") ? os_stat_link(file->path) : os_stat(file->path);
    if (status.kind == OS_ABSENT || (status.kind == OS_FILE && status.names == 1)) {
        file_write_all(file, 1);
        return;
    }
    FILE *stream = fopen(file->path, "w");
    if (!stream || fputs(buffer_text(&file->content), stream) < 0 || fclose(stream) != 0)
        diag_fatal(NOWHERE, "cannot write %s: %s", file->path, strerror(errno));
}

/* Incomplete counts are no baseline, and growth that failed must fail again on the next run. */
static bool may_save_baseline(const Arguments *arguments, const json_t *report, const char *path) {
    const char *reason = NULL;
    if (document_number(json_object_get(report, "totals"), "unreadable") > 0)
        reason = "the counts are incomplete";
    foreach (budget, json_object_get(report, "budgets"))
        if (json_object_get(budget, "message") &&
            is_same_file(path, option_text(arguments, "--baseline")))
            reason = "a budget is exceeded";
    if (reason)
        diag_warn(NOWHERE, "the baseline is not saved to %s, since %s", path, reason);
    return !reason;
}

static void check_filter(const json_t *report, const char *filter) {
    static const char *const lists[] = {"templates", "host_templates"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        foreach (template, json_object_get(report, lists[i]))
            if (strstr(document_text(template, "name"), filter))
                return;
    diag_warn(NOWHERE, "--template: no template's name contains '%s'; names have no arguments",
              filter);
}

static void write_outputs(const Arguments *arguments, const json_t *report, Extent extent) {
    Buffer printed = {0};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *path = option_text(arguments, outputs[i].option);
        if (!path ||
            (outputs[i].show == show_baseline && !may_save_baseline(arguments, report, path)))
            continue;
        File file = {.path = path};
        outputs[i].show(is_standard_output(path) ? &printed : &file.content, report, extent);
        if (!is_standard_output(path))
            write_file(&file);
    }
    if (!printed.length)
        show_terminal(&printed, report, extent);
    fputs(buffer_text(&printed), stdout);
    fflush(stdout);
}

/* Says on standard error what must not be missed, and returns the exit status. */
static int conclude(const json_t *report) {
    int status = EXIT_DONE;
    foreach (finding, json_object_get(report, "findings")) {
        const char *kind = document_text(finding, "kind"),
                   *message = document_text(finding, "message");
        if (text_equal(kind, "link_limit"))
            diag_warn(NOWHERE, "%s: %s", document_text(finding, "name"), message);
    }
    foreach (finding, json_object_get(report, "findings"))
        if (text_equal(document_text(finding, "kind"), "unreadable"))
            diag_fatal(NOWHERE, "%s; so the counts are incomplete",
                       json_string_value(json_array_get(json_object_get(finding, "items"), 0)));
    foreach (budget, json_object_get(report, "budgets"))
        if (json_object_get(budget, "message")) {
            fprintf(stderr, "instgen: over budget: %s\n", document_text(budget, "message"));
            status = EXIT_CHECK_FAILED;
        }
    return status;
}

static int run(const Arguments *arguments) {
    size_t top = option_count(arguments, "--top", UINT32_MAX);
    const char *filter = option_text(arguments, "--template");
    Extent extent = {top ? top : DEFAULT_ROWS, top ? top : DEFAULT_TEMPLATES, filter, SIZE_MAX};
    check_outputs(arguments);
    Audit audit = read_audit(arguments);
    const json_t *report = audit_run(&audit);
    write_outputs(arguments, report, extent);
    if (filter)
        check_filter(report, filter);
    return conclude(report);
}

#endif

static const Option options[] = {
    {"--arch", "LIST", "read only these architectures: 90, sm_90a, gfx90a"},
    {"--manifest", "FILE", "a NAME.manifest.json, for costs by axis; a folder's are found"},
    {"--profile", "FILE", "show what never ran, by the kernels that a deferred build recorded"},
    {"--header", "PATH", "name templates' parameters from this header, or those in this folder"},
    {"--top", "N", "the rows of each ranking (default 10)"},
    {"--template", "TEXT", "list the arguments of the templates whose names contain TEXT"},
    {"--json", NULL, "print the whole report as JSON"},
    {"--csv", "FILE", "write every table as CSV; - is standard output"},
    {"--markdown", "FILE", "write the tables as Markdown"},
    {"--html", "FILE", "write one page with a treemap, the pruning funnel and the timeline"},
    {"--trace", "FILE", "write the Ninja log as a Chrome trace"},
    {"--first-spec", "FILE", "write a spec of the dearest template's instances, or --template's"},
    {"--save-baseline", "FILE", "write the sizes, for a later --baseline"},
    {"--baseline", "FILE", "show what changed since that baseline, or that --json output"},
    {"--max-kernels", "N", "exit 1 above this many kernels, deferred ones too"},
    {"--max-bytes", "SIZE", "exit 1 above this much stored device code, such as 200M"},
    {"--max-code-bytes", "SIZE", "exit 1 above this much machine code in kernels"},
    {"--max-host-bytes", "SIZE", "exit 1 above this much code in host templates"},
    {"--max-duplicates", "N", "exit 1 above this many needless copies of kernels"},
    {"--max-growth", "SIZE|N%", "exit 1 above this much growth from the baseline"},
    {"--max-total-bytes", "SIZE", "as --max-bytes, with fatbins and cubins kept as data"},
    {"--max-total-growth", "SIZE|N%", "as --max-growth, with those too"},
    {0}};

const Command command_audit = {
    .name = "audit",
    .usage = "FILE... [OPTIONS]",
    .summary = "Show what costs the bytes and the build time, and what to change",
    .examples = "instgen audit libann.so --arch 90\n"
                "instgen audit build --html audit.html\n"
                "instgen audit build --profile run.profile --header src --first-spec scan.json\n"
                "instgen audit libann.so --baseline sizes.json --max-growth 5%\n",
    .least = 1,
    .most = SIZE_MAX,
    .options = {options},
    .run = run};
