#include "cost/learn.h"

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"
#include "formats/compile_commands.h"
#include "pack/cost_table.h"
#include "spec/row.h"

#include <math.h>
#include <string.h>

/* A unit that took less than this share of its headers' cost came from a compiler cache. */
#define CACHED_BELOW 0.5
/* For a kernel, what the host's pass takes of a row beside one architecture's. */
#define HOST_ROW_SHARE 0.15

static bool is_real_folder(const char *path) {
    return os_stat_link(path).kind == OS_FOLDER;
}

static Strings find_folders_with(const char *top, const char *file) {
    Strings queue = {0}, found = {0};
    *LIST_ADD(queue) = top;
    for (size_t q = 0; q < queue.count; q++) {
        const char *folder = queue.items[q];
        Strings names = file_list(folder);
        for (size_t i = 0; i < names.count; i++) {
            const char *path = file_join(folder, names.items[i]);
            if (text_equal(names.items[i], file))
                *LIST_ADD(found) = folder;
            else if (names.items[i][0] != '.' && is_real_folder(path))
                *LIST_ADD(queue) = path;
        }
    }
    return found;
}

FinishedBuild learn_find_build(const char *folder, const char *name) {
    const char *top = file_resolve(folder), *file = arena_format("%s.manifest.json", name);
    if (!top || !is_real_folder(top))
        diag_fatal(NOWHERE, "--from takes a build folder, and %s is no folder", folder);
    Strings found = find_folders_with(top, file);
    if (!found.count)
        diag_fatal(NOWHERE, "%s holds no %s; was this spec generated there?", folder, file);
    if (found.count > 1)
        diag_fatal(NOWHERE, "%s was generated several times in %s; give --from one of %s", name,
                   folder, text_list(found));
    FinishedBuild build = {.root = found.items[0], .sources = found.items[0]};
    build.manifest = manifest_load(file_join(build.sources, file));
    while (!(build.log = ninja_log_load(build.root))) {
        if (strlen(build.root) <= 1)
            diag_fatal(NOWHERE,
                       "there is no .ninja_log in or above %s; --from needs a finished "
                       "Ninja build",
                       build.sources);
        build.root = file_folder(build.root);
    }
    return build;
}

bool learn_knows_headers(const Plan *plan, const Costs *costs, Mode mode) {
    for (size_t u = 0; u < plan->units.count; u++) {
        const Context *context = plan->contexts.list.items[plan->units.items[u].context];
        Strings passes = cost_table_passes(context, mode);
        for (size_t p = 0; p < passes.count; p++) {
            const CostTable *table = costs_table(costs, passes.items[p]);
            if (!table || !costs_figure(table->units, cost_table_unit_name(context)))
                return false;
        }
    }
    return true;
}

/* Per command of the log, its seconds as on an idle machine. */
static double *idle_seconds(const NinjaLog *log, Slowdowns slowdowns, size_t cores) {
    Span *spans = NEW(Span, log->commands.count);
    double offset = 0, latest = 0;
    for (size_t c = 0; c < log->commands.count; c++) {
        const NinjaCommand *command = &log->commands.items[c];
        offset = c && command[-1].run != command->run ? latest : offset;
        spans[c] = (Span){offset + ((double)command->start_ms / 1000),
                          offset + ((double)command->end_ms / 1000)};
        latest = fmax(latest, spans[c].end);
    }
    double *seconds = observation_speeds(spans, log->commands.count, slowdowns, cores);
    for (size_t c = 0; c < log->commands.count; c++)
        seconds[c] *= spans[c].end - spans[c].start;
    return seconds;
}

static const char *stem_of(const char *path) {
    const char *name = file_name(path);
    return arena_copy(name, strcspn(name, "."));
}

/* How many characters two texts share at their ends. */
static size_t common_ending(const char *a, const char *b) {
    size_t count = 0;
    for (size_t i = strlen(a), j = strlen(b); i && j && a[--i] == b[--j];)
        count++;
    return count;
}

/* The command that compiled a unit. */
typedef struct {
    const char *object; /* NULL if there is none */
    size_t command, likeness;
} Maker;

/* A unit that another spec owns is in the same folder, or in one beside it as under CMake. */
static const char *source_of(const FinishedBuild *build, size_t index) {
    const ManifestUnit *unit = &build->manifest->units.items[index];
    const char *path = file_join(build->sources, unit->file);
    if (!unit->owner || file_exists(path))
        return path;
    return file_join(file_join(file_folder(build->sources), unit->owner), unit->file);
}

/* The source of each object. CMake's short names say nothing of it, but its compile_commands.json
 * does. */
typedef struct {
    Map objects;
    Strings sources;
} Origins;

static Origins read_origins(const FinishedBuild *build) {
    CompileCommands all = compile_commands_load(file_join(build->root, "compile_commands.json"));
    Origins origins = {0};
    for (size_t i = 0; i < all.count; i++) {
        const CompileCommand *command = &all.items[i];
        const char *object =
            command->object ? file_resolve(file_join(command->folder, command->object)) : NULL;
        if (object && map_add(&origins.objects, object))
            *LIST_ADD(origins.sources) = command->source;
    }
    return origins;
}

/* An object is named after its unit. Of several, the one whose path is most like the unit's wins,
 * and then the latest. */
static Maker *find_makers(const FinishedBuild *build) {
    Map stems = {0};
    Origins origins = read_origins(build);
    Maker *makers = NEW(Maker, build->manifest->units.count);
    for (size_t u = 0; u < build->manifest->units.count; u++)
        map_add(&stems, stem_of(build->manifest->units.items[u].file));
    for (size_t c = 0; c < build->log->commands.count; c++) {
        Strings outputs = build->log->commands.items[c].outputs;
        for (size_t i = 0; i < outputs.count; i++) {
            const char *output = outputs.items[i];
            const char *path = file_resolve(file_join(build->root, output));
            size_t known = path ? map_find(&origins.objects, path) : NOT_FOUND;
            const char *name =
                known < origins.sources.count ? origins.sources.items[known] : output;
            size_t u = map_find(&stems, stem_of(name));
            if (u == NOT_FOUND ||
                !(text_ends_with(output, ".o") || text_ends_with(output, ".fatbin")))
                continue;
            size_t likeness = common_ending(file_folder(name), file_folder(source_of(build, u)));
            if (likeness >= makers[u].likeness)
                makers[u] = (Maker){output, c, likeness};
        }
    }
    return makers;
}

static bool is_up_to_date(const char *object, const char *source) {
    OsStatus made = os_stat(object), from = os_stat(source);
    return !made.error && !from.error && made.modified >= from.modified;
}

/* Each of the manifest's units with its rows; its context is NONE if the plan builds them
 * otherwise. */
static Observation *read_units(const Plan *plan, const Manifest *manifest) {
    Observation *units = NEW(Observation, manifest->units.count);
    Buffer name = {0};
    for (size_t i = 0; i < manifest->instances.count; i++) {
        const ManifestInstance *stored = &manifest->instances.items[i];
        buffer_clear(&name);
        for (size_t a = 0; a < manifest->axes.count; a++)
            buffer_format(&name, "%s%s=%s", a ? ", " : "", manifest->axes.items[a].name,
                          stored->labels[a]);
        uint32_t row = row_find(plan->spec, buffer_text(&name));
        const Instance *instance = row == NONE ? NULL : plan_instance(plan, row);
        Observation *unit = &units[stored->unit];
        bool agrees = instance && (!unit->rows.count || unit->context == instance->context);
        unit->context = agrees ? instance->context : NONE;
        *LIST_ADD(unit->rows) = row;
    }
    return units;
}

/* Ninja times a compile as a whole, so it is shared among the passes as the known costs would
 * share it. The plan's rows took `share` of what all rows did. Returns false if it was too quick.
 */
static bool add_readings(const Plan *plan, Observation *unit, double seconds, double share,
                         Strings passes, const BoundTable *const *bound) {
    const Context *context = plan->contexts.list.items[unit->context];
    double fixed = 0, expected = 0, *shares = NEW(double, passes.count);
    bool informed = true;
    for (size_t p = 0; p < passes.count; p++) {
        Reading reading = {passes.items[p], cost_table_unit(bound[p], context),
                           NEW(double, unit->rows.count)};
        for (size_t r = 0; r < unit->rows.count; r++)
            shares[p] += reading.weights[r] = cost_table_row(bound[p], unit->rows.items[r]);
        informed &= shares[p] > 0;
        fixed += reading.value;
        *LIST_ADD(unit->readings) = reading;
    }
    for (size_t p = 0; p < passes.count; p++) {
        bool wraps = plan->spec->kind == KIND_KERNEL && text_equal(passes.items[p], COSTS_HOST);
        expected += shares[p] = informed ? shares[p] : wraps ? HOST_ROW_SHARE : 1;
    }
    for (size_t p = 0; p < passes.count; p++)
        unit->readings.items[p].value += share * (seconds - fixed) * shares[p] / expected;
    return seconds >= CACHED_BELOW * fixed;
}

/* Binds each pass's table, once for all units. */
static const BoundTable **bind_passes(const Spec *spec, const Costs *known, Strings passes,
                                      const BoundTable **cache) {
    const BoundTable **bound = NEW(const BoundTable *, passes.count);
    for (size_t p = 0; p < passes.count; p++) {
        const CostTable *table = costs_table(known, passes.items[p]);
        if (!table)
            return NULL;
        const BoundTable **own = &cache[table - known->tables.items];
        bound[p] = *own = *own ? *own : cost_table_bind(spec, table);
    }
    return bound;
}

Lesson learn_from_build(const Plan *plan, const FinishedBuild *build, const Costs *known,
                        size_t cores) {
    const Manifest *manifest = build->manifest;
    const double *seconds = idle_seconds(build->log, known->slowdowns, cores);
    const Maker *makers = find_makers(build);
    const BoundTable **cache = NEW(const BoundTable *, known->tables.count);
    Observation *units = read_units(plan, manifest);
    Lesson lesson = {0};
    for (size_t u = 0; u < manifest->units.count; u++) {
        Observation *unit = &units[u];
        bool usable = unit->rows.count && unit->context != NONE && makers[u].object &&
                      is_up_to_date(file_join(build->root, makers[u].object), source_of(build, u));
        Strings passes =
            usable ? cost_table_passes(plan->contexts.list.items[unit->context], manifest->mode)
                   : (Strings){0};
        const BoundTable **bound = usable ? bind_passes(plan->spec, known, passes, cache) : NULL;
        const ManifestUnit *stored = &manifest->units.items[u];
        if (!bound) {
            lesson.stale++;
        } else if (!add_readings(plan, unit, seconds[makers[u].command],
                                 stored->owner ? stored->share : 1, passes, bound)) {
            lesson.cached++;
        } else {
            *LIST_ADD(lesson.units) = *unit;
            lesson.rows += unit->rows.count;
            lesson.shared += stored->owner != NULL;
        }
    }
    return lesson;
}
