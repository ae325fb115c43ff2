#include "plan/recipes.h"

#include "base/buffer.h"
#include "base/text.h"
#include "spec/row.h"

#include <stdlib.h>
#include <string.h>

/* Flags by their names without dashes, each between spaces. */
#define WITH_VALUE                                                                                 \
    " D U I isystem include std define-macro undefine-macro include-path pre-include "             \
    "system-include maxrregcount ftz prec-div prec-sqrt fmad Xptxas ptxas-options diag-suppress "  \
    "diag-error diag-warn" HOSTS_WITH_VALUE
#define HOSTS_WITH_VALUE                                                                           \
    " Xcompiler compiler-options Xfatbin fatbin-options Xcudafe Xlinker Werror t threads "         \
    "compress-mode default-stream optimize "
#define WITHOUT_EFFECT                                                                             \
    " g debug w disable-warnings v verbose expt-relaxed-constexpr expt-extended-lambda "           \
    "extended-lambda keep res-usage resource-usage no-compress Wno-deprecated-gpu-targets "        \
    "Wno-deprecated-declarations Wreorder O0 O1 O2 O3" HOSTS_WITH_VALUE

/* One of nvcc's flags. */
typedef struct {
    const char *name;  /* without dashes */
    const char *value; /* or NULL */
} Flag;

/* Reads the flag at `*next`, and steps past it and its value. */
static Flag read_flag(Strings words, size_t *next) {
    const char *word = words.items[(*next)++], *name = word + strspn(word, "-");
    size_t length = strcspn(name, "=");
    if (name == word + 1 && *name && strchr("DUI", *name))
        length = 1;
    else if (text_starts_with(word, "-isystem/"))
        length = strlen("isystem");
    Flag flag = {arena_copy(name, length), name[length] ? name + length : NULL};
    if (flag.value)
        flag.value += *flag.value == '=';
    else if (text_is_among(flag.name, WITH_VALUE) && *next < words.count)
        flag.value = words.items[(*next)++];
    return flag;
}

/* NVRTC 12 and 13 go no further than C++20. */
static const char *standard_option(const char *standard) {
    long year = strtol(standard + strcspn(standard, "0123456789"), NULL, 10);
    return arena_format("-std=c++%02ld", year > 20 ? 20 : year);
}

static void add_flag(RtcFlags *out, Flag flag, const char *word) {
    const char *value = flag.value ? flag.value : "";
    if (text_is_among(flag.name, " I isystem include-path system-include "))
        *LIST_ADD(out->folders) = value;
    else if (text_is_among(flag.name, " include pre-include "))
        *LIST_ADD(out->preludes) = value;
    else if (text_is_among(flag.name, " D define-macro U undefine-macro "))
        *LIST_ADD(out->options) = arena_format("-%c%s", *flag.name & ~' ', value);
    else if (text_equal(flag.name, "std"))
        out->options.items[0] = standard_option(value);
    else if (!text_is_among(flag.name, WITHOUT_EFFECT))
        *LIST_ADD(out->options) = arena_format("%.*s%s%s%s", (int)strspn(word, "-"), word,
                                               flag.name, flag.value ? "=" : "", value);
}

RtcFlags recipes_flags(const char *standard, Strings definitions, Strings flags) {
    RtcFlags out = {0};
    *LIST_ADD(out.options) = standard_option(standard);
    *LIST_ADD(out.options) = "-default-device"; /* or any function for the host is an error */
    *LIST_ADD(out.options) = "-device-int128";
    *LIST_ADD(out.options) = "-w";
    for (size_t i = 0; i < definitions.count; i++)
        *LIST_ADD(out.options) = arena_format("-D%s", definitions.items[i]);
    for (size_t next = 0; next < flags.count;) {
        const char *word = flags.items[next];
        add_flag(&out, read_flag(flags, &next), word);
    }
    for (size_t i = 0; i < out.options.count; i++)
        if (strchr(out.options.items[i], '\n'))
            diag_fatal(NOWHERE, "NVRTC cannot be given an option with a line break: %s",
                       out.options.items[i]);
    return out;
}

Strings recipes_shared_arguments(Strings clang_arguments) {
    Strings shared = {0};
    for (size_t next = 0; next < clang_arguments.count;) {
        size_t first = next;
        Flag flag = read_flag(clang_arguments, &next);
        for (; text_is_among(flag.name, " D U I isystem include ") && first < next; first++)
            *LIST_ADD(shared) = clang_arguments.items[first];
    }
    return shared;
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
