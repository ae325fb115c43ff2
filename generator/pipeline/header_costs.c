#include "pipeline/header_costs.h"

#include <stdlib.h>
#include <string.h>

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

static void weigh_includes(const IncludeGraph *graph, HeaderCosts *costs) {
    size_t count = graph->files.count;
    bool *in_prelude = NEW(bool, count), *visited = NEW(bool, count);
    visit(graph, GRAPH_PRELUDE, in_prelude, &costs->prelude);
    costs->all = costs->prelude;
    visit(graph, GRAPH_UNIT, memcpy(visited, in_prelude, count * sizeof *visited), &costs->all);
    for (size_t f = 0; f < count; f++) {
        if (!graph->files.items[f].places.count || in_prelude[f])
            continue;
        Include include = {.file = &graph->files.items[f]};
        visit(graph, f, memcpy(visited, in_prelude, count * sizeof *visited), &include.reached);
        /* Marks all that the unit reaches without this file. The rest is what it alone costs. */
        memcpy(visited, in_prelude, count * sizeof *visited);
        visited[f] = true;
        visit(graph, GRAPH_UNIT, visited, &(Weight){0});
        visited[f] = false;
        visit(graph, f, visited, &include.saved);
        *LIST_ADD(costs->includes) = include;
    }
    if (costs->includes.count)
        qsort(costs->includes.items, costs->includes.count, sizeof(Include), compare_includes);
}

HeaderCostsList header_costs_measure(const Pipeline *pipeline) {
    const Plan *plan = pipeline->plan;
    size_t *rows = NEW(size_t, plan->contexts.list.count);
    for (size_t i = 0; i < plan->instances.count; i++)
        rows[plan->instances.items[i].context]++;
    HeaderCostsList list = {0};
    for (size_t c = 0; c < plan->contexts.list.count; c++) {
        if (!rows[c])
            continue;
        HeaderCosts costs = {.context = plan->contexts.list.items[c], .rows = rows[c]};
        IncludeGraph graph = weigh_headers(&pipeline->options.probe, costs.context);
        facts_check_headers(
            plan->spec, &(Question){.error = graph.errors, .headers_failed = graph.errors != NULL});
        weigh_includes(&graph, &costs);
        *LIST_ADD(list) = costs;
    }
    return list;
}
