#include "cli/prune.h"

void prune_rows(const Pipeline *pipeline) {
    diag_fatal(pipeline->plan->spec->at, "prune_static_asserts is not implemented");
}
