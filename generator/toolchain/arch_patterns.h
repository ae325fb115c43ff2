/* The patterns of an `architectures` rule:
 *
 *   pattern = set | "!" set | architecture " for " set
 *   set     = architecture | number "+" | number "-" number | major "x" | a range of gfx.h
 */
#ifndef INSTGEN_TOOLCHAIN_ARCH_PATTERNS_H
#define INSTGEN_TOOLCHAIN_ARCH_PATTERNS_H

#include "toolchain/arch.h"

/* No compute capability is higher. */
#define LAST_CAPABILITY 999

/* The patterns of each rule that applies to a row. */
typedef LIST(Strings) ArchRules;

/* Why a text is no pattern; NULL if it is one. */
const char *arch_pattern_fault(const char *text);
/* Whether a pattern speaks of AMD's GPUs. A list is matched only with those of its own vendor. */
bool arch_pattern_is_gfx(const char *text);
/* The members of the list that one rule's patterns allow. */
uint64_t arch_allowed(Archs list, Strings patterns);
/* What a row is compiled for, in a build for `list`. */
Archs arch_under_rules(Archs list, ArchRules rules);
/* Whether the rules keep a row off a GPU that its `images` might run on; with none, any image
 * might. Only a rule with a range, a family or an exclusion does. With `at_run_time`: whether they
 * leave the row nothing to be compiled for on that GPU. */
bool arch_bars(ArchRules rules, Archs images, int capability, bool at_run_time);
/* What a row may be compiled for at run time, best first. "80+" is the GPU's own architecture, from
 * 80 on. `built` is what the row would be built for. */
Strings arch_run_time_targets(ArchRules rules, Archs built);

#endif
