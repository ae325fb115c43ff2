#include "plan/linkage.h"

#include "base/text.h"

Strings linkage_words(const Spec *spec, Strings definitions, Strings target_flags) {
    Strings words = {0};
    for (size_t i = 0; i < definitions.count; i++)
        *LIST_ADD(words) = flags_spell(flags_driver(spec->is_cuda), "-D", definitions.items[i]);
    text_append(&words, target_flags);
    return words;
}

bool linkage_is_row_mark(const Flag *flag) {
    return (flag->kind->traits & FLAG_DEFINES) && text_starts_with(flag->value, "INSTGEN_ROW=");
}

/* These choose how fast the code is or how it is linked, and CMake adds the last to a library. */
static bool keeps_results(const Flag *flag) {
    return text_is_among(flag->kind->name, " -O -fPIC -fpic -fPIE -fpie -pthread -lineinfo "
                                           "-maxrregcount -Xptxas -dopt -Ofc -G -rdc -dc ")
               ? !flag->value || !text_equal(flag->value, "fast")
               : (flag->kind->traits & FLAG_DEFINES) && text_ends_with(flag->value, "_EXPORTS");
}

Strings linkage_code_flags(const Spec *spec, Strings words) {
    Flags flags = flags_resolve(flags_parse(flags_driver(spec->is_cuda), words));
    unsigned traits = (FLAG_CHANGES_HEADERS & ~(unsigned)FLAG_ADDS_FOLDER) |
                      FLAG_CHANGES_DEVICE_CODE | FLAG_IS_UNKNOWN;
    Strings kept = {0};
    for (const Flag *flag = flags.items; flag < flags.items + flags.count; flag++) {
        if (!(flag->kind->traits & traits) && !text_equal(flag->kind->name, "-ffp-contract="))
            continue;
        if (!keeps_results(flag) && !linkage_is_row_mark(flag))
            *LIST_ADD(kept) = flag->kind->traits & FLAG_DEFINES
                                  ? arena_format("%s%s", flag->kind->name, flag->value)
                                  : text_join(flag->words, " ");
    }
    return kept;
}

uint32_t linkage_exported_row(const Plan *plan) {
    for (size_t i = 0; plan->spec->kind == KIND_CLASS && i < plan->instances.count; i++)
        if (plan->instances.items[i].is_exported)
            return plan->instances.items[i].row;
    return NONE;
}

bool linkage_needs_isolation(const Plan *plan, bool is_exported) {
    bool differs = false;
    for (size_t u = 0; u < plan->units.count; u++) {
        uint32_t context = plan->units.items[u].context;
        differs |= context != plan->units.items[0].context ||
                   plan->contexts.list.items[context]->flags.count;
    }
    return plan->shares_instances || (differs && plan->spec->kind != KIND_KERNEL) ||
           (!is_exported && linkage_exported_row(plan) != NONE);
}
