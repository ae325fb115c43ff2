#include "formats/nvcc_time.h"

#include "base/map.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* More than a year is damage. */
#define LONGEST_PHASE_MS 4e10

enum { SOURCE, PHASE, FILES, ARCHITECTURE, TOOL, METRIC, UNIT, FIELDS };

/* Nothing is quoted, and paths may hold commas. So the last four fields are taken from the right,
 * and the first two end at a comma that follows a space. */
static bool split_line(char *line, const char **fields) {
    for (int field = UNIT; field >= ARCHITECTURE; field--) {
        char *comma = strrchr(line, ',');
        if (!comma)
            return false;
        *comma = '\0';
        fields[field] = text_trim(comma + 1);
    }
    for (int field = SOURCE; field <= PHASE; field++) {
        char *comma = strstr(line, " ,");
        comma = comma ? comma + 1 : strchr(line, ',');
        if (!comma)
            return false;
        *comma = '\0';
        fields[field] = text_trim(line);
        line = comma + 1;
    }
    return true;
}

static NvccPhase read_phase(Position at, const char **fields) {
    char *end;
    double milliseconds = strtod(fields[METRIC], &end);
    if (*end || end == fields[METRIC] || !(milliseconds >= 0 && milliseconds < LONGEST_PHASE_MS) ||
        !text_equal(fields[UNIT], "ms"))
        diag_fatal(at, "expected a time in ms at the end of this line, which is at offset %zu",
                   at.offset);
    return (NvccPhase){fields[PHASE], fields[ARCHITECTURE], milliseconds};
}

/* Whether a phase begins a new compile. Each starts by preprocessing; one that ran to its end
 * has the driver's line last, and one that failed is known by its first phase coming again. */
static bool starts_again(const NvccCompile *compile, NvccPhase phase) {
    if (!compile->phases.count)
        return false;
    const NvccPhase *first = compile->phases.items, *last = first + compile->phases.count - 1;
    if (text_starts_with(last->name, "nvcc") && text_equal(first->name, phase.name))
        return true;
    return text_equal(first->name, phase.name) &&
           text_equal(first->architecture, phase.architecture);
}

NvccCompiles nvcc_time_parse(const Source *source) {
    if (!text_starts_with(source->text, NVCC_TIME_HEADER))
        diag_fatal((Position){.source = source}, "this is not the output of nvcc --time");
    NvccCompiles compiles = {0};
    Map sources = {0};
    size_t current = NOT_FOUND;
    for (const char *line = source->text, *end; (end = strchr(line, '\n')); line = end + 1) {
        Position at = {.source = source, .offset = (size_t)(line - source->text)};
        const char *fields[FIELDS];
        if (end == line || text_starts_with(line, NVCC_TIME_HEADER))
            continue;
        if (!split_line(arena_copy(line, (size_t)(end - line)), fields))
            diag_fatal(at,
                       "expected the 8 fields of nvcc --time in this line, which is at offset %zu",
                       at.offset);
        NvccPhase phase = read_phase(at, fields);
        /* The driver's own line, and a link's, name no source. */
        if (*fields[SOURCE] || current == NOT_FOUND)
            current = map_intern(&sources, fields[SOURCE]);
        if (current == compiles.count)
            LIST_ADD(compiles)->source = fields[SOURCE];
        NvccCompile *compile = &compiles.items[current];
        if (starts_again(compile, phase))
            compile->phases.count = 0;
        *LIST_ADD(compile->phases) = phase;
    }
    return compiles;
}
