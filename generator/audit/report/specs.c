#include "audit/report/specs.h"

#include "audit/report/breakdown.h"

static void add_axes(json_t *spec, const Manifest *manifest, const Cost *costs) {
    Points points = {0};
    Strings axes = {0};
    Cost total = {0};
    for (size_t a = 0; a < manifest->axes.count; a++)
        *LIST_ADD(axes) = manifest->axes.items[a].name;
    for (size_t row = 0; row < manifest->instances.count; row++) {
        cost_add(&total, costs[row]);
        Strings labels = {manifest->instances.items[row].labels, axes.count, axes.count};
        if (costs[row].instances)
            *LIST_ADD(points) = (Point){labels, costs[row]};
    }
    document_set_cost(spec, total);
    json_object_set_new(spec, "axes", breakdown(points, axes));
}

static void add_funnel(json_t *spec, const Manifest *manifest) {
    json_t *counts = json_object(), *rules = document_list(spec, "rules");
    for (size_t i = 0; i < manifest->counts.count; i++)
        json_object_set_new(counts, manifest->counts.items[i].name,
                            json_integer(manifest->counts.items[i].rows));
    json_object_set_new(spec, "counts", counts);
    for (size_t i = 0; i < manifest->rules.count; i++)
        json_object_set_new(document_add_named(rules, manifest->rules.items[i].name), "rows",
                            json_integer(manifest->rules.items[i].rows));
}

json_t *specs_list(Matches matches, bool with_launches) {
    json_t *specs = json_array();
    for (size_t m = 0; m < matches.count; m++) {
        const Match *match = &matches.items[m];
        json_t *spec = document_add_named(specs, match->name);
        document_set_text(spec, "kind", match->manifest->kind);
        document_set_text(spec, "mode", mode_name(match->manifest->mode));
        document_set_count(spec, "rows", match->manifest->instances.count);
        add_axes(spec, match->manifest, with_launches ? match->costs : match->own_costs);
        add_funnel(spec, match->manifest);
        uint64_t own_bytes = 0;
        for (size_t row = 0; row < match->manifest->instances.count; row++)
            own_bytes += match->own_costs[row].code_bytes;
        document_set_count(spec, "own_code_bytes", own_bytes);
    }
    document_rank_by_size(specs);
    return specs;
}
