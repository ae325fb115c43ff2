#include "audit/report/breakdown.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

/* One position of all the points. */
typedef struct {
    Map values;
    uint32_t *value_of; /* for each point */
    size_t leader;      /* the position that it is tied to, or itself */
    bool is_derived;    /* it follows from several others */
} Place;

static Place read_place(Points points, size_t position) {
    Place place = {.value_of = NEW(uint32_t, points.count)};
    for (size_t i = 0; i < points.count; i++)
        place.value_of[i] =
            (uint32_t)map_intern(&place.values, points.items[i].values.items[position]);
    return place;
}

/* A point's hash is the sum of these, so that one position can be taken out again. */
static uint64_t hash_at(const Place *place, size_t point) {
    uint64_t pair[] = {place->value_of[point], place->leader};
    return hash_bytes(pair, sizeof pair);
}

static int compare_hashes(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* How many points differ somewhere other than at `place`, which may be NULL. */
static size_t count_without(const Place *place, const uint64_t *whole, uint64_t *rest,
                            size_t count) {
    for (size_t i = 0; i < count; i++)
        rest[i] = whole[i] - (place ? hash_at(place, i) : 0);
    qsort(rest, count, sizeof *rest, compare_hashes);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        distinct += !i || rest[i] != rest[i - 1];
    return distinct;
}

static void add_values(json_t *list, Points points, const Place *place) {
    Cost *costs = NEW(Cost, place->values.keys.count);
    uint64_t total = 0;
    for (size_t i = 0; i < points.count; i++) {
        cost_add(&costs[place->value_of[i]], points.items[i].cost);
        total += cost_size(points.items[i].cost);
    }
    for (size_t i = 0; i < place->values.keys.count; i++) {
        json_t *value = document_add_named(list, place->values.keys.items[i]);
        document_set_cost(value, costs[i]);
        document_set_ratio(value, "share", cost_size(costs[i]), total);
    }
    document_rank_by_size(list);
}

/* Whether each value of `leader` comes with only one of `place`. */
static bool follows(const Place *place, const Place *leader, size_t count, uint32_t *partners) {
    memset(partners, 0, leader->values.keys.count * sizeof *partners);
    for (size_t i = 0; i < count; i++) {
        uint32_t *partner = &partners[leader->value_of[i]];
        if (*partner && *partner != place->value_of[i] + 1)
            return false;
        *partner = place->value_of[i] + 1;
    }
    return true;
}

/* The positions with several values: those with the most first, as only they can lead. */
static size_t order_places(const Place *places, size_t count, size_t *order) {
    size_t varying = 0;
    for (size_t p = 0; p < count; p++) {
        if (places[p].values.keys.count < 2)
            continue;
        size_t at = varying++;
        for (; at && places[order[at - 1]].values.keys.count < places[p].values.keys.count; at--)
            order[at] = order[at - 1];
        order[at] = p;
    }
    return varying;
}

json_t *breakdown(Points points, Strings positions) {
    json_t *list = json_array();
    if (!points.count)
        return list;
    Place *places = NEW(Place, positions.count);
    for (size_t p = 0; p < positions.count; p++) {
        places[p] = read_place(points, p);
        places[p].leader = p;
    }
    size_t *order = NEW(size_t, positions.count);
    size_t varying = order_places(places, positions.count, order);
    uint32_t *partners = NEW(uint32_t, points.count);
    uint64_t *whole = NEW(uint64_t, points.count), *rest = NEW(uint64_t, points.count);
    for (size_t o = 0; o < varying; o++) {
        Place *place = &places[order[o]];
        for (size_t l = 0; l < o && place->leader == order[o]; l++)
            if (places[order[l]].leader == order[l] &&
                follows(place, &places[order[l]], points.count, partners))
                place->leader = order[l];
        for (size_t i = 0; i < points.count && place->leader == order[o]; i++)
            whole[i] += hash_at(place, i);
    }
    size_t distinct = count_without(NULL, whole, rest, points.count);
    for (size_t o = 0; o < varying; o++) {
        Place *place = &places[order[o]];
        place->is_derived = place->leader == order[o] &&
                            count_without(place, whole, rest, points.count) == distinct;
        for (size_t i = 0; i < points.count && place->is_derived; i++)
            whole[i] -= hash_at(place, i);
    }
    for (size_t p = 0; p < positions.count; p++) {
        const Place *leader = &places[places[p].leader];
        json_t *entry = document_add_named(list, positions.items[p]);
        document_set_ratio(entry, "factor", distinct,
                           leader->is_derived ? distinct
                                              : count_without(leader, whole, rest, points.count));
        if (places[p].leader != p)
            document_set_text(entry, "tied", positions.items[places[p].leader]);
        add_values(document_list(entry, "values"), points, &places[p]);
    }
    return list;
}
