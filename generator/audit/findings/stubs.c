#include "audit/findings/finders.h"

#include "audit/read/instances.h"
#include "base/text.h"

/* The stubs of one template: those that are so everywhere, or only on some architectures. */
typedef struct {
    Finding *finding;
    Map architectures;
    bool has_rows;
} Stubs;

static void add_stubs(Stubs *stubs, const AuditInstance *instance, bool always) {
    Map own = {0};
    for (size_t i = 0; i < instance->copies.count; i++) {
        const Copy *copy = instances_copy(stubs->finding->inventory, instance, i);
        if (!copy->is_stub)
            continue;
        const char *name = inventory_full_name(inventory_architecture(copy->image->entry));
        map_add(&own, name);
        map_add(&stubs->architectures, name);
        finding_claim_copy(stubs->finding, copy);
    }
    finding_add_item(stubs->finding, always ? instance->name.full
                                            : arena_format("%s on %s", instance->name.full,
                                                           text_join(own.keys, ", ")));
}

static const char *count_of(const Stubs *stubs) {
    return text_plural(json_array_size(json_object_get(stubs->finding->entry, "items")),
                       "instance");
}

static void find_in_family(Findings *findings, Matches matches, const Family *family,
                           bool *is_stub) {
    const Inventory *inventory = findings->inventory;
    Stubs everywhere = {0}, somewhere = {0};
    for (size_t n = 0; n < family->instances.count; n++) {
        size_t number = family->instances.items[n], count = 0;
        const AuditInstance *instance = &inventory->instances.items[number];
        for (size_t i = 0; i < instance->copies.count; i++)
            count += instances_copy(inventory, instance, i)->is_stub;
        bool always = is_stub[number] = count == instance->copies.count;
        if (!count || name_is_toolkit(family->name))
            continue;
        Stubs *stubs = always ? &everywhere : &somewhere;
        if (!stubs->finding)
            stubs->finding =
                findings_add(findings, always ? "stub" : "architecture_stub", family->name);
        stubs->has_rows |= match_is_row(matches, number);
        add_stubs(stubs, instance, always);
    }
    if (everywhere.finding)
        finding_say(everywhere.finding, "%s with next to no code; %s", count_of(&everywhere),
                    everywhere.has_rows ? "a `require` rule leaves out what cannot run"
                                        : "if they are not meant to run, guard their launch with "
                                          "`if constexpr`, or remove it");
    if (!somewhere.finding)
        return;
    const char *names = text_join(somewhere.architectures.keys, ", ");
    bool is_gfx = text_starts_with(names, "gfx");
    finding_say(somewhere.finding, "%s with next to no code on %s; %s", count_of(&somewhere), names,
                somewhere.has_rows
                    ? "an `architectures` rule leaves those out"
                    : arena_format("if they are not launched there, instantiate them in "
                                   "sources that have no %s for that",
                                   is_gfx ? "--offload-arch" : "-gencode"));
}

const bool *stubs_find(Findings *findings, Matches matches) {
    const Inventory *inventory = findings->inventory;
    bool *is_stub = NEW(bool, inventory->instances.count);
    for (size_t f = 0; f < inventory->families.count; f++)
        if (!inventory->families.items[f].is_host)
            find_in_family(findings, matches, &inventory->families.items[f], is_stub);
    return is_stub;
}
