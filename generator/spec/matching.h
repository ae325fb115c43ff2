/* The settings by which a caller's integers find a value of an axis. */
#ifndef INSTGEN_SPEC_MATCHING_H
#define INSTGEN_SPEC_MATCHING_H

#include "base/json.h"
#include "spec/spec.h"

/* Reads `match` and `otherwise` of an axis that has its keys, and checks the other settings. */
void matching_load(Axis *axis, const Node *node);
/* Whether the value `to` suits every request that the value `from` takes. */
bool matching_suits(const Axis *axis, uint32_t from, uint32_t to);

#endif
