#include "bundle/recipes.h"

#include "base/file.h"
#include "base/text.h"
#include "plan/rows/select.h"
#include "probe/build_flags.h"

#include <stdlib.h>
#include <string.h>

/* NVRTC gets these from --jit-flag and from rules, but not from the target: there an unknown flag
 * is the host compiler's, and the others describe the target's own objects. */
#define ONLY_ON_REQUEST                                                                            \
    (FLAG_IS_UNKNOWN | FLAG_IS_OPERAND | FLAG_NEEDS_DEVICE_LINK | FLAG_SETS_ARCHITECTURE |         \
     FLAG_OF_NVRTC)
/* The preprocessor searches in this order, whatever the order of the flags. */
#define SEARCH_ORDER "-I -isystem -idirafter"
/* The first toolkit whose NVRTC has C++23. */
#define TOOLKIT_WITH_CXX23 13030

/* The nearest standard that NVRTC has to one such as gnu++17 or c++2a. */
static const char *standard_option(const char *standard, int toolkit_version) {
    static const char *const names[] = {" 98 03 ", " 0x 11 ", " 1y 14 ", " 1z 17 ", " 2a 20 "};
    static const char *const years[] = {"03", "11", "14", "17", "20"};
    const char *name = standard + strcspn(standard, "0123456789");
    const char *year = toolkit_version >= TOOLKIT_WITH_CXX23 ? "23" : "20";
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is_among(name, names[i]))
            year = years[i];
    return arena_format("-std=c++%s", year);
}

/* The folders of each of the flags in `names`, which have spaces between them, as absolute paths.
 */
static Strings folders_of(Flags flags, const char *names) {
    Strings kinds = text_split(names, " "), folders = {0};
    for (size_t i = 0; i < kinds.count; i++)
        text_append(&folders, flags_values(flags, kinds.items[i]));
    const char *here = file_resolve(".");
    for (size_t i = 0; here && i < folders.count; i++)
        folders.items[i] = file_join(here, folders.items[i]);
    return folders;
}

RtcFlags recipes_flags(const ProbeOptions *options, Strings requested, int toolkit_version) {
    Flags given = build_flags_of_unit(options, DRIVER_NVCC, requested),
          all = flags_read_files(given);
    Flags own = flags_read_files(flags_parse(DRIVER_NVCC, requested));
    const Flag *unread = flags_find(flags_with(all, FLAG_READS_FILE), FLAG_READS_FILE);
    if (unread)
        diag_fatal(NOWHERE, "cannot read the file of flags %s, which NVRTC needs", unread->value);

    RtcFlags out = {.files = flags_files(given),
                    .quote_folders = folders_of(all, "-iquote"),
                    .preludes = flags_values(all, "-imacros"),
                    .is_relocatable = flags_find(all, FLAG_NEEDS_DEVICE_LINK) != NULL};
    text_append(&out.preludes, flags_values(all, "-include"));
    out.folders = folders_of(all, SEARCH_ORDER);
    /* libclang's folders show where headers are. Its macros would make a row differ from its twin.
     */
    text_append(&out.folders,
                folders_of(flags_parse(DRIVER_GCC, options->clang_arguments), SEARCH_ORDER));
    const char *standard = flags_value(all, "-std");
    *LIST_ADD(out.options) =
        standard_option(standard ? standard : options->standard, toolkit_version);
    *LIST_ADD(out.options) = "-default-device"; /* or any function for the host is an error */
    *LIST_ADD(out.options) = "-device-int128";
    *LIST_ADD(out.options) = "-w";
    const char *library = flags_value(all, "-stdlib=");
    if (library && !text_equal(library, "libstdc++"))
        *LIST_ADD(out.options) = "-DINSTGEN_OTHER_LIBRARY"; /* see rtc_host.hpp */
    text_append(&out.options, flags_for(READER_NVRTC, flags_without(all, ONLY_ON_REQUEST)));
    text_append(&out.options, flags_for(READER_NVRTC, flags_with(own, ONLY_ON_REQUEST)));
    for (size_t i = 0; i < out.options.count; i++)
        if (strchr(out.options.items[i], '\n'))
            diag_fatal(NOWHERE, "NVRTC cannot be given an option with a line break: %s",
                       out.options.items[i]);
    return out;
}

const char *recipes_targets(const Plan *plan, const Instance *instance) {
    Archs built = plan->contexts.list.items[instance->context]->architectures;
    return text_join(arch_run_time_targets(select_architecture_rules(plan, instance->row), built),
                     " ");
}
