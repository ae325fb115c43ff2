/* `plan --diff --json`. */
#include "diff/diff_report.h"

#include <inttypes.h>
#include <stdio.h>

/* Starts an object of a list on its own line. */
static void open_item(Buffer *out, size_t index) {
    buffer_add(out, index ? ",\n  {" : "\n  {");
}

static const char *count_text(int64_t count) {
    return count < 0 ? "null" : arena_format("%" PRId64, count);
}

static void add_counts(Buffer *out, const char *key, CountChanges counts) {
    buffer_format(out, ",\n \"%s\": [", key);
    for (size_t i = 0; i < counts.count; i++) {
        open_item(out, i);
        buffer_add_json_after(out, "\"name\": ", counts.items[i].name);
        buffer_format(out, ", \"before\": %s, \"after\": %s}", count_text(counts.items[i].before),
                      count_text(counts.items[i].after));
    }
    buffer_add_char(out, ']');
}

static void add_axes(Buffer *out, const Diff *diff) {
    buffer_add(out, ",\n \"axes\": [");
    for (size_t i = 0; i < diff->axes.count; i++) {
        const AxisChange *axis = &diff->axes.items[i];
        open_item(out, i);
        buffer_add_json_after(out, "\"name\": ", axis->name);
        buffer_add_json_after(out, ", \"change\": ", diff_change_name(axis->change));
        buffer_add_json_list(out, "added", axis->added);
        buffer_add_json_list(out, "dropped", axis->dropped);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

/* The members "key", "name" and "unit". */
static void add_instance(Buffer *out, const Manifest *manifest, const ManifestInstance *instance) {
    for (size_t a = 0; a < manifest->axes.count; a++) {
        buffer_add_json_after(out, a ? ", " : "\"key\": {", manifest->axes.items[a].name);
        buffer_add_json_after(out, ": ", instance->labels[a]);
    }
    buffer_add_json_after(out, "}, \"name\": ", instance->name);
    buffer_add_json_after(out, ", \"unit\": ", manifest->units.items[instance->unit].file);
}

static void add_rows(Buffer *out, const Diff *diff, Change change) {
    buffer_format(out, ",\n \"%s\": [", diff_change_name(change));
    for (size_t i = 0; i < diff->rows[change].count; i++) {
        const RowChange *row = &diff->rows[change].items[i];
        open_item(out, i);
        add_instance(out, (row->after ? diff->after : diff->before).manifest,
                     row->after ? row->after : row->before);
        if (row->after && row->before) {
            buffer_add(out, ", \"before\": {");
            add_instance(out, diff->before.manifest, row->before);
            buffer_add_char(out, '}');
        }
        if (*row->note)
            buffer_add_json_after(out, ", \"note\": ", row->note);
        buffer_format(out, ", \"seconds\": %.3f}", row->seconds);
    }
    buffer_add_char(out, ']');
}

static void add_units(Buffer *out, const Diff *diff) {
    buffer_add(out, ",\n \"units\": [");
    for (size_t i = 0; i < diff->units.count; i++) {
        const UnitChange *unit = &diff->units.items[i];
        open_item(out, i);
        buffer_add_json_after(out, "\"file\": ", unit->file);
        buffer_add_json_after(out, ", \"change\": ", diff_change_name(unit->change));
        buffer_format(out, ", \"rows_before\": %zu, \"rows_after\": %zu, \"seconds\": %.3f}",
                      unit->rows_before, unit->rows_after, unit->seconds);
    }
    buffer_add_char(out, ']');
}

static void add_forecast(Buffer *out, const char *key, Forecast forecast) {
    buffer_format(out,
                  ",\n  \"%s\": {\"units\": %u, \"wall_seconds\": %.3f, \"cpu_seconds\": %.3f, "
                  "\"longest_unit_seconds\": %.3f}",
                  key, (unsigned)forecast.units, forecast.wall, forecast.cpu, forecast.longest);
}

void diff_report_json(const Diff *diff, const Packing *packing) {
    Buffer out = {0};
    buffer_add_json_after(&out, "{\"version\": 1,\n \"name\": ", diff->after.manifest->name);
    buffer_format(&out, ",\n \"same\": %s", diff_is_empty(diff) ? "true" : "false");
    add_counts(&out, "counts", diff->counts);
    add_counts(&out, "rules", diff->rules);
    add_axes(&out, diff);
    for (Change change = 0; change < CHANGES; change++)
        add_rows(&out, diff, change);
    add_units(&out, diff);
    buffer_format(&out, ",\n \"prediction\": {\"jobs\": %u, \"calibrated\": %s",
                  (unsigned)pack_limits(&packing->options).jobs,
                  packing->costs_path ? "true" : "false");
    add_forecast(&out, "before", diff->clean_before);
    add_forecast(&out, "after", diff->clean_after);
    add_forecast(&out, "rebuild", diff->rebuild);
    printf("%s}}\n", out.text);
}
