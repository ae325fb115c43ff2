#include "audit/show/summary.h"

#include "audit/show/tables.h"
#include "base/text.h"

static const char *plural(const json_t *object, const char *key, const char *noun) {
    return text_plural((uint64_t)document_number(object, key), noun);
}

static const char *shown(const json_t *object, const char *key, CellKind kind) {
    return tables_number(document_number(object, key), kind);
}

/* The axis that multiplies the most, and the value that is furthest above its even share. */
static const char *describe_axes(const json_t *spec) {
    const json_t *dearest = NULL, *axis_of_value = NULL, *largest = NULL;
    double most = 0;
    foreach (axis, json_object_get(spec, "axes")) {
        const json_t *values = json_object_get(axis, "values"), *first = json_array_get(values, 0);
        double excess = document_number(first, "share") * (double)json_array_size(values);
        if (document_number(axis, "factor") > document_number(dearest, "factor"))
            dearest = axis;
        if (json_array_size(values) > 1 && excess > most) {
            most = excess;
            axis_of_value = axis;
            largest = first;
        }
    }
    if (!largest)
        return "";
    return arena_format(" %s costs %s; %s=%s is %s of the bytes.", document_text(dearest, "name"),
                        shown(dearest, "factor", CELL_FACTOR), document_text(axis_of_value, "name"),
                        document_text(largest, "name"), shown(largest, "share", CELL_SHARE));
}

static const char *describe_device_code(const json_t *report) {
    const json_t *totals = json_object_get(report, "totals");
    const char *stored = shown(totals, "stored_bytes", CELL_BYTES);
    if (json_is_null(json_object_get(totals, "kernels")))
        return arena_format("%s unreadable; %s stored.", plural(totals, "unreadable", "image"),
                            stored);
    if (document_number(totals, "kernels") == 0)
        return arena_format("%s of device code is stored, with no kernel in machine code.", stored);
    size_t architectures = 0;
    foreach (architecture, json_object_get(report, "architectures"))
        architectures += document_number(architecture, "stored_bytes") > 0;
    return arena_format(
        "%s of %s for %s: %s of code, %s stored%s.", plural(totals, "kernels", "kernel"),
        text_plural(json_array_size(json_object_get(report, "templates")), "template"),
        text_plural(architectures, "architecture"), shown(totals, "code_bytes", CELL_BYTES), stored,
        document_number(totals, "unreadable") > 0
            ? arena_format("; %s unreadable", plural(totals, "unreadable", "more image"))
            : "");
}

static void describe_profile(Strings *lines, const json_t *report) {
    const json_t *profile = json_object_get(report, "profile");
    if (!profile)
        return;
    *LIST_ADD(*lines) = arena_format(
        "%s ran and %s never did. Specs of those that ran would save %s%s.",
        plural(profile, "ran", "instance"), shown(profile, "instances", CELL_COUNT),
        shown(profile, "stored_bytes", CELL_BYTES),
        json_object_get(profile, "ms")
            ? arena_format(
                  " and about %s of the %s of compiling; deferring saves less of that time",
                  shown(profile, "ms", CELL_TIME), shown(profile, "compile_ms", CELL_TIME))
            : "; add a .ninja_log for the time");
    *LIST_ADD(*lines) = arena_format(
        "Deferred with this profile and --strip, about %s would be stored in place of %s.",
        shown(profile, "stripped_bytes", CELL_BYTES),
        shown(json_object_get(report, "totals"), "stored_bytes", CELL_BYTES));
    if (document_number(profile, "absent") > 0)
        *LIST_ADD(*lines) = arena_format("The binaries lack %s of the profile.",
                                         plural(profile, "absent", "kernel"));
}

Strings summary_lines(const json_t *report) {
    Strings lines = {0};
    const json_t *totals = json_object_get(report, "totals");
    if (json_array_size(json_object_get(report, "architectures")))
        *LIST_ADD(lines) = describe_device_code(report);
    if (document_number(totals, "saving_bytes") > 0)
        *LIST_ADD(lines) = arena_format(
            "%s would save about %s.",
            text_plural(json_array_size(json_object_get(report, "findings")), "finding"),
            shown(totals, "saving_bytes", CELL_BYTES));
    describe_profile(&lines, report);
    if (document_number(totals, "deferred") > 0)
        *LIST_ADD(lines) = arena_format(
            "Deferred: %s, with %s of IR and names. Of those, prelinked: %s, in %s.",
            plural(totals, "deferred", "kernel"), shown(totals, "ir_bytes", CELL_BYTES),
            shown(totals, "prelinked", CELL_COUNT), shown(totals, "prelinked_bytes", CELL_BYTES));
    if (document_number(totals, "linked_rows") > 0)
        *LIST_ADD(lines) = arena_format("Linked at run time: %s, from %s of IR.",
                                        plural(totals, "linked_rows", "row"),
                                        shown(totals, "fragment_bytes", CELL_BYTES));
    if (document_number(totals, "host_instances") > 0)
        *LIST_ADD(lines) =
            arena_format("%s: %s of code.", plural(totals, "host_instances", "host instance"),
                         shown(totals, "host_code_bytes", CELL_BYTES));
    foreach (spec, json_object_get(report, "specs"))
        *LIST_ADD(lines) =
            arena_format("%s: found %s of %s, from a product of %s; %s of code%s.%s",
                         document_text(spec, "name"), shown(spec, "instances", CELL_COUNT),
                         plural(spec, "rows", "built row"),
                         shown(json_object_get(spec, "counts"), "product", CELL_COUNT),
                         shown(spec, "code_bytes", CELL_BYTES),
                         json_object_get(spec, "deferred")
                             ? arena_format(" and %s of IR", shown(spec, "ir_bytes", CELL_BYTES))
                             : "",
                         describe_axes(spec));
    foreach (build, json_object_get(report, "builds"))
        *LIST_ADD(lines) =
            arena_format("%s: %s of commands in %s, a parallelism of %.1f with at most %s%s.",
                         document_text(build, "name"), shown(build, "ms", CELL_TIME),
                         shown(build, "wall_ms", CELL_TIME), document_number(build, "parallelism"),
                         plural(build, "peak_jobs", "job"),
                         document_number(build, "runs") > 1
                             ? arena_format(" (the largest of %s)", plural(build, "runs", "run"))
                             : "");
    const json_t *offer = json_object_get(report, "first_spec");
    if (offer && !json_array_size(json_object_get(report, "specs")))
        *LIST_ADD(lines) =
            arena_format("--first-spec FILE writes a spec for the %s of %s.",
                         plural(offer, "instances", "instance"), document_text(offer, "name"));
    foreach (note, json_object_get(report, "notes"))
        *LIST_ADD(lines) = json_string_value(note);
    return lines;
}
