#include "pack/prices.h"

#include "base/text.h"
#include "pack/cost_table.h"
#include "spec/row.h"

#include <stdlib.h>
#include <string.h>

/* The guess, in seconds for each pass. Its rows are dear, as real kernels are, and its memory is
 * above what nvcc needs for most units. */
#define GUESSED_UNIT_SECONDS 1.0
#define GUESSED_ROW_SECONDS 0.25
#define GUESSED_UNIT_MIB 2048
/* nvcc's host pass beside one device pass, for a file that was measured in device mode. */
#define HOST_UNIT_SHARE 1.4
#define HOST_ROW_SHARE 0.15
/* The relative errors of a row's own figure, and of one that comes from the factors. */
#define KNOWN_ERROR 0.1
#define ESTIMATE_ERROR 0.3

/* A table, and how much of it one pass of a context takes. */
typedef struct {
    const Rates *rates;
    double unit_share, row_share;
} Term;

typedef LIST(Term) Terms;

typedef struct {
    const Spec *spec;
    const Costs *costs;
    const Rates **bound; /* per table, once it is needed */
    Map doubts;
} Binder;

static const Rates *bind(Binder *binder, const CostTable *table) {
    const Rates **rates = &binder->bound[table - binder->costs->tables.items];
    if (!*rates) {
        *rates = rates_bind(binder->spec, table);
        if ((*rates)->stranger && !binder->doubts.keys.count)
            map_add(&binder->doubts, arena_format("the spec no longer has %s", (*rates)->stranger));
    }
    return *rates;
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
    const Rates *rates = bind(binder, table);
    if (text_equal(pass, COSTS_HOST)) {
        map_add(&binder->doubts, "it has no figures for the host pass, so those are guessed");
        return (Term){rates, HOST_UNIT_SHARE, HOST_ROW_SHARE};
    }
    if (context->architectures.count || text_equal(table->name, COSTS_HOST))
        map_add(&binder->doubts,
                arena_format("it has no figures for %s, so %s stands in", pass, table->name));
    return (Term){rates, 1, 1};
}

static double row_value(const Rates *rates, uint32_t number, const Row *row, bool *is_known) {
    const KnownRow *known = rates_known(rates, number);
    *is_known |= known != NULL;
    return known ? known->value : rates_estimate(rates, row);
}

static void price_rows(Prices *prices, const Terms *terms, const Rates *memory) {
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
                       row_value(own.items[t].rates, number, &row, &prices->known[i]);
        prices->rows[i] = (RowPrice){(float)seconds,
                                     memory ? (float)row_value(memory, number, &row, &ignored) : 0};
    }
}

static void read_costs(Prices *prices, const Costs *costs, Mode mode) {
    const Plan *plan = prices->plan;
    Binder binder = {plan->spec, costs, NEW(const Rates *, costs->tables.count), {{0}, NULL, 0}};
    if (!text_equal(costs->name, plan->spec->name))
        map_add(&binder.doubts, arena_format("it was measured for the spec %s", costs->name));
    Terms *terms = NEW(Terms, plan->contexts.list.count);
    const CostTable *peaks = costs_table(costs, COSTS_MEMORY);
    const Rates *memory = peaks ? bind(&binder, peaks) : NULL;
    for (size_t c = 0; c < plan->contexts.list.count; c++) {
        const Context *context = plan->contexts.list.items[c];
        Strings passes = rates_passes(context, mode);
        prices->units[c] = (Load){.mib = memory ? rates_unit(memory, context) : GUESSED_UNIT_MIB};
        for (size_t p = 0; p < passes.count; p++) {
            Term term = *LIST_ADD(terms[c]) = term_of(&binder, context, passes.items[p]);
            prices->units[c].seconds += term.unit_share * rates_unit(term.rates, context);
        }
    }
    if (!binder.doubts.keys.count && costs->fingerprint &&
        !text_equal(costs->fingerprint, rates_fingerprint(plan->spec)))
        map_add(&binder.doubts, "the spec's template, headers or values have changed");
    price_rows(prices, terms, memory);
    prices->slowdowns = costs->slowdowns;
    prices->doubts = binder.doubts.keys;
}

const Prices *prices_new(const Plan *plan, const Costs *costs, Mode mode) {
    size_t contexts = plan->contexts.list.count;
    Prices *prices = NEW(Prices, 1);
    *prices = (Prices){.plan = plan,
                       .calibrated = costs != NULL,
                       .units = NEW(Load, contexts),
                       .guesses = NEW(Load, contexts)};
    if (costs)
        read_costs(prices, costs, mode);
    for (size_t c = 0; !costs && c < contexts; c++) {
        double passes = (double)rates_passes(plan->contexts.list.items[c], mode).count;
        prices->units[c] = (Load){passes * GUESSED_UNIT_SECONDS, 0, GUESSED_UNIT_MIB};
        prices->guesses[c].seconds = passes * GUESSED_ROW_SECONDS;
    }
    return prices;
}

Load prices_row(const Prices *prices, uint32_t instance) {
    if (!prices->calibrated)
        return prices->guesses[prices->plan->instances.items[instance].context];
    RowPrice price = prices->rows[instance];
    double error = price.seconds * (prices->known[instance] ? KNOWN_ERROR : ESTIMATE_ERROR);
    return (Load){price.seconds, error * error, price.mib};
}

Load prices_unit(const Prices *prices, const Unit *unit) {
    Load load = prices->units[unit->context];
    for (size_t i = 0; i < unit->instances.count; i++)
        load_add(&load, prices_row(prices, unit->instances.items[i]));
    return load;
}
