#include "pack/prices.h"

#include "base/text.h"
#include "pack/cost_table.h"
#include "spec/row.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The guess, in seconds for each pass. Its rows are dear, as real kernels are, and its memory is
 * above what nvcc needs for most units. */
#define GUESSED_UNIT_SECONDS 1.0
#define GUESSED_ROW_SECONDS 0.25
#define GUESSED_UNIT_MIB 2048
/* A deferred row is not optimized, so the headers weigh most. Any row but a kernel may hide many
 * kernels, and has host code. */
#define DEFERRED_KERNEL_SECONDS 0.02
#define DEFERRED_ROW_SECONDS 0.1
#define SECONDS_PER_HEADER_MIB 0.3
/* nvcc's host pass beside one device pass, for a file that was measured in device mode. */
#define HOST_UNIT_SHARE 1.4
#define HOST_ROW_SHARE 0.15
/* The relative errors of a row's own figure, and of one that comes from the factors. */
#define KNOWN_ERROR 0.1
#define ESTIMATE_ERROR 0.3

/* A table, and how much of it one pass of a context takes. */
typedef struct {
    const BoundTable *bound;
    double unit_share, row_share;
} Term;

typedef LIST(Term) Terms;

typedef struct {
    const Spec *spec;
    const Costs *costs;
    const BoundTable **cache; /* per table, once it is needed */
    Map outdated;
} Binder;

static const BoundTable *bind(Binder *binder, const CostTable *table) {
    const BoundTable **bound = &binder->cache[table - binder->costs->tables.items];
    if (!*bound) {
        *bound = cost_table_bind(binder->spec, table);
        if ((*bound)->outdated && !binder->outdated.keys.count)
            map_add(&binder->outdated,
                    arena_format("the spec no longer has %s", (*bound)->outdated));
    }
    return *bound;
}

/* 90 for sm_90a; 0 for any other pass. */
static long pass_number(const char *name) {
    const char *mark = strchr(name, '_');
    long number = mark ? strtol(mark + 1, NULL, 10) : 0;
    return number > 0 ? number : 0;
}

/* The table of the architecture nearest to a pass, or else the host's. */
static const CostTable *nearest_table(const Costs *costs, const char *pass) {
    const CostTable *best = NULL;
    long wanted = pass_number(pass);
    for (size_t i = 0; i < costs->tables.count; i++) {
        const CostTable *table = &costs->tables.items[i];
        if (strchr(table->name, '_') && (!best || labs(pass_number(table->name) - wanted) <
                                                      labs(pass_number(best->name) - wanted)))
            best = table;
    }
    return best ? best : costs_table(costs, COSTS_HOST);
}

static Term term_of(Binder *binder, const Context *context, const char *pass) {
    const CostTable *table = costs_table(binder->costs, pass);
    if (table)
        return (Term){bind(binder, table), 1, 1};
    table = nearest_table(binder->costs, pass);
    const BoundTable *bound = bind(binder, table);
    if (text_equal(pass, COSTS_HOST)) {
        map_add(&binder->outdated, "it has no figures for the host pass, so those are guessed");
        return (Term){bound, HOST_UNIT_SHARE, HOST_ROW_SHARE};
    }
    if (context->architectures.count || text_equal(table->name, COSTS_HOST))
        map_add(&binder->outdated,
                arena_format("it has no figures for %s, so %s stands in", pass, table->name));
    return (Term){bound, 1, 1};
}

static double row_value(const BoundTable *bound, uint32_t number, const Row *row, bool *is_known) {
    const KnownRow *known = cost_table_known(bound, number);
    *is_known |= known != NULL;
    return known ? known->value : cost_table_estimate(bound, row);
}

static void price_rows(Prices *prices, const Terms *terms, const BoundTable *memory) {
    const Plan *plan = prices->plan;
    prices->rows = NEW(RowPrice, plan->instances.count);
    prices->known = NEW(bool, plan->instances.count);
    Row row = {{0}};
    uint32_t number = 0;
    for (size_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        for (; number < instance->row; number++)
            row_step(plan->spec, &row, ~0U);
        Terms own = terms[instance->context];
        double seconds = 0;
        bool ignored = false;
        for (size_t t = 0; t < own.count; t++)
            seconds += own.items[t].row_share *
                       row_value(own.items[t].bound, number, &row, &prices->known[i]);
        prices->rows[i] = (RowPrice){(float)seconds,
                                     memory ? (float)row_value(memory, number, &row, &ignored) : 0};
    }
}

static void read_costs(Prices *prices, const Costs *costs, Mode mode) {
    const Plan *plan = prices->plan;
    Binder binder = {
        plan->spec, costs, NEW(const BoundTable *, costs->tables.count), {{0}, NULL, 0}};
    if (!text_equal(costs->name, plan->spec->name))
        map_add(&binder.outdated, arena_format("it was measured for the spec %s", costs->name));
    Terms *terms = NEW(Terms, plan->contexts.list.count);
    const CostTable *peaks = costs_table(costs, COSTS_MEMORY);
    const BoundTable *memory = peaks ? bind(&binder, peaks) : NULL;
    for (size_t c = 0; c < plan->contexts.list.count; c++) {
        const Context *context = plan->contexts.list.items[c];
        Strings passes = cost_table_passes(context, mode);
        prices->units[c] =
            (Load){.mib = memory ? cost_table_unit(memory, context) : GUESSED_UNIT_MIB};
        for (size_t p = 0; p < passes.count; p++) {
            Term term = *LIST_ADD(terms[c]) = term_of(&binder, context, passes.items[p]);
            prices->units[c].seconds += term.unit_share * cost_table_unit(term.bound, context);
        }
    }
    if (!binder.outdated.keys.count && costs->fingerprint &&
        !text_equal(costs->fingerprint, cost_table_fingerprint(plan->spec)))
        map_add(&binder.outdated, "the spec's template, headers or values have changed");
    price_rows(prices, terms, memory);
    prices->slowdowns = costs->slowdowns;
    prices->outdated = binder.outdated.keys;
}

static void guess_costs(Prices *prices, Mode mode) {
    const Plan *plan = prices->plan;
    double unit = GUESSED_UNIT_SECONDS, row = GUESSED_ROW_SECONDS;
    if (mode == MODE_DEFERRED) {
        /* Rows are so cheap that fewer units can end sooner, since compiles slow each other. */
        static Slowdown typical[] = {{16, 1.3}, {64, 1.6}};
        prices->slowdowns = (Slowdowns){typical, COUNT_OF(typical), 0};
        prices->is_informed = true;
        unit = fmax(unit, SECONDS_PER_HEADER_MIB * plan->header_mib);
        row = plan->spec->kind == KIND_KERNEL ? DEFERRED_KERNEL_SECONDS : DEFERRED_ROW_SECONDS;
    }
    for (size_t c = 0; c < plan->contexts.list.count; c++) {
        double passes = (double)cost_table_passes(plan->contexts.list.items[c], mode).count;
        prices->units[c] = (Load){passes * unit, 0, GUESSED_UNIT_MIB};
        prices->guesses[c].seconds = passes * row;
    }
}

const Prices *prices_new(const Plan *plan, const Costs *costs, Mode mode) {
    size_t contexts = plan->contexts.list.count;
    bool calibrated = costs && costs->tables.count;
    Prices *prices = NEW(Prices, 1);
    *prices = (Prices){.plan = plan,
                       .calibrated = calibrated,
                       .is_informed = calibrated,
                       .units = NEW(Load, contexts),
                       .guesses = NEW(Load, contexts)};
    if (calibrated)
        read_costs(prices, costs, mode);
    else
        guess_costs(prices, mode);
    if (costs && !calibrated)
        *LIST_ADD(prices->outdated) = arena_format(
            "it has no figures for %s mode, so the costs are guessed", mode_name(mode));
    return prices;
}

Load prices_row(const Prices *prices, uint32_t instance) {
    if (!prices->rows)
        return prices->guesses[prices->plan->instances.items[instance].context];
    RowPrice price = prices->rows[instance];
    double error = price.seconds * (prices->known[instance] ? KNOWN_ERROR : ESTIMATE_ERROR);
    return (Load){price.seconds, prices->calibrated ? error * error : 0, price.mib};
}

Load prices_unit(const Prices *prices, const Unit *unit) {
    Load load = prices->units[unit->context];
    for (size_t i = 0; i < unit->instances.count; i++)
        load_add(&load, prices_row(prices, unit->instances.items[i]));
    return load;
}
