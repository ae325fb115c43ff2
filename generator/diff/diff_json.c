/* `plan --diff --json`. */
#include "diff/diff_report.h"

#include "report/json_output.h"

static json_t *seconds_json(double seconds) {
    return json_output_real(seconds, 3);
}

static json_t *count_json(int64_t count) {
    return count < 0 ? json_null() : json_integer(count);
}

static json_t *counts_json(CountChanges counts) {
    json_t *list = json_array();
    for (size_t i = 0; i < counts.count; i++) {
        const CountChange *count = &counts.items[i];
        json_array_append_new(
            list, json_pack("{s:o, s:o, s:o}", "name", json_output_text(count->name), "before",
                            count_json(count->before), "after", count_json(count->after)));
    }
    return list;
}

static json_t *axes_json(const Diff *diff) {
    json_t *list = json_array();
    for (size_t i = 0; i < diff->axes.count; i++) {
        const AxisChange *axis = &diff->axes.items[i];
        json_array_append_new(list, json_pack("{s:s, s:s, s:o, s:o}", "name", axis->name, "change",
                                              diff_change_name(axis->change), "added",
                                              json_output_texts(axis->added), "dropped",
                                              json_output_texts(axis->dropped)));
    }
    return list;
}

static json_t *instance_json(const Manifest *manifest, const ManifestInstance *instance) {
    json_t *key = json_object();
    for (size_t a = 0; a < manifest->axes.count; a++)
        json_object_set_new(key, manifest->axes.items[a].name,
                            json_output_text(instance->labels[a]));
    return json_pack("{s:o, s:o, s:s}", "key", key, "name", json_output_text(instance->name),
                     "unit", manifest->units.items[instance->unit].file);
}

static json_t *rows_json(const Diff *diff, Change change) {
    json_t *list = json_array();
    for (size_t i = 0; i < diff->rows[change].count; i++) {
        const RowChange *row = &diff->rows[change].items[i];
        json_t *before = row->before ? instance_json(diff->before.manifest, row->before) : NULL;
        json_t *item = row->after ? instance_json(diff->after.manifest, row->after) : before;
        if (row->after && before)
            json_object_set_new(item, "before", before);
        if (*row->note)
            json_object_set_new(item, "note", json_output_text(row->note));
        json_object_set_new(item, "seconds", seconds_json(row->seconds));
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *units_json(const Diff *diff) {
    json_t *list = json_array();
    for (size_t i = 0; i < diff->units.count; i++) {
        const UnitChange *unit = &diff->units.items[i];
        json_array_append_new(list, json_pack("{s:s, s:s, s:I, s:I, s:o}", "file", unit->file,
                                              "change", diff_change_name(unit->change),
                                              "rows_before", (json_int_t)unit->rows_before,
                                              "rows_after", (json_int_t)unit->rows_after, "seconds",
                                              seconds_json(unit->seconds)));
    }
    return list;
}

static json_t *forecast_json(Forecast forecast) {
    return json_pack("{s:I, s:o, s:o, s:o}", "units", (json_int_t)forecast.units, "wall_seconds",
                     seconds_json(forecast.wall), "cpu_seconds", seconds_json(forecast.cpu),
                     "longest_unit_seconds", seconds_json(forecast.longest));
}

static json_t *prediction_json(const Diff *diff, const Packing *packing) {
    return json_pack(
        "{s:I, s:b, s:o, s:o, s:o}", "jobs", (json_int_t)pack_limits(&packing->options).jobs,
        "calibrated", packing->costs_path != NULL, "before", forecast_json(diff->clean_before),
        "after", forecast_json(diff->clean_after), "rebuild", forecast_json(diff->rebuild));
}

void diff_report_json(const Diff *diff, const Packing *packing) {
    json_t *document = json_pack("{s:i, s:s, s:b, s:o, s:o, s:o}", "version", 1, "name",
                                 diff->after.manifest->name, "same", diff_is_empty(diff), "counts",
                                 counts_json(diff->counts), "rules", counts_json(diff->rules),
                                 "axes", axes_json(diff));
    for (Change change = 0; change < CHANGES; change++)
        json_object_set_new(document, diff_change_name(change), rows_json(diff, change));
    json_object_set_new(document, "units", units_json(diff));
    json_object_set_new(document, "prediction", prediction_json(diff, packing));
    json_output_print(document);
}
