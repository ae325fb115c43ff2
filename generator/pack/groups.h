/* Sorts the built instances into groups. Only rows of one group may share a unit. */
#ifndef INSTGEN_PACK_GROUPS_H
#define INSTGEN_PACK_GROUPS_H

#include "pack/prices.h"

/* The instances with one context, and the same values on the axes of a split. */
typedef struct {
    uint32_t context;
    uint32_t first, count; /* its part of Groups.order */
    uint32_t units;        /* how many the last division gave it */
    double seconds;        /* of its rows together */
} Group;

typedef struct {
    const Prices *prices;
    LIST(Group) list;      /* in the order of their first rows */
    uint32_t *order;       /* the built instances by group; with a cost file, the dearest first */
    uint32_t rows;         /* how many those are */
    uint32_t *of_instance; /* its group; NONE if it is not built */
} Groups;

/* Groups the plan's instances. `split` has a bit for each axis whose values must stay apart. */
Groups groups_new(const Prices *prices, uint32_t split);

#endif
