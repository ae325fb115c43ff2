/* What each part of a plan costs to compile: from a cost file, or else by a cautious guess. */
#ifndef INSTGEN_PACK_PRICES_H
#define INSTGEN_PACK_PRICES_H

#include "formats/costs.h"
#include "formats/mode.h"
#include "plan/plan.h"

/* The cost of a unit, or of what a row adds to one. */
typedef struct {
    double seconds;  /* of CPU, with the machine otherwise idle */
    double variance; /* of the error in `seconds` */
    double mib;      /* at the peak */
} Load;

/* A Load, kept small because each row has one. */
typedef struct {
    float seconds, mib;
} RowPrice;

typedef struct {
    const Plan *plan;
    bool calibrated;     /* whether they come from a cost file */
    bool is_informed;    /* whether they are good enough to leave jobs idle */
    Load *units;         /* per context: a unit with no rows */
    Load *guesses;       /* per context: a row, if `rows` is NULL */
    RowPrice *rows;      /* per instance */
    bool *known;         /* per instance: whether the file has a figure for this very row */
    Slowdowns slowdowns; /* when compiles run at once */
    Strings outdated;    /* the ways in which the file is out of date */
} Prices;

/* Prices every instance of the plan. `costs` may be NULL. */
const Prices *prices_new(const Plan *plan, const Costs *costs, Mode mode);
/* What an instance adds to its unit. */
Load prices_row(const Prices *prices, uint32_t instance);
/* The whole cost of one of the plan's units. */
Load prices_unit(const Prices *prices, const Unit *unit);

/* Adds `more` to `load`. */
static inline void load_add(Load *load, Load more) {
    load->seconds += more.seconds;
    load->variance += more.variance;
    load->mib += more.mib;
}

#endif
