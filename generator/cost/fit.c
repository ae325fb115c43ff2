/* The model is a product of factors, fitted by proportional scaling, which keeps the sum over each
 * value's rows right. Where a unit's rows have no weights, each round shares out what the unit took
 * by the model so far. */
#include "cost/fit.h"

#include "spec/row.h"

#include <math.h>

/* The prior that draws each factor towards 1 weighs this share of an average row. */
#define PRIOR 0.1
#define MOST_ROUNDS 200
#define FEWEST_ROUNDS 20
#define ROW_ROUNDS 2000000
/* A unit, or a row, that the model misses by more than this is kept as it was measured. */
#define UNIT_TOLERANCE 0.08
#define ROW_TOLERANCE 0.15
/* No row gets its own figure for less than this share of a unit's fixed cost. */
#define NEGLIGIBLE 0.01

/* A row that was seen. */
typedef struct {
    uint32_t row;
    uint32_t *values; /* per axis */
    double seen, model;
} Point;

typedef struct {
    const Spec *spec;
    Evidences evidences;
    LIST(Point) points; /* the rows of each evidence in turn */
    double base, prior;
    double *factors[MAX_AXES]; /* per value; 0 if no row has it */
    double *seen, *expected;   /* per value of one axis */
} Fit;

static Point point_new(const Spec *spec, uint32_t number) {
    Point point = {.row = number, .values = NEW(uint32_t, spec->axis_count), .model = 1};
    Row row = row_at(spec, number);
    for (uint32_t a = 0; a < spec->axis_count; a++)
        point.values[a] = row.at[a];
    return point;
}

/* Shares `amount` among an evidence's points, or if it is negative, what the model gives them. */
static double share_out(const Evidence *evidence, Point *points, double amount) {
    double model = 0, weight = 0;
    for (size_t r = 0; r < evidence->rows.count; r++) {
        model += points[r].model;
        weight += evidence->weights ? evidence->weights[r] : 0;
    }
    for (size_t r = 0; r < evidence->rows.count; r++) {
        double share = evidence->weights && weight > 0 ? evidence->weights[r] / weight
                       : model > 0                     ? points[r].model / model
                                                       : 1 / (double)evidence->rows.count;
        points[r].seen = share * (amount < 0 ? model : amount);
    }
    return model;
}

static void scale_axis(Fit *fit, uint32_t a) {
    Point *first = fit->points.items, *end = first + fit->points.count;
    double *factors = fit->factors[a];
    for (const Point *point = first; point < end; point++) {
        uint32_t value = point->values[a];
        fit->seen[value] = fit->expected[value] = fit->prior;
    }
    for (Point *point = first; point < end; point++) {
        uint32_t value = point->values[a];
        point->model /= factors[value];
        fit->seen[value] += point->seen;
        fit->expected[value] += point->model;
    }
    for (Point *point = first; point < end; point++) {
        uint32_t value = point->values[a];
        factors[value] = fit->seen[value] / fit->expected[value];
        point->model *= factors[value];
    }
}

static void scale_all(Fit *fit, double total) {
    double model = 0;
    for (size_t p = 0; p < fit->points.count; p++)
        model += fit->points.items[p].model;
    fit->base *= total / model;
    for (size_t p = 0; p < fit->points.count; p++)
        fit->points.items[p].model *= total / model;
}

static void iterate(Fit *fit, double total) {
    const Spec *spec = fit->spec;
    uint32_t widest = 0;
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        widest = spec->axes[a].count > widest ? spec->axes[a].count : widest;
        fit->factors[a] = NEW(double, spec->axes[a].count);
        for (size_t p = 0; p < fit->points.count; p++)
            fit->factors[a][fit->points.items[p].values[a]] = 1;
    }
    fit->seen = NEW(double, widest);
    fit->expected = NEW(double, widest);
    fit->prior = PRIOR * total / (double)fit->points.count;
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        if (round >= FEWEST_ROUNDS && round * fit->points.count > ROW_ROUNDS)
            break;
        scale_all(fit, total);
        Point *points = fit->points.items;
        for (size_t e = 0; e < fit->evidences.count; points += fit->evidences.items[e++].rows.count)
            share_out(&fit->evidences.items[e], points, fit->evidences.items[e].added);
        for (uint32_t a = 0; a < spec->axis_count; a++)
            scale_axis(fit, a);
    }
    scale_all(fit, total);
}

/* Stores an axis's factors scaled to a mean of 1, so that a value with no factor is average. */
static void store_axis(Fit *fit, uint32_t a, CostTable *table) {
    const Axis *axis = &fit->spec->axes[a];
    double sum = 0, count = 0;
    for (uint32_t value = 0; value < axis->count; value++) {
        sum += fit->factors[a][value];
        count += fit->factors[a][value] > 0;
    }
    fit->base *= sum / count;
    Factors stored = {.axis = axis->name};
    for (uint32_t value = 0; count > 1 && value < axis->count; value++)
        if (fit->factors[a][value] > 0)
            *LIST_ADD(stored.labels) =
                (Figure){axis_label(axis, value), fit->factors[a][value] * count / sum};
    if (stored.labels.count)
        *LIST_ADD(table->factors) = stored;
}

static void find_exceptions(const Evidence *evidence, Point *points, KnownRows *known) {
    bool alone = evidence->rows.count == 1;
    double miss = fabs(share_out(evidence, points, -1) - evidence->added);
    if (alone || miss > UNIT_TOLERANCE * (evidence->fixed + evidence->added))
        share_out(evidence, points, evidence->added);
    for (const Point *point = points; point < points + evidence->rows.count; point++)
        if (alone || fabs(point->seen - point->model) >
                         fmax(ROW_TOLERANCE * point->model, NEGLIGIBLE * evidence->fixed))
            *LIST_ADD(*known) = (KnownRow){point->row, point->seen};
}

KnownRows fit_table(const Spec *spec, Evidences evidences, CostTable *table) {
    Fit fit = {.spec = spec, .evidences = evidences, .base = 1};
    KnownRows known = {0};
    double total = 0;
    for (const Evidence *e = evidences.items; e < evidences.items + evidences.count; e++) {
        total += e->added;
        for (size_t r = 0; r < e->rows.count; r++)
            *LIST_ADD(fit.points) = point_new(spec, e->rows.items[r]);
    }
    if (total <= 0 || !fit.points.count)
        return known;
    iterate(&fit, total);
    for (uint32_t a = 0; a < spec->axis_count; a++)
        store_axis(&fit, a, table);
    table->row = fit.base;
    Point *points = fit.points.items;
    for (size_t e = 0; e < evidences.count; points += evidences.items[e++].rows.count)
        find_exceptions(&evidences.items[e], points, &known);
    return known;
}
