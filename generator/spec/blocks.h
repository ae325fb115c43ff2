/* A spec's `blocks`: the products whose union is its valid rows. */
#ifndef INSTGEN_SPEC_BLOCKS_H
#define INSTGEN_SPEC_BLOCKS_H

#include "base/json.h"
#include "spec/spec.h"

/* Adds them to a spec that has its axes and no rules yet, with a rule that requires one of them. */
void blocks_load(Spec *spec, const Node *members);
/* The first block that has a row, or NULL. */
const Block *blocks_find(const Spec *spec, const Row *row);
/* A bit for each axis that does not apply to a row. */
uint32_t blocks_ignored(const Spec *spec, const Row *row);
/* Gives each such axis its first value. */
void blocks_normalize(const Spec *spec, Row *row);

#endif
