#include "audit/read/units.h"

#include "audit/read/printable.h"
#include "base/file.h"
#include "base/text.h"

/* Whether the file itself stands for the unit. */
static bool is_alone(const Object *object) {
    return object->stage != STAGE_LINKED &&
           !object->pieces.items[object->pieces.count - 1].entry.container;
}

static void name_units(Inventory *inventory) {
    Map names = {0};
    const char *before = NULL; /* the last source that is known, in the same file */
    for (size_t u = 0; u < inventory->units.count; u++) {
        AuditUnit *unit = &inventory->units.items[u];
        const Object *object = &inventory->objects.items[unit->object];
        size_t number = inventory->images.items[unit->first].entry->container + 1;
        before = u && unit[-1].object == unit->object ? before : NULL;
        if (is_alone(object))
            unit->name = object->name;
        else if (unit->source && inventory->objects.count == 1)
            unit->name = unit->source;
        else if (unit->source)
            unit->name = arena_format("%s (%s)", object->name, unit->source);
        else
            unit->name = arena_format("%s (fatbin %zu%s%s)", object->name, number,
                                      before ? ", after " : "", before ? before : "");
        if (!map_add(&names, unit->name)) /* sources of one name, from different folders */
            unit->name = arena_format("%s (fatbin %zu)", unit->name, number);
        before = unit->source ? unit->source : before;
    }
}

void units_collect(Inventory *inventory) {
    for (size_t i = 0; i < inventory->images.count; i++) {
        Image *image = &inventory->images.items[i];
        if (!i || image[-1].object != image->object ||
            image[-1].entry->container != image->entry->container)
            *LIST_ADD(inventory->units) = (AuditUnit){.object = image->object, .first = i};
        image->unit = inventory->units.count - 1;
        AuditUnit *unit = &inventory->units.items[image->unit];
        const char *source = image->entry->source ? image->entry->source : image->cubin.source;
        unit->count++;
        if (source && !unit->source)
            unit->source = printable_text(file_name(text_trim(source)));
    }
    name_units(inventory);
}

const char *units_stem(const char *path) {
    const char *name = file_name(path), *member = strrchr(name, '(');
    name = member ? member + 1 : name;
    return text_to_word(arena_copy(name, strcspn(name, ".")));
}

const char *units_stem_of(const Inventory *inventory, const AuditUnit *unit) {
    const Object *object = &inventory->objects.items[unit->object];
    if (is_alone(object))
        return units_stem(object->name);
    return unit->source ? units_stem(unit->source) : NULL;
}
