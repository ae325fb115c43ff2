#include "audit/report/spec_offer.h"

#include "audit/report/breakdown.h"
#include "base/text.h"
#include "spec/validity.h"

#include <stdlib.h>

/* A spec's limit on the operators of one chain. */
enum { MOST_INSTANCES = 4096 };

#define BUILT_IN_TYPES "float double int unsigned signed long short char bool void __half __nv_"

typedef struct {
    Points points;     /* each instance's arguments */
    Strings names;     /* of the positions */
    json_t *positions; /* their breakdown */
    bool *is_text;     /* for each position */
    bool has_labels;   /* numbered ones, for values whose spellings give one identifier */
} Grid;

static bool can_be_spelled(const char *name) {
    return !strpbrk(name, "{'@") && !strstr(name, "(anonymous") && !strstr(name, ")::");
}

static bool suits(const SpecOffer *offer, const Family *family) {
    const Inventory *inventory = offer->inventory;
    if (family->instances.count < 2 || family->instances.count > MOST_INSTANCES ||
        name_is_toolkit(family->name) || (offer->filter && !strstr(family->name, offer->filter)))
        return false;
    size_t count = inventory->instances.items[family->instances.items[0]].name.arguments.count;
    Map names = {0};
    for (size_t i = 0; i < family->instances.count; i++) {
        const Name *name = &inventory->instances.items[family->instances.items[i]].name;
        if (!count || name->arguments.count != count || !can_be_spelled(name->full) ||
            !map_add(&names, name->full) ||
            match_is_row(offer->matches, family->instances.items[i]))
            return false;
    }
    return true;
}

/* The suffix of an integer that a spec can hold, "bool", or NULL for any other argument. */
static const char *kind_of(const char *argument, int64_t *number) {
    const char *suffix = argument + strspn(argument, "-0123456789");
    if (!suffix[strspn(suffix, "ul")] &&
        text_to_integer(arena_copy(argument, (size_t)(suffix - argument)), number))
        return suffix;
    return text_is_among(argument, " true false ") ? "bool" : NULL;
}

/* Whether a position has anything but booleans, or integers of one type. */
static bool needs_text(Points points, size_t p) {
    int64_t number;
    const char *first = kind_of(points.items[0].values.items[p], &number);
    for (size_t i = 0; first && i < points.count; i++) {
        const char *kind = kind_of(points.items[i].values.items[p], &number);
        if (!kind || !text_equal(kind, first))
            return true;
    }
    return !first;
}

static json_t *value_of(const Grid *grid, size_t p, const char *argument) {
    int64_t number = 0;
    const char *kind = kind_of(argument, &number);
    if (grid->is_text[p]) /* without parentheses, a spec would read a number or a boolean */
        return json_string(kind && (!*kind || text_equal(kind, "bool"))
                               ? arena_format("(%s)", argument)
                               : argument);
    return kind && text_equal(kind, "bool") ? json_boolean(*argument == 't') : json_integer(number);
}

/* A name alone may be a class or a template, and text serves for both. */
static bool is_type(const char *argument) {
    return text_starts_with_any(argument, BUILT_IN_TYPES) || text_ends_with(argument, ">") ||
           text_ends_with(argument, "*");
}

static size_t count_values(const Grid *grid, size_t p) {
    return json_array_size(json_object_get(json_array_get(grid->positions, p), "values"));
}

static bool varies(const Grid *grid, size_t p) {
    return count_values(grid, p) > 1;
}

static const char *leader_of(const Grid *grid, size_t p) {
    return document_text(json_array_get(grid->positions, p), "tied");
}

static bool is_axis(const Grid *grid, size_t p) {
    return varies(grid, p) && !*leader_of(grid, p);
}

/* The axis of a position, with those that are tied to it as its cases. Gives its size. */
static size_t add_axis(json_t *axes, const Grid *grid, size_t p) {
    const char *name = grid->names.items[p];
    Map seen = {0};
    json_t *values = grid->has_labels ? json_object() : json_array();
    bool has_cases = false, has_types = false;
    for (size_t q = 0; q < grid->names.count; q++)
        has_cases |= text_equal(leader_of(grid, q), name);
    for (size_t i = 0; i < grid->points.count; i++) {
        const char **arguments = grid->points.items[i].values.items;
        if (map_add(&seen, arguments[p]))
            has_types |= is_type(arguments[p]);
    }
    Strings keys = {0};
    text_append(&keys, seen.keys);
    qsort((void *)keys.items, keys.count, sizeof *keys.items, document_compare_names);
    for (size_t k = 0; k < keys.count; k++) {
        const Point *point = grid->points.items;
        while (!text_equal(point->values.items[p], keys.items[k]))
            point++;
        json_t *value = has_cases ? json_object() : value_of(grid, p, keys.items[k]);
        for (size_t q = 0; has_cases && q < grid->names.count; q++)
            if (q == p || text_equal(leader_of(grid, q), name))
                json_object_set_new(value, grid->names.items[q],
                                    value_of(grid, q, point->values.items[q]));
        if (grid->has_labels)
            json_object_set_new(values, arena_format("v%zu", k + 1), value);
        else
            json_array_append_new(values, value);
    }
    json_t *axis = document_add_named(axes, has_cases ? arena_format("%s_case", name) : name);
    json_object_set_new(axis, has_cases ? "cases" : (has_types ? "types" : "values"), values);
    return keys.count;
}

/* The distinct terms that name the chosen instances by the axes in use. */
static Strings terms_of(const Grid *grid, const Family *family, const bool *is_chosen,
                        const bool *is_used) {
    Map terms = {0};
    for (size_t i = 0; i < grid->points.count; i++) {
        if (is_chosen && !is_chosen[family->instances.items[i]])
            continue;
        Buffer all = {0};
        for (size_t p = 0; p < grid->names.count; p++) {
            if (!is_used[p])
                continue;
            json_t *value = value_of(grid, p, grid->points.items[i].values.items[p]);
            buffer_add_item(&all, " && ",
                            arena_format("%s == %s", grid->names.items[p],
                                         json_is_string(value)
                                             ? arena_format("'%s'", json_string_value(value))
                                             : document_dump(value, 0)));
        }
        map_add(&terms, all.length ? arena_format("(%s)", all.text) : "true");
    }
    return terms.keys;
}

/* The condition that holds for the chosen instances alone; with NULL, for all of them. It leaves
 * out an axis of which each term has every value. */
static const char *condition(const Grid *grid, const Family *family, const bool *is_chosen) {
    bool *is_used = NEW(bool, grid->names.count);
    for (size_t p = 0; p < grid->names.count; p++)
        is_used[p] = is_axis(grid, p);
    Strings terms = terms_of(grid, family, is_chosen, is_used);
    for (size_t p = 0; p < grid->names.count; p++) {
        if (!is_used[p])
            continue;
        is_used[p] = false;
        Strings fewer = terms_of(grid, family, is_chosen, is_used);
        is_used[p] = fewer.count * count_values(grid, p) != terms.count;
        terms = is_used[p] ? terms : fewer;
    }
    return terms.count ? text_join(terms, " || ") : "false";
}

static Grid fill_grid(const Inventory *inventory, const Family *family, Declaration declaration) {
    Grid grid = {0};
    for (size_t i = 0; i < family->instances.count; i++)
        LIST_ADD(grid.points)->values =
            inventory->instances.items[family->instances.items[i]].name.arguments;
    size_t count = grid.points.count ? grid.points.items[0].values.count : 0;
    grid.is_text = NEW(bool, count);
    for (size_t p = 0; p < count; p++) {
        grid.is_text[p] = needs_text(grid.points, p);
        const char *name = parameters_name(declaration, p);
        *LIST_ADD(grid.names) = text_is_identifier(name) ? name : arena_format("A%zu", p + 1);
    }
    grid.positions = breakdown(grid.points, grid.names);
    return grid;
}

/* NULL if instgen would refuse the spec, as when the instances are too scattered. */
static json_t *make_offer(const SpecOffer *offer, const Family *family, bool has_names,
                          bool has_labels) {
    Strings first = offer->inventory->instances.items[family->instances.items[0]].name.arguments;
    Declaration declaration = parameters_find(offer->parameters, family->name, first.count);
    Grid grid = fill_grid(offer->inventory, family, has_names ? declaration : (Declaration){0});
    grid.has_labels = has_labels;
    json_t *axes = json_array();
    Buffer arguments = {0};
    double product = 1;
    for (size_t p = 0; p < grid.names.count; p++) {
        buffer_add_item(&arguments, ", ",
                        varies(&grid, p) ? arena_format("@%s@", grid.names.items[p])
                                         : first.items[p]);
        product *= is_axis(&grid, p) ? (double)add_axis(axes, &grid, p) : 1;
    }
    const char *colon = strrchr(family->name, ':');
    json_t *spec = json_pack("{si}", "version", 1);
    document_set_text(spec, "name",
                      arena_format("%s_table", text_to_word(colon ? colon + 1 : family->name)));
    if (declaration.header)
        document_append(spec, "include", declaration.header);
    else
        document_set_text(spec, "description",
                          "Add the header that defines the kernel, as \"include\": [\"x.cuh\"].");
    document_set_text(spec, "kernel",
                      arena_format("%s<%s>", family->name, buffer_text(&arguments)));
    json_object_set_new(spec, "axes", axes);
    if (product > (double)grid.points.count)
        document_set_text(document_add_named(document_list(spec, "rules"), "in-the-binary"),
                          "require", condition(&grid, family, NULL));
    if (!validity_holds(document_dump(spec, JSON_COMPACT)))
        return NULL;
    json_t *entry = json_object();
    document_set_text(entry, "name", family->name);
    document_set_count(entry, "instances", family->instances.count);
    json_object_set_new(entry, "spec", spec);
    if (offer->has_run)
        document_set_text(entry, "only", condition(&grid, family, offer->has_run));
    return entry;
}

/* The most readable spec that is valid: a parameter's name or a value may not serve as it is. */
static json_t *find_offer(const SpecOffer *offer, const Family *family) {
    json_t *entry = NULL;
    for (int has_names = 1; has_names >= 0; has_names--)
        for (int has_labels = 0; has_labels <= 1 && !entry; has_labels++)
            entry = make_offer(offer, family, has_names, has_labels);
    return entry;
}

void spec_offer_report(json_t *report, const SpecOffer *offer) {
    const Inventory *inventory = offer->inventory;
    Map names = {0};
    LIST(const Family *) families = {0};
    for (size_t f = 0; f < inventory->families.count; f++)
        if (!inventory->families.items[f].is_host &&
            map_add(&names, inventory->families.items[f].name))
            *LIST_ADD(families) = &inventory->families.items[f];
    const json_t *ranking = offer->has_run ? json_object_get(report, "profile") : report;
    foreach (template, json_object_get(ranking, "templates")) {
        size_t place = map_find(&names, document_text(template, "name"));
        json_t *entry = place < families.count && suits(offer, families.items[place])
                            ? find_offer(offer, families.items[place])
                            : NULL;
        if (entry) {
            json_object_set_new(report, "first_spec", entry);
            return;
        }
    }
}
