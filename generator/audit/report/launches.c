#include "audit/report/launches.h"

#include "audit/read/calls.h"
#include "audit/read/instances.h"
#include "audit/read/units.h"
#include "audit/read/workers.h"
#include "base/text.h"

#include <string.h>

typedef LIST(size_t) Numbers;

/* The host code of one object. */
typedef struct {
    Calls *calls;
    size_t *kernel_of; /* for each symbol: 0 until it is known, then its kernel + 1, or NOT_FOUND */
    size_t *visit_of;  /* the last search that came to it */
} Code;

/* The launches of one spec. */
typedef struct {
    Match *match;
    size_t *spec_unit_of; /* for each unit of the inventory, the manifest's; or NOT_FOUND */
    bool *has_units;      /* for each object */
    Numbers *rows_of;     /* for each copy */
    bool *is_followed;    /* for each unit of the manifest: one of its rows leads to a kernel */
} Launches;

typedef struct {
    const Inventory *inventory;
    LIST(Launches) specs;
    Code *codes;    /* for each object */
    bool *is_taken; /* for each copy: it is some spec's row, or a row launches it */
    size_t search;
} Charging;

static size_t find_kernel(const Inventory *inventory, const char *symbol) {
    return map_find(&inventory->keys, name_of_symbol(symbol).key);
}

/* A stub has its kernel's name, unless that takes a device lambda. */
static size_t kernel_at(const Inventory *inventory, Code *code, size_t symbol) {
    if (!code->kernel_of[symbol]) {
        size_t found = find_kernel(inventory, calls_symbol(code->calls, symbol));
        code->kernel_of[symbol] = found == NOT_FOUND ? NOT_FOUND : found + 1;
    }
    return code->kernel_of[symbol] == NOT_FOUND ? NOT_FOUND : code->kernel_of[symbol] - 1;
}

/* The function that registers a unit's kernels has their stubs and their names in one order. */
static void pair_lambda_stubs(const Inventory *inventory, Code *code, size_t function) {
    CallList targets = calls_from(code->calls, function);
    Map seen = {0};
    Numbers stubs = {0}, kernels = {0};
    for (size_t i = 0; i < targets.count; i++) {
        const char *symbol = calls_symbol(code->calls, targets.items[i]);
        size_t kernel = kernel_at(inventory, code, targets.items[i]);
        if (kernel != NOT_FOUND && !strstr(symbol, "dl_wrapper_t"))
            map_add(&seen, inventory->keys.keys.items[kernel]);
        else if (strstr(symbol, "dl_wrapper_t") && map_add(&seen, symbol))
            *LIST_ADD(stubs) = targets.items[i];
    }
    Strings names = stubs.count ? calls_names_in(code->calls, function) : (Strings){0};
    for (size_t i = 0; i < names.count; i++) {
        size_t kernel = find_kernel(inventory, names.items[i]);
        if (kernel != NOT_FOUND && map_add(&seen, inventory->keys.keys.items[kernel]))
            *LIST_ADD(kernels) = kernel;
    }
    for (size_t i = 0; i < stubs.count && stubs.count == kernels.count; i++)
        code->kernel_of[stubs.items[i]] = kernels.items[i] + 1;
}

static Code *code_of(Charging *charging, size_t number) {
    const Object *object = &charging->inventory->objects.items[number];
    Code *code = &charging->codes[number];
    if (!code->calls && object->pieces.count) {
        code->calls = calls_read(object->host_file);
        code->kernel_of = NEW(size_t, calls_count(code->calls));
        code->visit_of = NEW(size_t, calls_count(code->calls));
        for (size_t i = 0; i < calls_count(code->calls); i++)
            if (text_starts_with_any(
                    calls_symbol(code->calls, i),
                    "_ZL24__sti____cudaRegisterAll _ZL31__nv_cudaEntityRegisterCallback"))
                pair_lambda_stubs(charging->inventory, code, i);
    }
    return code->calls ? code : NULL;
}

/* The kernels that a host function leads to, within its object. */
static Numbers follow(Charging *charging, const Copy *function) {
    Code *code = code_of(charging, function->object);
    Numbers kernels = {0}, waiting = {0};
    size_t start = code ? calls_find(code->calls, function->place) : NOT_FOUND;
    if (start == NOT_FOUND)
        return kernels;
    *LIST_ADD(waiting) = start;
    code->visit_of[start] = ++charging->search;
    while (waiting.count) {
        CallList targets = calls_from(code->calls, waiting.items[--waiting.count]);
        for (size_t i = 0; i < targets.count; i++) {
            size_t target = targets.items[i];
            if (code->visit_of[target] == charging->search)
                continue;
            code->visit_of[target] = charging->search;
            size_t kernel = kernel_at(charging->inventory, code, target);
            if (kernel == NOT_FOUND)
                *LIST_ADD(waiting) = target;
            else
                *LIST_ADD(kernels) = kernel;
        }
    }
    return kernels;
}

static void add_row(Launches *launches, size_t copy, size_t row) {
    Numbers *rows = &launches->rows_of[copy];
    for (size_t i = rows->count; i-- > 0;)
        if (rows->items[i] == row)
            return;
    *LIST_ADD(*rows) = row;
}

/* A row has the copies in its own object, or failing those the ones that a device link made. In a
 * linked file, the copies of other sources would be there without it. */
static void add_launch(Charging *charging, Launches *launches, size_t row, size_t object,
                       size_t kernel) {
    const Inventory *inventory = charging->inventory;
    const AuditInstance *instance = &inventory->instances.items[kernel];
    bool is_here = false;
    for (size_t i = 0; i < instance->copies.count; i++)
        is_here |= instances_copy(inventory, instance, i)->object == object;
    for (size_t i = 0; i < instance->copies.count; i++) {
        const Copy *copy = instances_copy(inventory, instance, i);
        const Object *holder = &inventory->objects.items[copy->object];
        bool is_foreign = launches->has_units[object] && !holder->is_device_link &&
                          inventory->units.items[copy->image->unit].source &&
                          launches->spec_unit_of[copy->image->unit] == NOT_FOUND;
        if (is_foreign || (is_here ? copy->object != object : !holder->is_device_link))
            continue;
        add_row(launches, instance->copies.items[i], row);
        charging->is_taken[instance->copies.items[i]] = true;
        launches->is_followed[launches->match->manifest->instances.items[row].unit] = true;
    }
}

static void follow_rows(Charging *charging, Launches *launches) {
    const Inventory *inventory = charging->inventory;
    const Match *match = launches->match;
    for (size_t n = 0; n < inventory->instances.count; n++) {
        const AuditInstance *instance = &inventory->instances.items[n];
        for (size_t i = 0; match->row_of[n] < ROW_UNLISTED && i < instance->copies.count; i++) {
            const Copy *copy = instances_copy(inventory, instance, i);
            Numbers kernels = copy->image || match->is_elsewhere[copy->object]
                                  ? (Numbers){0}
                                  : follow(charging, copy);
            for (size_t k = 0; k < kernels.count; k++)
                add_launch(charging, launches, match->row_of[n], copy->object, kernels.items[k]);
        }
    }
}

static void follow_all(void *context, size_t task, Buffer *scratch) {
    (void)task;
    (void)scratch;
    Charging *charging = context;
    for (size_t i = 0; i < charging->specs.count; i++)
        follow_rows(charging, &charging->specs.items[i]);
}

static Launches start_spec(const Inventory *inventory, Match *match) {
    const Manifest *manifest = match->manifest;
    Launches launches = {match, NEW(size_t, inventory->units.count),
                         NEW(bool, inventory->objects.count), NEW(Numbers, inventory->copies.count),
                         NEW(bool, manifest->units.count)};
    Map stems = {0};
    Numbers units = {0};
    for (size_t u = 0; u < manifest->units.count; u++)
        if (map_add(&stems, units_stem(manifest->units.items[u].file)))
            *LIST_ADD(units) = u;
    for (size_t u = 0; u < inventory->units.count; u++) {
        const AuditUnit *unit = &inventory->units.items[u];
        const char *stem =
            match->is_elsewhere[unit->object] ? NULL : units_stem_of(inventory, unit);
        size_t place = stem ? map_find(&stems, stem) : NOT_FOUND;
        launches.spec_unit_of[u] = place < units.count ? units.items[place] : NOT_FOUND;
        launches.has_units[unit->object] |= place != NOT_FOUND;
    }
    return launches;
}

/* Gives the kernels that nothing led to to the rows of their units: of a `text` spec, whose rows
 * may define anything, and where no row could be followed. Returns how many there were. */
static size_t share_units(const Charging *charging, Launches *launches) {
    const Inventory *inventory = charging->inventory;
    const Match *match = launches->match;
    const Manifest *manifest = match->manifest;
    bool is_text = text_equal(manifest->kind, "text");
    Numbers *all = NEW(Numbers, manifest->units.count),
            *found = NEW(Numbers, manifest->units.count);
    for (size_t row = 0; row < manifest->instances.count; row++) {
        size_t unit = manifest->instances.items[row].unit;
        *LIST_ADD(all[unit]) = row;
        if (match->own_costs[row].instances)
            *LIST_ADD(found[unit]) = row;
    }
    size_t shared = 0;
    for (size_t c = 0; c < inventory->copies.count; c++) {
        const Copy *copy = &inventory->copies.items[c];
        size_t unit = copy->image ? launches->spec_unit_of[copy->image->unit] : NOT_FOUND;
        if (unit == NOT_FOUND || charging->is_taken[c] || (launches->is_followed[unit] && !is_text))
            continue;
        bool are_hidden = is_text || inventory->objects.items[copy->object].is_stripped;
        launches->rows_of[c] = are_hidden ? all[unit] : found[unit];
        shared += launches->rows_of[c].count > 1;
    }
    return shared;
}

/* Part `i` of `count`, so that the parts add up. */
static uint64_t part_of(uint64_t whole, size_t i, size_t count) {
    return (whole / count) + (i < whole % count);
}

static void charge_rows(const Inventory *inventory, const Launches *launches) {
    for (size_t c = 0; c < inventory->copies.count; c++) {
        Numbers rows = launches->rows_of[c];
        Cost whole = inventory->copies.items[c].cost;
        for (size_t r = 0; r < rows.count; r++) {
            size_t i =
                (r + c) % rows.count; /* so that the rows take turns at what cannot be split */
            Cost *cost = &launches->match->costs[rows.items[r]];
            cost_add(cost, (Cost){0, part_of(whole.kernels, i, rows.count),
                                  part_of(whole.code_bytes, i, rows.count),
                                  part_of(whole.stored_bytes, i, rows.count),
                                  part_of(whole.deferred, i, rows.count),
                                  part_of(whole.prelinked, i, rows.count),
                                  part_of(whole.ir_bytes, i, rows.count),
                                  part_of(whole.prelinked_bytes, i, rows.count)});
            cost->instances = 1;
        }
    }
}

void launches_charge(Matches matches, const Inventory *inventory, json_t *report) {
    Charging charging = {.inventory = inventory,
                         .codes = NEW(Code, inventory->objects.count),
                         .is_taken = NEW(bool, inventory->copies.count)};
    for (size_t m = 0; m < matches.count; m++)
        if (!text_equal(matches.items[m].manifest->kind, "kernel"))
            *LIST_ADD(charging.specs) = start_spec(inventory, &matches.items[m]);
    for (size_t c = 0; c < inventory->copies.count; c++)
        charging.is_taken[c] = match_is_row(matches, inventory->copies.items[c].instance);
    workers_run(follow_all, &charging, charging.specs.count > 0); /* for the demangler's stack */
    for (size_t i = 0; i < charging.specs.count; i++) {
        Launches *launches = &charging.specs.items[i];
        size_t shared = share_units(&charging, launches);
        charge_rows(inventory, launches);
        if (shared)
            document_append(
                report, "notes",
                arena_format(
                    "%s: no row's code leads to %s, so the rows of each unit share those evenly.",
                    launches->match->name, text_plural(shared, "kernel")));
    }
}
