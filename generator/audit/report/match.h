/* Finds the instances of a manifest's rows in the binaries. */
#ifndef INSTGEN_AUDIT_REPORT_MATCH_H
#define INSTGEN_AUDIT_REPORT_MATCH_H

#include "audit/read/inventory.h"
#include "formats/manifest.h"

/* In Match.row_of: an instance of another template, and one of the spec's that no row names. */
#define ROW_FOREIGN SIZE_MAX
#define ROW_UNLISTED (SIZE_MAX - 1)

typedef struct {
    const Manifest *manifest;
    const char *name; /* the spec's, told apart from others of that name */
    size_t *row_of;   /* for each instance of the inventory, its place in Manifest.instances */
    Cost *costs;      /* of each row; it has no instances if it was not found */
    Cost *own_costs;  /* the same without the kernels that it launches */
    const bool *is_elsewhere; /* for each object, whether it belongs to another spec */
} Match;

typedef LIST(Match) Matches;

/* Matches by clang's mangled name where the manifest has it, and otherwise by spelling. A class's
 * row has all its members. The objects that are elsewhere do not count. */
Match match_manifest(const Manifest *manifest, const Inventory *inventory,
                     const bool *is_elsewhere);
/* Whether an instance of the inventory is a row of any spec. */
bool match_is_row(Matches matches, size_t instance);

#endif
