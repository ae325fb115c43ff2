#include "bundle/recipes.h"

#include "base/buffer.h"
#include "base/text.h"
#include "spec/row.h"
#include "toolchain/flags.h"

#include <stdlib.h>
#include <string.h>

/* Flags by their names without dashes, each between spaces. */
#define WITHOUT_EFFECT                                                                             \
    " g debug w disable-warnings v verbose expt-relaxed-constexpr expt-extended-lambda "           \
    "extended-lambda keep res-usage resource-usage no-compress Wno-deprecated-gpu-targets "        \
    "Wno-deprecated-declarations Wreorder O0 O1 O2 O3" FLAGS_BESIDE_DEVICE_CODE

/* NVRTC 12 and 13 go no further than C++20. */
static const char *standard_option(const char *standard) {
    long year = strtol(standard + strcspn(standard, "0123456789"), NULL, 10);
    return arena_format("-std=c++%02ld", year > 20 ? 20 : year);
}

static void add_flag(RtcFlags *out, Flag flag) {
    const char *word = flag.word, *value = flag.value ? flag.value : "";
    if (text_is_among(flag.name, " I isystem "))
        *LIST_ADD(out->folders) = value;
    else if (text_equal(flag.name, "include"))
        *LIST_ADD(out->preludes) = value;
    else if (text_is_among(flag.name, " D U "))
        *LIST_ADD(out->options) = arena_format("-%s%s", flag.name, value);
    else if (text_equal(flag.name, "std"))
        out->options.items[0] = standard_option(value);
    else if (!text_is_among(flag.name, WITHOUT_EFFECT))
        *LIST_ADD(out->options) = arena_format("%.*s%s%s%s", (int)strspn(word, "-"), word,
                                               flag.name, flag.value ? "=" : "", value);
}

RtcFlags recipes_flags(const char *standard, Strings definitions, Strings clang_arguments,
                       Strings words) {
    RtcFlags out = {0};
    *LIST_ADD(out.options) = standard_option(standard);
    *LIST_ADD(out.options) = "-default-device"; /* or any function for the host is an error */
    *LIST_ADD(out.options) = "-device-int128";
    *LIST_ADD(out.options) = "-w";
    for (size_t i = 0; i < definitions.count; i++)
        *LIST_ADD(out.options) = arena_format("-D%s", definitions.items[i]);
    Flags flags = {0};
    flags_read_preprocessors(&flags, clang_arguments);
    flags_read_nvcc(&flags, words);
    for (size_t i = 0; i < flags.count; i++)
        add_flag(&out, flags.items[i]);
    for (size_t i = 0; i < out.options.count; i++)
        if (strchr(out.options.items[i], '\n'))
            diag_fatal(NOWHERE, "NVRTC cannot be given an option with a line break: %s",
                       out.options.items[i]);
    return out;
}

/* The least of a rule's patterns such as 80+; -1 if it has none. */
static long open_from(Strings patterns) {
    long least = -1;
    for (size_t i = 0; i < patterns.count; i++) {
        long number = strtol(patterns.items[i], NULL, 10);
        if (text_ends_with(patterns.items[i], "+") && (least < 0 || number < least))
            least = number;
    }
    return least;
}

const char *recipes_targets(const Plan *plan, const Instance *instance) {
    const Spec *spec = plan->spec;
    Row row = row_at(spec, instance->row);
    LIST(Strings) rules = {0};
    Archs named = {0};
    long from = 0;
    for (const Rule *rule = spec->rules.items; rule && rule < spec->rules.items + spec->rules.count;
         rule++) {
        if (rule->kind != RULE_ARCHITECTURES || !plan_holds(plan, rule->when, &row))
            continue;
        *LIST_ADD(rules) = rule->architectures;
        long least = open_from(rule->architectures);
        from = least < 0 || from < 0 ? -1 : least > from ? least : from;
        for (size_t i = 0; i < rule->architectures.count; i++)
            arch_add(&named, rule->architectures.items[i]); /* which refuses 80+ */
    }
    uint64_t allowed = arch_all(named);
    for (size_t i = 0; i < rules.count; i++)
        allowed &= arch_allowed(named, rules.items[i]);
    named = arch_subset(named, allowed);

    /* Where the build asks for 90a, a built twin would have that architecture's features. */
    Archs built = plan->contexts.list.items[instance->context]->architectures;
    Map targets = {0};
    for (size_t i = built.count; i-- > 0;)
        if (built.items[i].suffix)
            map_add(&targets, arch_name(built.items[i]));
    if (from >= 0)
        map_add(&targets, arena_format("%ld+", from));
    for (size_t i = named.count; i-- > 0;)
        map_add(&targets, arch_name(named.items[i]));
    return text_join(targets.keys, " ");
}
