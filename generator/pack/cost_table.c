#include "pack/cost_table.h"

#include "base/hash.h"
#include "base/text.h"
#include "spec/row.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The pass of a CUDA build that names no architecture. */
#define DEFAULT_PASS "sm_default"
/* Keeps a product of 32 factors finite. */
#define LARGEST_ESTIMATE 1e6
#define FINGERPRINT_DIGITS 16

/* Gives each value that has no factor, which is marked by a negative one, its neighbour's. */
static void fill_gaps(const Axis *axis, double *factors) {
    bool ordered = axis->self->kind == VALUE_INTEGER;
    for (uint32_t first = 0, end; first < axis->count; first = end + 1) {
        for (end = first; end < axis->count && factors[end] < 0;)
            end++;
        for (uint32_t value = first; value < end; value++) {
            bool up = end < axis->count && (!first || end - value <= value - first + 1);
            factors[value] = !ordered ? 1 : up ? factors[end] : first ? factors[first - 1] : 1;
        }
    }
}

static void bind_factors(BoundTable *bound, const Factors *stored) {
    uint32_t a = axis_find(bound->spec, stored->axis);
    if (a == NONE) {
        bound->outdated = arena_format("the axis %s", stored->axis);
        return;
    }
    const Axis *axis = &bound->spec->axes[a];
    double *factors = bound->factors[a] = NEW(double, axis->count);
    for (uint32_t value = 0; value < axis->count; value++)
        factors[value] = -1;
    for (size_t i = 0; i < stored->labels.count; i++) {
        const Figure *label = &stored->labels.items[i];
        uint32_t value = axis_find_value(axis, label->name);
        if (value == NONE)
            bound->outdated = arena_format("the value %s=%s", axis->name, label->name);
        else
            factors[value] = label->value;
    }
    fill_gaps(axis, factors);
}

static int compare_known(const void *a, const void *b) {
    uint32_t first = ((const KnownRow *)a)->row, second = ((const KnownRow *)b)->row;
    return (first > second) - (first < second);
}

void cost_table_sort(KnownRows rows) {
    if (rows.count)
        qsort(rows.items, rows.count, sizeof(KnownRow), compare_known);
}

CostTable cost_table_prune(const Spec *spec, const CostTable *table) {
    CostTable pruned = {.name = table->name, .units = table->units, .row = table->row};
    for (size_t i = 0; i < table->rows.count; i++)
        if (row_find(spec, table->rows.items[i].name) != NONE)
            *LIST_ADD(pruned.rows) = table->rows.items[i];
    for (size_t f = 0; f < table->factors.count; f++) {
        Factors old = table->factors.items[f], kept = {.axis = old.axis};
        uint32_t a = axis_find(spec, old.axis);
        for (size_t i = 0; a != NONE && i < old.labels.count; i++)
            if (axis_find_value(&spec->axes[a], old.labels.items[i].name) != NONE)
                *LIST_ADD(kept.labels) = old.labels.items[i];
        if (kept.labels.count)
            *LIST_ADD(pruned.factors) = kept;
    }
    return pruned;
}

const BoundTable *cost_table_bind(const Spec *spec, const CostTable *table) {
    BoundTable *bound = NEW(BoundTable, 1);
    *bound = (BoundTable){.spec = spec, .table = table};
    for (size_t i = 0; i < table->rows.count; i++) {
        const Figure *figure = &table->rows.items[i];
        uint32_t row = row_find(spec, figure->name);
        if (row == NONE)
            bound->outdated = arena_format("the row %s", figure->name);
        else
            *LIST_ADD(bound->known) = (KnownRow){row, figure->value};
    }
    cost_table_sort(bound->known);
    for (size_t i = 0; i < table->factors.count; i++)
        bind_factors(bound, &table->factors.items[i]);
    return bound;
}

double cost_table_unit(const BoundTable *bound, const Context *context) {
    Figures units = bound->table->units;
    const Figure *own = costs_figure(units, cost_table_unit_name(context));
    double sum = 0;
    for (size_t i = 0; !own && i < units.count; i++)
        sum += units.items[i].value;
    return own ? own->value : sum / (double)units.count;
}

double cost_table_estimate(const BoundTable *bound, const Row *row) {
    double value = bound->table->row;
    for (uint32_t a = 0; a < bound->spec->axis_count; a++)
        if (bound->factors[a])
            value *= bound->factors[a][row->at[a]];
    return value < LARGEST_ESTIMATE ? value : LARGEST_ESTIMATE;
}

const KnownRow *cost_table_known(const BoundTable *bound, uint32_t row) {
    if (!bound->known.count)
        return NULL;
    return bsearch(&(KnownRow){.row = row}, bound->known.items, bound->known.count,
                   sizeof(KnownRow), compare_known);
}

double cost_table_row(const BoundTable *bound, uint32_t row) {
    const KnownRow *known = cost_table_known(bound, row);
    Row values = row_at(bound->spec, row);
    return known ? known->value : cost_table_estimate(bound, &values);
}

const char *cost_table_unit_name(const Context *context) {
    Buffer name = {0};
    for (size_t i = 0; i < context->headers.count; i++) {
        const char *header = context->headers.items[i];
        buffer_add_item(&name, " ", arena_copy(header + 1, strlen(header) - 2));
    }
    for (size_t i = 0; i < context->flags.count; i++)
        buffer_add_item(&name, " ", context->flags.items[i]);
    return buffer_text(&name);
}

Strings cost_table_passes(const Context *context, Mode mode) {
    Strings passes = {0};
    if (mode_compiles_host_code(mode))
        *LIST_ADD(passes) = COSTS_HOST;
    if (context->is_cuda && !context->architectures.count)
        *LIST_ADD(passes) = DEFAULT_PASS;
    for (size_t i = 0; context->is_cuda && i < context->architectures.count; i++) {
        Arch arch = context->architectures.items[i];
        *LIST_ADD(passes) = arena_format("%s_%s", arch.real ? "sm" : "compute", arch_name(arch));
    }
    return passes;
}

static void add_spellings(Buffer *text, const Variable *variable) {
    buffer_add_item(text, "\n", variable->name);
    if (variable->spellings) {
        for (uint32_t cell = 0; cell < variable->cell_count; cell++)
            buffer_add_item(text, "\t", variable->spellings[cell]);
        return;
    }
    uint64_t mixed = 0;
    for (uint32_t cell = 0; variable->integers && cell < variable->cell_count; cell++)
        mixed = (mixed * UINT64_C(1000003)) + (uint64_t)variable->integers[cell] + 1;
    buffer_add_number(text, (int64_t)(mixed >> 1));
}

const char *cost_table_fingerprint(const Spec *spec) {
    Buffer text = {0};
    Patterns patterns = spec_patterns(spec);
    for (size_t p = 0; p < patterns.count; p++) {
        for (size_t i = 0; i < patterns.items[p].pieces.count; i++) {
            const Piece *piece = &patterns.items[p].pieces.items[i];
            buffer_format(&text, "%s@%s@", piece->text,
                          piece->variable ? piece->variable->name : "");
        }
    }
    for (size_t v = 0; v < spec->variables.count; v++)
        add_spellings(&text, spec->variables.items[v]);
    for (size_t v = 0; v < spec->lets.count; v++)
        if (!variable_needs_fact(spec->lets.items[v]))
            add_spellings(&text, spec->lets.items[v]);
    return arena_copy(hash_hex(buffer_text(&text), text.length), FINGERPRINT_DIGITS);
}
