#include "toolchain/flag_effects.h"

#include "base/text.h"

#include <string.h>

/* The macros that optimization levels set. */
#define OPTIMIZER_MACROS " __OPTIMIZE__ __OPTIMIZE_SIZE__ __NO_INLINE__ _FORTIFY_SOURCE "
/* The macros that compilers set though their names are not reserved. */
#define UNRESERVED_MACROS " linux unix i386 CUDA_API_PER_THREAD_DEFAULT_STREAM "

static bool is_inert(const char *flag) {
    return text_starts_with_any(flag, "-O -W -g -lineinfo --generate-line-info -maxrregcount "
                                      "--maxrregcount -Xptxas= --ptxas-options=") &&
           !text_starts_with_any(flag, "-Ofast -Wp, -gencode -gcc");
}

/* Whether the flag hands others to a tool that it runs. */
static bool forwards(const char *flag) {
    return text_starts_with_any(flag, "-X --compiler-options --ptxas-options");
}

Strings flag_effects_on_headers(Strings flags) {
    Strings kept = {0};
    for (size_t i = 0; i < flags.count; i++) {
        bool is_forwarded = i && forwards(flags.items[i - 1]) && !strchr(flags.items[i - 1], '=');
        if (is_forwarded || !is_inert(flags.items[i]))
            *LIST_ADD(kept) = flags.items[i];
    }
    return kept;
}

/* A word is a flag, or an item of a list in one. A bare name may be the value of the one before. */
static bool word_reaches(const char *word, const char *macro) {
    if (text_starts_with_any(word, "-include --include -imacros --imacros --pre-include -optf "
                                   "--options-file @"))
        return !text_starts_with(word, "--include-path");
    if (*word != '-' || text_starts_with_any(word, "-D -U")) {
        const char *name = *word == '-' ? word + 2 : word;
        return text_starts_with(name, macro) && !text_is_word_char(name[strlen(macro)]);
    }
    if (is_inert(word) || text_starts_with_any(word, "-I -isystem"))
        return text_starts_with(word, "-O") && text_is_among(macro, OPTIMIZER_MACROS);
    if (forwards(word) || text_starts_with_any(word, "--define-macro --undefine-macro"))
        return strchr(word, '=') && word_reaches(strchr(word, '=') + 1, macro);
    return *macro == '_' || text_is_among(macro, UNRESERVED_MACROS);
}

bool flag_effects_reach_macro(Strings flags, const char *macro) {
    Strings words = text_split(text_join(flags, " "), " ,\"'");
    for (size_t i = 0; i < words.count; i++)
        if (word_reaches(words.items[i], macro))
            return true;
    return false;
}
