#include "cost/revise.h"

#include "base/text.h"
#include "cost/fit.h"
#include "spec/row.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Two measurements of one unit differ by this much. */
#define NOISE 0.15

typedef struct {
    const Plan *plan;
    Observations units;
    const char *name;      /* of the table */
    const BoundTable *old; /* or NULL */
} Revision;

static const Reading *reading_of(const Observation *unit, const char *table) {
    for (size_t r = 0; r < unit->readings.count; r++)
        if (text_equal(unit->readings.items[r].table, table))
            return &unit->readings.items[r];
    return NULL;
}

static const Context *context_of(const Revision *revision, const Observation *unit) {
    return revision->plan->contexts.list.items[unit->context];
}

static int compare_figures(const void *a, const void *b) {
    return strcmp(((const Figure *)a)->name, ((const Figure *)b)->name);
}

/* The mean reading of each context's headers, and the old figures of those that were not read. */
static Figures fixed_costs(const Revision *revision) {
    Figures figures = {0};
    Map names = {0};
    double *counts = NEW(double, revision->units.count);
    for (size_t u = 0; u < revision->units.count; u++) {
        const Observation *unit = &revision->units.items[u];
        const Reading *reading = reading_of(unit, revision->name);
        if (!reading || unit->rows.count)
            continue;
        const char *name = cost_table_unit_name(context_of(revision, unit));
        size_t index = map_intern(&names, name);
        Figure *figure = index < figures.count ? &figures.items[index] : LIST_ADD(figures);
        *figure =
            (Figure){name, figure->value + ((reading->value - figure->value) / ++counts[index])};
    }
    Figures old = revision->old ? revision->old->table->units : (Figures){0};
    Contexts contexts = revision->plan->contexts;
    for (size_t c = 0; c < contexts.list.count; c++) {
        const Figure *figure = costs_figure(old, cost_table_unit_name(contexts.list.items[c]));
        if (figure && map_add(&names, figure->name))
            *LIST_ADD(figures) = *figure;
    }
    if (figures.count)
        qsort(figures.items, figures.count, sizeof(Figure), compare_figures);
    return figures.count ? figures : old;
}

static Evidences evidences_of(const Revision *revision, const CostTable *table) {
    const BoundTable *bound = cost_table_bind(revision->plan->spec, table);
    Evidences evidences = {0};
    for (size_t u = 0; u < revision->units.count; u++) {
        const Observation *unit = &revision->units.items[u];
        const Reading *reading = reading_of(unit, revision->name);
        if (!reading || !unit->rows.count)
            continue;
        double fixed = cost_table_unit(bound, context_of(revision, unit));
        *LIST_ADD(evidences) =
            (Evidence){unit->rows, fixed, fmax(reading->value - fixed, 0), reading->weights};
    }
    return evidences;
}

static void keep_old_rows(const Revision *revision, Evidences evidences, bool afresh,
                          KnownRows *known) {
    const Plan *plan = revision->plan;
    bool *seen = NEW(bool, plan->spec->row_count);
    for (size_t e = 0; e < evidences.count; e++)
        for (size_t r = 0; r < evidences.items[e].rows.count; r++)
            seen[evidences.items[e].rows.items[r]] = true;
    for (size_t k = 0; revision->old && k < revision->old->known.count; k++) {
        KnownRow row = revision->old->known.items[k];
        if (!seen[row.row] && !(afresh && plan->states[row.row] == ROW_BUILT))
            *LIST_ADD(*known) = row;
    }
}

/* Whether the old table names nothing that is gone, and foretold every unit that was seen. The time
 * of a pass counts against the whole compile, whose noise it shares. */
static bool old_table_holds(const Revision *revision, const CostTable *table) {
    const BoundTable *old = revision->old;
    if (!old || old->outdated || old->table->units.count != table->units.count)
        return false;
    const BoundTable *new = cost_table_bind(old->spec, table);
    for (size_t u = 0; u < revision->units.count; u++) {
        const Observation *unit = &revision->units.items[u];
        const Context *context = context_of(revision, unit);
        if (!reading_of(unit, revision->name))
            continue;
        if (!unit->rows.count && !costs_figure(old->table->units, cost_table_unit_name(context)))
            return false;
        double whole = cost_table_unit(new, context), miss = cost_table_unit(old, context) - whole,
               worst = 0;
        for (size_t r = 0; r < unit->rows.count; r++) {
            double now = cost_table_row(new, unit->rows.items[r]);
            double error = cost_table_row(old, unit->rows.items[r]) - now;
            whole += now;
            miss += error;
            worst = fmax(worst, fabs(error));
        }
        if (!text_equal(revision->name, COSTS_MEMORY))
            whole = (whole + observation_seconds(unit)) / 2;
        if (fmax(fabs(miss), worst) > NOISE * whole)
            return false;
    }
    return true;
}

static CostTable revise_table(const Revision *revision, bool afresh) {
    const Spec *spec = revision->plan->spec;
    CostTable table = {.name = revision->name, .units = fixed_costs(revision)};
    Evidences evidences = evidences_of(revision, &table);
    if (!evidences.count && revision->old) {
        Figures units = table.units;
        table = cost_table_prune(spec, revision->old->table);
        table.units = units;
        return table;
    }
    KnownRows known = fit_table(spec, evidences, &table);
    keep_old_rows(revision, evidences, afresh, &known);
    cost_table_sort(known);
    for (size_t k = 0; k < known.count; k++)
        *LIST_ADD(table.rows) = (Figure){row_name(spec, known.items[k].row), known.items[k].value};
    return revision->old && old_table_holds(revision, &table) ? *revision->old->table : table;
}

static int compare_tables(const void *a, const void *b) {
    return strcmp(((const CostTable *)a)->name, ((const CostTable *)b)->name);
}

Costs revise_costs(const Plan *plan, const Costs *old, Observations units, bool afresh) {
    Costs costs = {.name = plan->spec->name, .fingerprint = cost_table_fingerprint(plan->spec)};
    Map names = {0};
    for (const Observation *unit = units.items; unit < units.items + units.count; unit++) {
        for (size_t r = 0; r < unit->readings.count; r++) {
            const char *name = unit->readings.items[r].table;
            if (!map_add(&names, name))
                continue;
            const CostTable *before = costs_table(old, name);
            Revision revision = {plan, units, name,
                                 before ? cost_table_bind(plan->spec, before) : NULL};
            if (!fixed_costs(&revision).count)
                continue;
            CostTable table = revise_table(&revision, afresh);
            *LIST_ADD(costs.tables) = table;
        }
    }
    for (size_t t = 0; old && t < old->tables.count; t++)
        if (map_add(&names, old->tables.items[t].name))
            *LIST_ADD(costs.tables) = cost_table_prune(plan->spec, &old->tables.items[t]);
    if (costs.tables.count)
        qsort(costs.tables.items, costs.tables.count, sizeof(CostTable), compare_tables);
    return costs;
}
