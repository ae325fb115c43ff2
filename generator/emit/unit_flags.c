#include "emit/unit_flags.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "plan/linkage.h"
#include "toolchain/flag_conditions.h"

#include <inttypes.h>
#include <string.h>

#define MARK "INSTGEN_FLAGS_"
/* These change no result, so a unit does not insist on them. */
#define HARMLESS_FLAGS " -maxrregcount -lineinfo -g -W -w "
/* A unit compares a macro's text by recursion, which compilers limit. */
#define LONGEST_TEXT 200
#define LARGEST_FLAG_FILE ((size_t)16 << 20)

static Flags resolve(const Context *context, Strings words) {
    return flags_resolve(flags_parse(flags_driver(context->is_cuda), words));
}

/* What holds in an #if after a -D or -U; NULL for another flag, or a value that is no number. */
static const char *condition_after(Flag flag) {
    size_t length = flag.kind->traits & FLAG_DEFINES ? text_word_length(flag.value) : 0;
    const char *name = length ? arena_copy(flag.value, length) : "";
    if (!text_is_identifier(name))
        return NULL;
    const char *rest = flag.value + length;
    if (text_equal(flag.kind->name, "-U"))
        return arena_format("!defined(%s)", name);
    int64_t value = 1;
    if (*rest && (*rest != '=' || !text_to_integer(rest + 1, &value) || value == INT64_MIN ||
                  !text_equal(rest + 1, arena_format("%" PRId64, value))))
        return NULL;
    return arena_format("defined(%s) && %s + 0 == %s", name, name, *rest ? rest + 1 : "1");
}

static bool is_harmless(const Flag *flag) {
    return linkage_is_row_mark(flag) || text_is_among(flag->kind->name, HARMLESS_FLAGS);
}

/* The macro that stands for a context's flags, or NULL if they need none. */
static const char *mark_of(const Context *context) {
    Flags flags = flags_parse(flags_driver(context->is_cuda), context->flags);
    bool is_needed = flags_with(flags, FLAG_READS_FILE).count;
    flags = is_needed ? (Flags){0} : flags_resolve(flags);
    for (size_t i = 0; i < flags.count; i++)
        is_needed |= !condition_after(flags.items[i]) && !is_harmless(&flags.items[i]);
    const char *text = text_join(context->flags, "\n");
    return is_needed ? arena_format(MARK "%.8s", hash_hex(text, strlen(text))) : NULL;
}

Strings unit_flags_of(const Context *context) {
    Strings flags = {0};
    text_append(&flags, context->flags);
    const char *mark = mark_of(context);
    if (mark)
        *LIST_ADD(flags) = arena_format("-D%s", mark);
    return flags;
}

Strings unit_flags_of_rules(Strings flags) {
    flags.count -= flags.count && text_starts_with(flags.items[flags.count - 1], "-D" MARK);
    return flags;
}

static bool sets_same_macro(Flag a, Flag b) {
    size_t length = text_word_length(a.value);
    return text_word_length(b.value) == length && strncmp(a.value, b.value, length) == 0;
}

/* A context's flags as they take effect. Of those that set a macro the last counts, which may be
 * the target's: -Wp comes late. */
static Flags flags_in_effect(const Output *output, const Context *context) {
    Strings words = {0};
    text_append(&words, output->options->target_flags);
    text_append(&words, context->flags);
    Flags own = resolve(context, context->flags);
    Flags all = flags_with(
        resolve(context, context->is_cuda ? flags_add_environment(words) : words), FLAG_DEFINES);
    for (size_t i = 0; i < own.count; i++)
        for (size_t later = 0; later < all.count; later++)
            if (own.items[i].kind->traits & FLAG_DEFINES &&
                sets_same_macro(own.items[i], all.items[later]))
                own.items[i] = all.items[later];
    return own;
}

/* The text after the = of a -D, if it can be the argument of a macro; or NULL. */
static const char *text_after(Flag flag) {
    const char *rest = flag.value + text_word_length(flag.value);
    if (!text_equal(flag.kind->name, "-D") || rest == flag.value || *rest != '=' ||
        strlen(rest) > LONGEST_TEXT)
        return NULL;
    int depth = 0;
    bool is_quoted = false;
    for (const char *c = rest + 1; *c; c++) {
        is_quoted ^= *c == '"';
        depth += is_quoted ? 0 : (*c == '(') - (*c == ')');
        if (depth < 0 || !(text_is_word_char(*c) || strchr(" \"():<>,.*+-&|", *c)))
            return NULL;
    }
    return depth || is_quoted ? NULL : rest + 1;
}

/* A build that gives the flags by hand lacks the mark, which it needs only if some flag does not
 * show in the unit. */
static void set_conditions(const Output *output, const Context *context, Scope *scope) {
    const char *mark = mark_of(context);
    Flags flags = flags_in_effect(output, context), texts = {0};
    Map conditions = {0};
    bool all_show = true;
    for (const Flag *flag = flags.items; flag && flag < flags.items + flags.count; flag++) {
        if (is_harmless(flag))
            continue;
        bool is_macro = flag->kind->traits & FLAG_DEFINES;
        const char *condition = is_macro ? condition_after(*flag) : flag_conditions_after(*flag);
        if (!condition && mark && is_macro && text_after(*flag)) {
            *LIST_ADD(texts) = *flag;
            condition =
                arena_format("defined(%.*s)", (int)text_word_length(flag->value), flag->value);
        }
        all_show &= condition != NULL;
        if (condition)
            map_add(&conditions, condition);
    }
    all_show &= conditions.keys.count > 0;
    const char *shown = text_join(conditions.keys, " && ");
    scope_set(scope, "mark", mark);
    scope_set(scope, "has_flags",
              !mark      ? shown
              : all_show ? arena_format("defined(%s) || (%s)", mark, shown)
                         : arena_format("defined(%s)", mark));
    scope_set(scope, "macro_texts", NULL);
    for (size_t i = 0; all_show && i < texts.count; i++) {
        Scope *item = scope_add(scope, "macro_texts");
        const char *value = texts.items[i].value;
        scope_set(item, "macro", arena_copy(value, text_word_length(value)));
        scope_set(item, "text", text_after(texts.items[i]));
    }
}

/* A rule's own flags reach NVRTC too, so what they may have set is left out. */
static void set_twin_macros(const Output *output, const Context *context, Scope *scope) {
    scope_set(scope, "twin_macros", NULL);
    Flags own = resolve(context, context->flags), wanted = resolve(context, output->twin_macros);
    if (flags_with(own, FLAG_FORCES_INCLUDE | FLAG_READS_FILE | FLAG_SETS_MACROS).count)
        return;
    own = flags_with(own, FLAG_DEFINES);
    for (const Flag *flag = wanted.items; flag && flag < wanted.items + wanted.count; flag++) {
        const char *name = arena_copy(flag->value, text_word_length(flag->value));
        bool is_set_by_rule = false;
        for (size_t i = 0; i < own.count; i++)
            is_set_by_rule |= sets_same_macro(*flag, own.items[i]);
        if (is_set_by_rule || !text_is_identifier(name))
            continue;
        const char *condition = condition_after(*flag);
        scope_set(scope_add(scope, "twin_macros"), "condition",
                  condition ? condition : arena_format("defined(%s)", name));
    }
}

static bool has_number(Archs list, int number) {
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].number == number)
            return true;
    return false;
}

/* The flags of the target, or of a rule, may add passes, and may make an image of an older pass. */
static void set_passes(const Output *output, const Context *context, Scope *scope) {
    FlagArchs flags = output->options->flag_architectures;
    Map passes = {0};
    for (size_t i = 0; i < context->architectures.count; i++) {
        int number = context->architectures.items[i].number;
        if (has_number(flags.passes, number) || !has_number(flags.images, number))
            map_add(&passes, arena_format("%d0", number));
    }
    scope_set(scope, "least_passes", passes.keys.count > 1 ? text_count(passes.keys.count) : NULL);
    for (size_t i = 0; i < flags.passes.count; i++)
        map_add(&passes, arena_format("%d0", flags.passes.items[i].number));
    bool is_known = context->architectures.count &&
                    !flags_find(flags_parse(DRIVER_NVCC, context->flags), FLAG_SETS_ARCHITECTURE);
    scope_set(scope, "passes", is_known ? text_join(passes.keys, " && __CUDA_ARCH__ != ") : NULL);
}

static void set_gfx_passes(const Output *output, const Context *context, Scope *scope) {
    Strings words = arch_offload_flags(context->architectures);
    if (words.count && arch_equal(context->architectures, output->plan->architectures))
        text_append(&words, output->options->target_flags);
    if (words.count)
        text_append(&words, context->flags);
    Strings targets = flags_values(flags_parse(DRIVER_GCC, words), "--offload-arch=");
    Map others = {0};
    for (size_t i = 0; i < targets.count; i++)
        map_add(&others, arena_format("!defined(__%.*s__)", (int)text_word_length(targets.items[i]),
                                      targets.items[i]));
    scope_set(scope, "least_passes", NULL);
    scope_set(scope, "passes", targets.count ? text_join(others.keys, " && ") : NULL);
}

/* A hash of the files of flags that a unit's command names; NULL if it names none. */
static const char *hash_of_flag_files(const Output *output, const Context *context) {
    Strings words = {0};
    text_append(&words, output->options->target_flags);
    text_append(&words, context->flags);
    Strings paths = flags_files(flags_parse(flags_driver(context->is_cuda), words));
    Buffer texts = {0};
    for (size_t i = 0; i < paths.count; i++)
        file_read(paths.items[i], LARGEST_FLAG_FILE, &texts);
    return paths.count ? hash_hex(buffer_text(&texts), texts.length) : NULL;
}

/* Make does not compare commands, and no build compares environments or files of flags: only a
 * change in a unit's text compiles it again. So the text names what rows that are compiled at run
 * time get too. */
void unit_flags_fill_scope(const Output *output, const Context *context, Scope *scope) {
    scope_set(scope, "unit_architectures", text_join(arch_spellings(context->architectures), ", "));
    scope_set(scope, "unit_flags", text_join(unit_flags_of(context), " "));
    scope_set(scope, "environment",
              output->options->jit ? text_join(flags_add_environment((Strings){0}), " ") : NULL);
    scope_set(scope, "flag_files", hash_of_flag_files(output, context));
    set_conditions(output, context, scope);
    set_twin_macros(output, context, scope);
    (context->is_hip ? set_gfx_passes : set_passes)(output, context, scope);
}
