#include "cost/survey.h"

#include "cost/sampler.h"

#include <math.h>

/* Headers are measured for this many contexts. Rows of the others are taken to cost their mean. */
#define MOST_CONTEXTS 16
/* From this many jobs on, the slowdown is also measured at half of them. */
#define MANY_JOBS 6
#define MOST_PILOTS 4
#define MOST_ROWS 256
#define ROWS_PER_UNKNOWN 3.5
#define LARGEST_BATCH 96
/* A compile's time varies by some percent of the unit's fixed cost, so the sampled rows must take
 * this many times that cost in all, and in each batch. Rows that PTX cannot tell apart need more
 * batches, so theirs are smaller. */
#define SIGNAL 3.0
#define BATCH_SIGNAL 2.0
#define BLIND_BATCH_SIGNAL 0.5
/* What a sample is assumed to need, beside the headers alone. */
#define MEMORY_MARGIN 2.0
/* A small sample hides what its rows add to the peak, which some earlier phase has set. On large
 * units, nvcc's peak grows by 2 to 3 MiB for each second that the rows take in a device pass. */
#define MIB_PER_SECOND 3.0
#define SAME_SLOWDOWN 0.15

typedef struct {
    const SampleBuild *build;
    SurveyOptions options;
    Survey survey;
    Sampler sampler;
    uint32_t context; /* of the first sampled row: the one whose headers gauge the machine */
    double idle;      /* the seconds of those headers on the idle machine */
    bool blind;       /* whether the rows of a batch cannot be told apart */
} Surveyor;

static Observations *units_of(Surveyor *surveyor) {
    return &surveyor->survey.units;
}

static void add_headers(Surveyor *surveyor, uint32_t context) {
    *LIST_ADD(*units_of(surveyor)) = (Observation){.context = context};
}

static void add_other_headers(Surveyor *surveyor) {
    const Plan *plan = surveyor->build->plan;
    bool *added = NEW(bool, plan->contexts.list.count);
    added[surveyor->context] = true;
    for (size_t i = 0, count = 1; i < surveyor->sampler.count && count < MOST_CONTEXTS; i++) {
        uint32_t context = plan->instances.items[surveyor->sampler.pool[i]].context;
        if (!added[context]) {
            add_headers(surveyor, context);
            added[context] = true;
            count++;
        }
    }
}

/* Adds batches until `rows` have been taken in all. */
static void add_batches(Surveyor *surveyor, size_t rows, size_t size) {
    Sampler *sampler = &surveyor->sampler;
    while (sampler->taken < rows && sampler->taken < sampler->count) {
        size_t left = rows - sampler->taken, batches = (left + size - 1) / size;
        Observation batch = sampler_take(sampler, (left + batches - 1) / batches, surveyor->blind);
        *LIST_ADD(*units_of(surveyor)) = batch;
    }
}

/* The mean seconds of the gauge among the units from `first` on. */
static double gauge_seconds(const Surveyor *surveyor, size_t first) {
    Observations units = surveyor->survey.units;
    double sum = 0, count = 0;
    for (const Observation *unit = units.items + first; unit < units.items + units.count; unit++) {
        if (!unit->rows.count && unit->context == surveyor->context) {
            sum += observation_seconds(unit);
            count++;
        }
    }
    return count > 0 ? sum / count : 0;
}

/* Compiles the units from `first` on. To measure the slowdown, more gauges fill the idle jobs. */
static void run_round(Surveyor *surveyor, size_t first, size_t width, bool gauged) {
    Observations *units = units_of(surveyor);
    while (gauged && units->count - first < width)
        add_headers(surveyor, surveyor->context);
    if (units->count > first)
        compile_units(surveyor->build, units->items + first, units->count - first, width);
    if (gauged && width > 1)
        *LIST_ADD(surveyor->survey.slowdowns) =
            (Slowdown){(uint32_t)width, gauge_seconds(surveyor, first)};
}

/* A few rows for each unknown, and an eighth of a large spec, but no more than a quarter. */
static size_t usual_rows(const Surveyor *surveyor) {
    double rows = (double)surveyor->sampler.count;
    double wanted = fmax(2 * (double)sampler_unknowns(&surveyor->sampler), rows / 8);
    return (size_t)fmin(fmin(wanted, MOST_ROWS), fmax(rows / 4, 4));
}

/* How many rows take as long as the headers, by the pilots. */
static double rows_per_header(const Surveyor *surveyor, size_t first) {
    Observations units = surveyor->survey.units;
    double fixed = gauge_seconds(surveyor, first), extra = 0;
    fixed = fixed > 0 ? fixed : surveyor->idle;
    for (const Observation *unit = units.items; unit < units.items + units.count; unit++)
        extra += unit->rows.count ? observation_seconds(unit) - fixed : 0;
    double rows = fixed * (double)surveyor->sampler.taken;
    return extra * LARGEST_BATCH > rows ? rows / extra : LARGEST_BATCH;
}

/* Where rows are cheap beside the headers, more of them cost little and are needed for a signal. */
static size_t rows_for_signal(const Surveyor *surveyor, size_t usual, double per_header,
                              double batch) {
    double unknowns = (double)sampler_unknowns(&surveyor->sampler);
    double wanted = surveyor->blind ? fmin(unknowns, (double)usual) * batch
                                    : fmin(per_header, ROWS_PER_UNKNOWN) * unknowns;
    double most = fmax((double)surveyor->sampler.count / 3,
                       surveyor->blind ? 0 : ROWS_PER_UNKNOWN * unknowns);
    return (size_t)fmax((double)usual,
                        fmin(fmax(wanted, SIGNAL * per_header), fmin(most, MOST_ROWS)));
}

static void add_main_sample(Surveyor *surveyor, size_t rows, double per_header) {
    double signal = surveyor->blind ? BLIND_BATCH_SIGNAL : BATCH_SIGNAL;
    double size = fmin(fmax(round(signal * per_header), 1), LARGEST_BATCH);
    if (!surveyor->options.rows)
        rows = rows_for_signal(surveyor, rows, per_header, size);
    add_batches(surveyor, rows, (size_t)size);
}

static bool are_near(Slowdowns a, Slowdowns b) {
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (a.items[i].jobs != b.items[i].jobs ||
            fabs(a.items[i].factor - b.items[i].factor) > SAME_SLOWDOWN * a.items[i].factor)
            return false;
    return a.count == b.count;
}

/* Turns the gauges' seconds into factors, and takes the slowdown out of every reading. */
static void normalize(Surveyor *surveyor) {
    Survey *survey = &surveyor->survey;
    /* The very first compile may have waited for the disk. */
    double idle = surveyor->idle, least = 1;
    for (size_t i = 0; i < survey->slowdowns.count; i++)
        idle = fmin(idle, survey->slowdowns.items[i].factor);
    for (size_t i = 0; i < survey->slowdowns.count; i++) {
        Slowdown *slowdown = &survey->slowdowns.items[i];
        least = slowdown->factor = fmax(least, idle > 0 ? slowdown->factor / idle : 1);
    }
    if (surveyor->idle > 0)
        observation_scale(&survey->units.items[0], idle / surveyor->idle);
    if (!survey->slowdowns.count || are_near(survey->slowdowns, surveyor->options.known))
        survey->slowdowns = surveyor->options.known;
    Span *spans = NEW(Span, survey->units.count);
    for (size_t u = 0; u < survey->units.count; u++)
        spans[u] = (Span){survey->units.items[u].start, survey->units.items[u].end};
    const double *speeds =
        observation_speeds(spans, survey->units.count, survey->slowdowns, SIZE_MAX);
    for (size_t u = 0; u < survey->units.count; u++)
        observation_scale(&survey->units.items[u], speeds[u]);
}

/* The last reading of each unit is its memory. */
static Reading *memory_of(const Observation *unit) {
    return &unit->readings.items[unit->readings.count - 1];
}

static void allow_for_hidden_memory(const Surveyor *surveyor) {
    Observations units = surveyor->survey.units;
    const Observation *gauge = &units.items[0];
    for (const Observation *unit = gauge; unit < units.items + units.count; unit++) {
        const Context *context = surveyor->build->plan->contexts.list.items[unit->context];
        double seconds = (observation_seconds(unit) - observation_seconds(gauge)) /
                         fmax((double)context->architectures.count, 1);
        if (unit->rows.count)
            memory_of(unit)->value =
                fmax(memory_of(unit)->value, memory_of(gauge)->value + (MIB_PER_SECOND * seconds));
    }
}

/* Measures the gauge on the idle machine, and returns how many jobs the memory allows. */
static size_t measure_idle(Surveyor *surveyor) {
    add_headers(surveyor, surveyor->context);
    run_round(surveyor, 0, 1, false);
    const Observation *gauge = &units_of(surveyor)->items[0];
    surveyor->idle = observation_seconds(gauge);
    double mib = MEMORY_MARGIN * memory_of(gauge)->value;
    double memory = surveyor->options.memory_mib, jobs = (double)surveyor->options.jobs;
    return (size_t)(memory > 0 && mib * jobs > memory ? fmax(memory / mib, 1) : jobs);
}

Survey survey_run(const SampleBuild *build, SurveyOptions options) {
    const Plan *plan = build->plan;
    Surveyor surveyor = {.build = build,
                         .options = options,
                         .sampler = sampler_new(plan),
                         .blind = plan->spec->kind != KIND_KERNEL || build->mode == MODE_DEFERRED};
    surveyor.context = plan->instances.items[surveyor.sampler.pool[0]].context;
    size_t jobs = measure_idle(&surveyor), width = jobs < MANY_JOBS ? jobs : jobs / 2;
    size_t rows = options.headers_only ? 0 : options.rows ? options.rows : usual_rows(&surveyor);
    rows = rows < surveyor.sampler.count ? rows : surveyor.sampler.count;

    size_t pilots = width > MOST_PILOTS ? MOST_PILOTS : width > 1 ? width - 1 : 1;
    size_t pilot_rows = (size_t)fmin(ceil((double)rows / 4), surveyor.blind ? 4 : LARGEST_BATCH);
    if (width > 1)
        add_headers(&surveyor, surveyor.context);
    add_batches(&surveyor, pilot_rows, (pilot_rows + pilots - 1) / pilots);
    add_other_headers(&surveyor);
    run_round(&surveyor, 1, width, width > 1);

    size_t first = surveyor.survey.units.count;
    double per_header = rows ? rows_per_header(&surveyor, 1) : 0;
    if (width < jobs)
        add_headers(&surveyor, surveyor.context);
    if (rows)
        add_main_sample(&surveyor, rows, per_header);
    run_round(&surveyor, first, jobs, width < jobs);
    normalize(&surveyor);
    allow_for_hidden_memory(&surveyor);
    surveyor.survey.rows = surveyor.sampler.taken;
    return surveyor.survey;
}
