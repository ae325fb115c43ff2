#include "probe/build_flags.h"

#include "base/text.h"

Strings build_flags_shared(const ProbeOptions *options, Driver driver) {
    Strings words = {0};
    for (size_t i = 0; i < options->include_folders.count; i++)
        *LIST_ADD(words) = flags_spell(driver, "-I", options->include_folders.items[i]);
    for (size_t i = 0; i < options->definitions.count; i++)
        *LIST_ADD(words) = flags_spell(driver, "-D", options->definitions.items[i]);
    text_append(&words, options->target_flags);
    return words;
}

Flags build_flags_of_unit(const ProbeOptions *options, Driver driver, Strings own) {
    Strings words = build_flags_shared(options, driver);
    text_append(&words, own);
    return flags_parse(driver, driver == DRIVER_NVCC ? flags_add_environment(words) : words);
}
