#include "toolchain/arch_patterns.h"

#include "base/text.h"
#include "toolchain/gfx.h"

#include <stdlib.h>
#include <string.h>

typedef enum { SET_ONE, SET_OPEN, SET_BOUNDED } SetKind;

typedef struct {
    SetKind kind;
    Arch low;      /* with a suffix only in SET_ONE */
    int high;      /* the last number */
    bool excludes; /* it starts with ! */
    Arch target;   /* before " for "; its number is 0 if there is none */
} ArchPattern;

static bool read_set(const char *text, ArchPattern *pattern) {
    size_t digits = strspn(text, "0123456789");
    if (digits && digits <= 2 && *text != '0' && text_equal(text + digits, "x")) {
        pattern->kind = SET_BOUNDED;
        pattern->low.number = 10 * (int)strtol(text, NULL, 10);
        pattern->high = pattern->low.number + 9;
        return true;
    }
    const char *rest = arch_read(text, &pattern->low);
    pattern->high = pattern->low.number;
    if (!rest || !*rest || pattern->low.suffix)
        return rest && !*rest;
    Arch last = {.number = LAST_CAPABILITY};
    pattern->kind = *rest == '+' ? SET_OPEN : SET_BOUNDED;
    rest = *rest == '+' ? rest + 1 : *rest == '-' ? arch_read(rest + 1, &last) : NULL;
    pattern->high = last.number;
    return rest && !*rest && !last.suffix;
}

bool arch_pattern_is_gfx(const char *text) {
    return text_starts_with(text + (*text == '!'), "gfx");
}

static bool read_pattern(const char *text, ArchPattern *pattern) {
    *pattern = (ArchPattern){.excludes = *text == '!'};
    GfxRange range;
    if (gfx_read_range(text + pattern->excludes, &range)) {
        pattern->kind = SET_BOUNDED;
        pattern->low.number = range.low;
        pattern->high = range.high;
        return true;
    }
    Arch target = {0};
    const char *rest = arch_read(text, &target);
    if (!rest || !text_starts_with(rest, " for "))
        return read_set(text + pattern->excludes, pattern);
    pattern->target = target;
    return read_set(rest + strlen(" for "), pattern);
}

static ArchPattern pattern_of(const char *text) {
    ArchPattern pattern;
    read_pattern(text, &pattern);
    return pattern;
}

static bool runs_on(Arch arch, bool as_ptx, int capability) {
    arch.real = !as_ptx;
    arch.ptx = as_ptx;
    return arch_runs_on((Archs){&arch, 1, 1}, capability);
}

const char *arch_pattern_fault(const char *text) {
    ArchPattern pattern;
    bool is_read = read_pattern(text, &pattern);
    if (arch_pattern_is_gfx(text) && (!is_read || pattern.high < pattern.low.number))
        return arena_format("expected architectures such as gfx90a, gfx90a+, gfx908-gfx942, "
                            "gfx11xx or !gfx906, saw '%s'",
                            text);
    if (!is_read)
        return arena_format(
            "expected architectures such as 90a, 80+, 80-89, 10x, !87 or 90a for 90, saw '%s'",
            text);
    if (pattern.high < pattern.low.number)
        return arena_format("this range is empty: %d is above %d", pattern.low.number,
                            pattern.high);
    for (int gpu = pattern.low.number; pattern.target.number && gpu <= pattern.high; gpu++)
        if (!runs_on(pattern.target, true, gpu))
            return arena_format("code for %s does not run on sm_%d", arch_name(pattern.target),
                                gpu);
    return NULL;
}

static bool is_same(Arch a, Arch b) {
    return a.number == b.number && a.suffix == b.suffix;
}

static bool spans(const ArchPattern *pattern, int number) {
    return number >= pattern->low.number && number <= pattern->high;
}

/* "90" is not 90a, but "!90" excludes both. */
static bool has(const ArchPattern *pattern, Arch arch) {
    if (pattern->kind == SET_ONE && (!pattern->excludes || pattern->low.suffix))
        return is_same(pattern->low, arch);
    return spans(pattern, arch.number);
}

static bool allows(Strings patterns, Arch arch) {
    bool lists_any = false, listed = false;
    for (size_t p = 0; p < patterns.count; p++) {
        ArchPattern pattern = pattern_of(patterns.items[p]);
        if (pattern.excludes && has(&pattern, arch))
            return false;
        lists_any |= !pattern.excludes;
        listed |= has(&pattern, arch) || is_same(pattern.target, arch);
    }
    return listed || !lists_any;
}

uint64_t arch_allowed(Archs list, Strings patterns) {
    uint64_t set = 0;
    for (size_t i = 0; i < list.count; i++)
        set |= (uint64_t)allows(patterns, list.items[i]) << i;
    return set;
}

static bool others_allow(ArchRules rules, size_t own, Arch arch) {
    for (size_t r = 0; r < rules.count; r++)
        if (r != own && !allows(rules.items[r], arch))
            return false;
    return true;
}

/* Where the target's machine code would not run on the GPU of `arch`, its PTX does. */
static Arch in_place_of(Arch target, Arch arch) {
    target.real = arch.real && runs_on(target, false, arch.number);
    target.ptx = arch.ptx || !target.real;
    return target;
}

/* What the patterns with a target make of one of the build's architectures. A target with a suffix
 * has features that the row needs, so it comes first, and if another rule forbids it the build's
 * architecture takes that suffix. Any other is only a saving, which another rule may forbid. */
static Arch substitute(ArchRules rules, Arch arch) {
    Arch result = arch;
    bool is_replaced = false;
    for (size_t r = 0; r < rules.count; r++) {
        for (size_t p = 0; p < rules.items[r].count; p++) {
            ArchPattern pattern = pattern_of(rules.items[r].items[p]);
            if (!pattern.target.number || !has(&pattern, arch))
                continue;
            bool is_allowed = others_allow(rules, r, pattern.target);
            if (pattern.target.suffix && !is_allowed && !arch.suffix)
                arch.suffix = pattern.target.suffix;
            if (pattern.target.suffix)
                return is_allowed ? in_place_of(pattern.target, arch) : arch;
            if (is_allowed && !is_replaced)
                result = in_place_of(pattern.target, arch);
            is_replaced |= is_allowed;
        }
    }
    return result;
}

static uint64_t allowed_by_all(Archs list, ArchRules rules) {
    uint64_t allowed = arch_all(list);
    for (size_t r = 0; r < rules.count; r++)
        allowed &= arch_allowed(list, rules.items[r]);
    return allowed;
}

Archs arch_under_rules(Archs list, ArchRules rules) {
    Archs allowed = arch_subset(list, allowed_by_all(list, rules)), result = {0};
    for (size_t i = 0; i < allowed.count; i++)
        allowed.items[i] = substitute(rules, allowed.items[i]);
    Strings spellings = arch_spellings(allowed);
    for (size_t i = 0; i < spellings.count; i++)
        arch_add(&result, spellings.items[i]);
    return result;
}

/* Whether a row may have PTX for a pattern's single architecture that runs on the GPU. */
static bool may_have_ptx(const ArchPattern *pattern, Archs images, int capability) {
    for (size_t i = 0; i < images.count; i++) {
        Arch image = images.items[i];
        if ((image.number == pattern->low.number || image.number == pattern->target.number) &&
            image.ptx && runs_on(image, true, capability))
            return true;
    }
    return !images.count;
}

/* A single architecture stands for the GPUs that run its code, which is PTX only if it is built. */
static bool rule_bars(Strings patterns, Archs images, int capability, bool at_run_time) {
    bool is_bounded = at_run_time, lists_any = false, listed = false;
    for (size_t p = 0; p < patterns.count; p++) {
        ArchPattern pattern = pattern_of(patterns.items[p]);
        if (pattern.excludes && !pattern.low.suffix && spans(&pattern, capability))
            return true;
        if (pattern.excludes)
            continue;
        lists_any = true;
        is_bounded |= pattern.kind == SET_BOUNDED;
        bool as_ptx = !at_run_time && may_have_ptx(&pattern, images, capability);
        listed |= pattern.target.number == capability ||
                  (pattern.kind == SET_ONE ? runs_on(pattern.low, as_ptx, capability)
                                           : spans(&pattern, capability));
    }
    return is_bounded && lists_any && !listed;
}

bool arch_bars(ArchRules rules, Archs images, int capability, bool at_run_time) {
    for (size_t r = 0; r < rules.count; r++)
        if (rule_bars(rules.items[r], images, capability, at_run_time))
            return true;
    return false;
}

/* The least number from which a rule leaves the architecture to the GPU; -1 if it never does. The
 * architectures that it names join `first` or `last`, as they come before or after that choice. */
static int open_from(Strings patterns, Archs *first, Archs *last) {
    int least = -1;
    bool lists_any = false, is_bounded = false;
    for (size_t p = 0; p < patterns.count; p++)
        is_bounded |= pattern_of(patterns.items[p]).kind == SET_BOUNDED;
    for (size_t p = 0; p < patterns.count; p++) {
        ArchPattern pattern = pattern_of(patterns.items[p]);
        if (pattern.excludes)
            continue;
        lists_any = true;
        if (pattern.target.number)
            arch_add(pattern.target.suffix ? first : last, arch_name(pattern.target));
        if (pattern.kind == SET_ONE)
            arch_add(is_bounded && pattern.low.suffix ? first : last, arch_name(pattern.low));
        else if (least < 0 || pattern.low.number < least)
            least = pattern.low.number;
    }
    return lists_any ? least : 0;
}

static void add_names(Strings *names, Archs list, uint64_t set) {
    for (size_t i = list.count; i-- > 0;)
        if (set >> i & 1 && text_index(*names, arch_name(list.items[i])) == SIZE_MAX)
            *LIST_ADD(*names) = arch_name(list.items[i]);
}

Strings arch_run_time_targets(ArchRules rules, Archs built) {
    Archs first = {0}, last = {0};
    int from = 0;
    for (size_t r = 0; r < rules.count; r++) {
        int least = open_from(rules.items[r], &first, &last);
        from = least < 0 || from < 0 ? -1 : least > from ? least : from;
    }
    /* Where the build asks for 90a, a built twin would have that architecture's features. */
    uint64_t suffixed = 0;
    for (size_t i = 0; i < built.count; i++)
        suffixed |= (uint64_t)(built.items[i].suffix != 0) << i;
    Strings targets = {0};
    add_names(&targets, built, suffixed);
    add_names(&targets, first, allowed_by_all(first, rules));
    if (from >= 0)
        *LIST_ADD(targets) = arena_format("%d+", from);
    add_names(&targets, last, allowed_by_all(last, rules));
    return targets;
}
