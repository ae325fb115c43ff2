/* What differs between two versions of a spec's output, and what that costs. */
#ifndef INSTGEN_DIFF_DIFF_H
#define INSTGEN_DIFF_DIFF_H

#include "formats/manifest.h"
#include "pack/forecast.h"

/* One version. */
typedef struct {
    const Manifest *manifest;
    const Prices *prices; /* of a plan whose built instances and units are the manifest's */
    const Plan *full;     /* with every row's state; NULL if there is only the manifest */
} Version;

typedef enum {
    CHANGE_ADDED,
    CHANGE_DROPPED,
    CHANGE_CHANGED,    /* it compiles to something else */
    CHANGE_RELABELLED, /* a row with the same instance under another key */
    CHANGES
} Change;

/* A built row that differs. */
typedef struct {
    const ManifestInstance *before, *after; /* either may be NULL */
    double seconds;                         /* what it adds to the CPU time; negative if it saves */
    const char *note;                       /* what else is known of the change; may be empty */
} RowChange;

/* A unit that differs. */
typedef struct {
    const char *file;
    Change change;
    size_t rows_before, rows_after;
    double seconds; /* to compile it now; 0 if it was dropped */
} UnitChange;

/* An axis whose labels differ. */
typedef struct {
    const char *name;
    Change change;
    Strings added, dropped;
} AxisChange;

/* A count of rows, in each version; -1 where a version has no such rule. */
typedef struct {
    const char *name;
    int64_t before, after;
} CountChange;

typedef LIST(RowChange) RowChanges;
typedef LIST(CountChange) CountChanges;

typedef struct {
    Version before, after;
    CountChanges counts; /* the product and each state, whether or not they differ */
    CountChanges rules;  /* those that take another number of rows */
    LIST(AxisChange) axes;
    RowChanges rows[CHANGES];
    LIST(UnitChange) units;
    Forecast clean_before, clean_after;
    Forecast rebuild; /* of the units that were added or changed */
} Diff;

/* Compares two versions, with predictions under `limits`. */
Diff diff_versions(Version before, Version after, BuildLimits limits);
/* Whether the versions have the same counts, axes, built rows and units. */
bool diff_is_empty(const Diff *diff);
/* A built row by its labels: "IdxT=int64_t, PqBits=8". */
const char *diff_row_name(const Manifest *manifest, const ManifestInstance *instance);
/* "added", "dropped", "changed" or "relabelled". */
const char *diff_change_name(Change change);

#endif
