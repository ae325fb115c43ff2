#include "cost/observation.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double time;
    size_t span;
    bool starts;
} Event;

static int compare_events(const void *a, const void *b) {
    double first = ((const Event *)a)->time, second = ((const Event *)b)->time;
    return (first > second) - (first < second);
}

double *observation_speeds(const Span *spans, size_t count, Slowdowns slowdowns, size_t cores) {
    Event *events = NEW(Event, 2 * count);
    for (size_t i = 0; i < count; i++) {
        events[2 * i] = (Event){spans[i].start, i, true};
        events[(2 * i) + 1] = (Event){spans[i].end, i, false};
    }
    qsort(events, 2 * count, sizeof *events, compare_events);
    /* `work` is what a command that ran all the time would have done so far. */
    double *speeds = NEW(double, count), work = 0, running = 0;
    for (size_t e = 0; e < 2 * count; e++) {
        double busy = fmin(running, (double)cores);
        if (running > 0)
            work += (events[e].time - events[e - 1].time) * busy / running /
                    costs_slowdown(slowdowns, busy);
        speeds[events[e].span] += events[e].starts ? -work : work;
        running += events[e].starts ? 1 : -1;
    }
    for (size_t i = 0; i < count; i++)
        speeds[i] = spans[i].end > spans[i].start ? speeds[i] / (spans[i].end - spans[i].start) : 1;
    return speeds;
}

double observation_seconds(const Observation *observation) {
    double seconds = 0;
    for (size_t r = 0; r < observation->readings.count; r++)
        if (!text_equal(observation->readings.items[r].table, COSTS_MEMORY))
            seconds += observation->readings.items[r].value;
    return seconds;
}

void observation_scale(Observation *observation, double factor) {
    for (size_t r = 0; r < observation->readings.count; r++)
        if (!text_equal(observation->readings.items[r].table, COSTS_MEMORY))
            observation->readings.items[r].value *= factor;
}
