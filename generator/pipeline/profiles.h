/* --profile and --coverage, and what `plan` says of them. */
#ifndef INSTGEN_PIPELINE_PROFILES_H
#define INSTGEN_PIPELINE_PROFILES_H

#include "cli/command.h"
#include "plan/rows/coverage.h"

/* Reads the profiles for a spec; NULL if none was given. */
const Usage *profiles_read(const Arguments *arguments, const Spec *spec);
/* The share of the calls that is to be built, above 0 and at most 1. */
double profiles_share(const Arguments *arguments);
/* Prints where the calls go. Nothing if `usage` is NULL. */
void profiles_print(const Usage *usage, const Plan *plan);
/* Prints the "profile" member of `plan --json`, after a comma. Nothing if `usage` is NULL. */
void profiles_print_json(const Usage *usage, const Plan *plan);

#endif
