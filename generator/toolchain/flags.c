#include "toolchain/flags.h"

#include "base/buffer.h"
#include "base/text.h"

#include <string.h>

#define LONG_NAMES "define-macro undefine-macro include-path system-include pre-include"
#define NVCC_WITH_VALUE                                                                            \
    " std maxrregcount ftz prec-div prec-sqrt fmad Xptxas ptxas-options diag-suppress diag-error " \
    "diag-warn" FLAGS_BESIDE_DEVICE_CODE

/* Reads the flag at `*next`, and steps past it and its value. */
static Flag read_flag(Strings words, size_t *next, const char *with_value) {
    const char *word = words.items[(*next)++], *name = word + strspn(word, "-");
    size_t length = strcspn(name, "=");
    if (name == word + 1 && *name && strchr("DUI", *name))
        length = 1;
    else if (text_starts_with(word, "-isystem"))
        length = strlen("isystem");
    Flag flag = {word, arena_copy(name, length), name[length] ? name + length : NULL};
    size_t synonym = text_index(text_split(LONG_NAMES, " "), flag.name);
    if (synonym != SIZE_MAX)
        flag.name = text_split(FLAGS_OF_PREPROCESSOR, " ").items[synonym];
    bool of_preprocessor = text_is_among(flag.name, FLAGS_OF_PREPROCESSOR);
    if (flag.value)
        flag.value += *flag.value == '=';
    else if ((of_preprocessor || text_is_among(flag.name, with_value)) && *next < words.count)
        flag.value = words.items[(*next)++];
    else if (of_preprocessor)
        flag.value = "";
    return flag;
}

/* The items of one of nvcc's lists. Double quotes, or a backslash, keep a separator. */
static Strings split_list(const char *text, const char *separators) {
    Strings items = {0};
    Buffer item = {0};
    bool quoted = false;
    for (const char *c = text;; c++) {
        if (*c == '\\' && c[1] && strchr(separators, c[1])) {
            buffer_add_char(&item, *++c);
        } else if (*c && (quoted || !strchr(separators, *c))) {
            quoted ^= *c == '"';
            buffer_add_char(&item, *c);
        } else {
            if (item.length)
                *LIST_ADD(items) = item.text;
            item = (Buffer){0};
        }
        if (!*c)
            return items;
    }
}

void flags_read_host(Flags *flags, Strings words) {
    for (size_t next = 0; next < words.count;) {
        bool is_wrapped = text_starts_with(words.items[next], "-Wp,");
        if (!is_wrapped) {
            *LIST_ADD(*flags) = read_flag(words, &next, "");
            continue;
        }
        Strings inner = text_split(words.items[next++] + strlen("-Wp,"), ",");
        for (size_t i = 0; i < inner.count;)
            *LIST_ADD(*flags) = read_flag(inner, &i, "");
    }
}

void flags_read_preprocessors(Flags *flags, Strings host_words) {
    Flags all = {0};
    flags_read_host(&all, host_words);
    for (size_t i = 0; i < all.count; i++)
        if (text_is_among(all.items[i].name, FLAGS_OF_PREPROCESSOR))
            *LIST_ADD(*flags) = all.items[i];
}

void flags_read_nvcc(Flags *flags, Strings words) {
    /* nvcc puts the host compiler's flags before its own. */
    Strings host_words = {0};
    Flags own = {0};
    for (size_t next = 0; next < words.count;) {
        Flag flag = read_flag(words, &next, NVCC_WITH_VALUE);
        if (flag.value && text_is_among(flag.name, " Xcompiler compiler-options ")) {
            text_append(&host_words, split_list(flag.value, ", "));
        } else if (flag.value && text_is_among(flag.name, FLAGS_OF_PREPROCESSOR)) {
            Strings items = split_list(flag.value, ",");
            for (size_t i = 0; i < items.count; i++)
                *LIST_ADD(own) = (Flag){flag.word, flag.name, items.items[i]};
        } else {
            *LIST_ADD(own) = flag;
        }
    }
    flags_read_preprocessors(flags, host_words);
    for (size_t i = 0; i < own.count; i++)
        *LIST_ADD(*flags) = own.items[i];
}
