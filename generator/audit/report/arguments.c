#include "audit/report/arguments.h"

#include "audit/report/breakdown.h"
#include "base/text.h"

#define DEEPEST 3

/* What is being filled: a value of each point for each position. */
typedef struct {
    Points points;
    Strings positions;
    Strings names; /* of their parameters, or "" */
    const Parameters *parameters;
} Grid;

static const char *argument_at(Strings arguments, size_t position) {
    return position < arguments.count ? arguments.items[position] : "(none)";
}

/* Each point's list inside the argument at `position`; NULL if that argument stays whole. */
static const Strings *open_argument(const Strings *lists, size_t count, size_t position) {
    bool varies = false;
    for (size_t i = 0; i < count; i++) {
        const char *argument = argument_at(lists[i], position);
        if (!text_ends_with(argument, ">"))
            return NULL;
        varies |= !text_equal(argument, argument_at(lists[0], position));
    }
    if (!varies)
        return NULL;
    Strings *inner = NEW(Strings, count);
    const char *group = name_of_text(argument_at(lists[0], position)).group;
    for (size_t i = 0; i < count; i++) {
        Name name = name_of_text(argument_at(lists[i], position));
        if (name.arguments.count < 2 || !text_equal(name.group, group))
            return NULL;
        inner[i] = name.arguments;
    }
    return inner;
}

/* Adds the positions of one list of arguments for each point. */
static void add_positions(Grid *grid, const Strings *lists, const char *template,
                          const char *prefix, const char *outer, int depth) {
    size_t longest = 0;
    for (size_t i = 0; i < grid->points.count; i++)
        longest = lists[i].count > longest ? lists[i].count : longest;
    Declaration declaration = parameters_find(grid->parameters, template, longest);
    for (size_t position = 0; position < longest; position++) {
        const char *name = arena_format("%s%zu", prefix, position + 1);
        const char *own = parameters_name(declaration, position);
        const char *parameter =
            *own || *outer ? arena_format("%s%s", outer, *own ? own : text_count(position + 1))
                           : "";
        const Strings *inner =
            depth < DEEPEST ? open_argument(lists, grid->points.count, position) : NULL;
        if (inner) {
            add_positions(grid, inner, name_of_text(argument_at(lists[0], position)).group,
                          arena_format("%s.", name),
                          *parameter ? arena_format("%s.", parameter) : "", depth + 1);
            continue;
        }
        *LIST_ADD(grid->positions) = name;
        *LIST_ADD(grid->names) = parameter;
        for (size_t i = 0; i < grid->points.count; i++)
            *LIST_ADD(grid->points.items[i].values) = argument_at(lists[i], position);
    }
}

json_t *arguments_breakdown(const Inventory *inventory, const Family *family,
                            const Parameters *parameters) {
    Grid grid = {.parameters = parameters};
    Strings *lists = NEW(Strings, family->instances.count);
    for (size_t i = 0; i < family->instances.count; i++) {
        const AuditInstance *instance = &inventory->instances.items[family->instances.items[i]];
        LIST_ADD(grid.points)->cost = instance->cost;
        lists[i] = instance->name.arguments;
    }
    add_positions(&grid, lists, family->name, "argument ", "", 1);
    json_t *list = breakdown(grid.points, grid.positions);
    for (size_t i = 0; i < grid.names.count; i++)
        if (*grid.names.items[i])
            document_set_text(json_array_get(list, i), "parameter", grid.names.items[i]);
    return list;
}
