#include "audit/report/unused.h"

#include "audit/read/instances.h"
#include "audit/read/shares.h"
#include "audit/read/units.h"
#include "audit/read/workers.h"
#include "base/text.h"
#include "formats/deferred_unit.h"
#include "formats/profile.h"

#include <math.h>

static void demangle_one(void *context, size_t task, Buffer *scratch) {
    (void)scratch;
    Strings *symbols = context;
    symbols->items[task] = name_of_symbol(symbols->items[task]).full;
}

/* By full names, since nvcc marks local kernels otherwise in a deferred build. */
static const bool *find_those_run(json_t *section, const Inventory *inventory, Strings paths) {
    Profile profile = profile_read(paths);
    Strings kernels = {0};
    for (size_t i = 0; i < profile.rows.count; i++) {
        const ProfileRow *row = &profile.rows.items[i];
        if (text_equal(row->spec, INSTGEN_KERNELS_SPEC) && row->labels.count == 1 &&
            row->labels.items[0])
            *LIST_ADD(kernels) = row->labels.items[0];
    }
    if (!kernels.count)
        diag_fatal(NOWHERE,
                   "%s names no kernel; record it with INSTGEN_PROFILE from a deferred build",
                   text_list(paths));
    workers_run(demangle_one, &kernels, kernels.count);
    Map names = {0}, found = {0};
    for (size_t i = 0; i < kernels.count; i++)
        map_add(&names, kernels.items[i]);
    bool *has_run = NEW(bool, inventory->instances.count);
    for (size_t i = 0; i < inventory->instances.count; i++) {
        const AuditInstance *instance = &inventory->instances.items[i];
        has_run[i] = instance->cost.kernels && map_find(&names, instance->name.full) != NOT_FOUND;
        if (has_run[i])
            map_add(&found, instance->name.full);
    }
    document_set_count(section, "absent", names.keys.count - found.keys.count);
    return has_run;
}

/* The times of compiles, by the stems of their files. */
typedef struct {
    Map stems;
    LIST(double) sums;
    LIST(size_t) counts;
} Times;

static void add_time(Times *times, const json_t *compile) {
    size_t place = map_intern(&times->stems, units_stem(document_text(compile, "name")));
    if (place >= times->sums.count) {
        *LIST_ADD(times->sums) = 0;
        *LIST_ADD(times->counts) = 0;
    }
    times->sums.items[place] += document_number(compile, "ms");
    times->counts.items[place]++;
}

/* Each unit's compile time; 0 if it is not known. Files with one stem get their mean. */
static double *time_units(const json_t *report, const Inventory *inventory) {
    Times times[3] = {0}; /* the surest first */
    foreach (build, json_object_get(report, "builds"))
        foreach (command, json_object_get(build, "commands")) {
            const char *output = document_text(command, "name");
            if (text_ends_with(output, ".o") || text_ends_with(output, ".fatbin") ||
                text_ends_with(output, ".cubin"))
                add_time(&times[text_ends_with(output, ".cu.o") ? 0 : 2], command);
        }
    foreach (compile, json_object_get(report, "compiles"))
        add_time(&times[1], compile);
    double *ms = NEW(double, inventory->units.count);
    for (size_t u = 0; u < inventory->units.count; u++) {
        const char *stem = units_stem_of(inventory, &inventory->units.items[u]);
        for (size_t t = 0; stem && t < COUNT_OF(times) && ms[u] == 0; t++) {
            size_t place = map_find(&times[t].stems, stem);
            if (place < times[t].sums.count)
                ms[u] = times[t].sums.items[place] / (double)times[t].counts.items[place];
        }
    }
    return ms;
}

/* The milliseconds of each byte of a unit's machine code. Headers and host code are taken to cost
 * what the quickest compile does. NULL if no time is known. */
static const double *price_code(json_t *section, const json_t *report, const Inventory *inventory) {
    double *ms = time_units(report, inventory), quickest = INFINITY, all = 0;
    uint64_t *code = NEW(uint64_t, inventory->units.count);
    size_t timed = 0;
    for (size_t c = 0; c < inventory->copies.count; c++)
        if (inventory->copies.items[c].image && !inventory->copies.items[c].cost.deferred)
            code[inventory->copies.items[c].image->unit] +=
                inventory->copies.items[c].cost.code_bytes;
    for (size_t u = 0; u < inventory->units.count; u++) {
        quickest = ms[u] > 0 ? fmin(quickest, ms[u]) : quickest;
        timed += ms[u] > 0;
        all += ms[u];
    }
    for (size_t u = 0; u < inventory->units.count; u++)
        ms[u] = ms[u] > 0 && code[u] ? (ms[u] - (timed > 1 ? quickest : 0)) / (double)code[u] : 0;
    if (timed)
        document_set_count(section, "compile_ms", (uint64_t)all);
    return timed ? ms : NULL;
}

typedef struct {
    Cost cost; /* its stored bytes are those that would go */
    uint64_t ran;
    double ms;
} Unused;

static Unused tally(const Inventory *inventory, const Family *family, const bool *has_run,
                    const double *prices) {
    Unused unused = {0};
    for (size_t n = 0; n < family->instances.count; n++) {
        const AuditInstance *instance = &inventory->instances.items[family->instances.items[n]];
        bool ran = has_run[family->instances.items[n]];
        unused.ran += ran;
        unused.cost.instances += !ran;
        for (size_t i = 0; !ran && i < instance->copies.count; i++) {
            const Copy *copy = instances_copy(inventory, instance, i);
            cost_add(&unused.cost, (Cost){.kernels = 1,
                                          .code_bytes = copy->cost.code_bytes,
                                          .stored_bytes = shares_bytes(inventory, copy->share) +
                                                          copy->cost.prelinked_bytes});
            unused.ms += prices ? prices[copy->image->unit] * (double)copy->cost.code_bytes : 0;
        }
    }
    return unused;
}

static void set_unused(json_t *object, Unused unused, bool is_timed) {
    document_set_cost(object, unused.cost);
    document_set_count(object, "ran", unused.ran);
    if (is_timed)
        document_set_count(object, "ms", (uint64_t)round(unused.ms));
}

/* The size of a kernel's own cubin, as measured with nvJitLink 13. From sm_100 on, a cubin has its
 * code in a second form too. Where there is no code yet, the IR stands in. A build that
 * compresses its cubins compresses this one too, though without its neighbours' help. */
static uint64_t prelinked_size(const Inventory *inventory, const Copy *copy, size_t name_length) {
    enum { OVERHEAD = 4200, NEWER_OVERHEAD = 6000, NEWER = 100, NAME_COPIES = 10 };
    enum { PACKED_OVERHEAD = 1600, BEST_RATIO = 10 };
    if (copy->cost.prelinked)
        return copy->cost.prelinked_bytes;
    uint64_t code = cost_size(copy->cost);
    if (copy->image->entry->codec != CODEC_NONE) {
        uint64_t share = inventory->shares.items[copy->share].bytes;
        return PACKED_OVERHEAD + (share > code / BEST_RATIO ? share : code / BEST_RATIO);
    }
    return code + (NAME_COPIES * name_length) +
           (copy->image->entry->architecture < NEWER ? OVERHEAD : NEWER_OVERHEAD + (code * 2 / 5));
}

/* What `instgen defer --strip` would store: every kernel's name, and a cubin for each that ran. */
static uint64_t stripped_bytes(const Inventory *inventory, const bool *has_run) {
    uint64_t bytes = 0;
    for (size_t n = 0; n < inventory->instances.count; n++) {
        const AuditInstance *instance = &inventory->instances.items[n];
        size_t length = strlen(instance->name.key), unit = NOT_FOUND;
        for (size_t i = 0; instance->cost.kernels && i < instance->copies.count; i++) {
            const Copy *copy = instances_copy(inventory, instance, i);
            bytes += copy->image->unit != unit ? length : 0;
            unit = copy->image->unit;
            bytes += has_run[n] ? prelinked_size(inventory, copy, length) : 0;
        }
    }
    return bytes;
}

const bool *unused_report(json_t *report, const Inventory *inventory, Strings profiles) {
    json_t *section = json_object(), *templates = json_array();
    const bool *has_run = find_those_run(section, inventory, profiles);
    const double *prices = price_code(section, report, inventory);
    Unused all = {0};
    for (size_t f = 0; f < inventory->families.count; f++) {
        const Family *family = &inventory->families.items[f];
        Unused unused = family->is_host ? (Unused){0} : tally(inventory, family, has_run, prices);
        if (unused.cost.instances)
            set_unused(document_add_named(templates, family->name), unused, prices);
        cost_add(&all.cost, unused.cost);
        all.ran += unused.ran;
        all.ms += unused.ms;
    }
    set_unused(section, all, prices);
    document_set_count(section, "stripped_bytes", stripped_bytes(inventory, has_run));
    document_rank(templates, "stored_bytes");
    json_object_set_new(section, "templates", templates);
    json_object_set_new(report, "profile", section);
    return has_run;
}
