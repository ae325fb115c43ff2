#include "toolchain/flags.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define LARGEST_FILE ((size_t)16 << 20)
/* More files of flags than this in one command are taken for a file that names itself. */
#define MOST_FILES 1000

static const FlagKind operand = {"", NULL, FLAG_IS_OPERAND, NULL};
static const FlagKind unknown = {"", NULL, FLAG_IS_UNKNOWN, NULL};

static bool has(Flag flag, unsigned traits) {
    return flag.kind->traits & traits;
}

Driver flags_driver(bool is_cuda) {
    return is_cuda ? DRIVER_NVCC : DRIVER_GCC;
}

/* Whether `word` is `name`, or `name=VALUE` where the flag is written so. Sets the value. */
static bool match_name(Flag *flag, const char *word, const char *name) {
    if (!name || !text_starts_with(word, name))
        return false;
    const char *rest = word + strlen(name);
    /* GCC keeps the = of -I=DIR, where it stands for the sysroot. */
    bool is_joined = flag->driver == DRIVER_GCC && has(*flag, FLAG_JOINS_VALUE) && name[1] != '-';
    if (*rest == '=' && has(*flag, FLAG_TAKES_VALUE) && !is_joined)
        flag->value = rest + 1;
    return flag->value || !*rest;
}

/* Looks a word up among one driver's flags. */
static Flag look_up(Driver driver, const char *word) {
    Flag best = {.kind = &unknown, .driver = driver};
    /* -mno-avx2 is of the kind of -mavx2. */
    bool is_negated = driver == DRIVER_GCC && text_starts_with(word, "-mno-");
    const char *text = is_negated ? arena_format("-m%s", word + strlen("-mno-")) : word;
    for (const FlagKind *kind = flag_table; kind->name; kind++) {
        Flag flag = {.kind = kind, .driver = driver};
        if (!has(flag, driver == DRIVER_NVCC ? FLAG_OF_NVCC : FLAG_OF_GCC))
            continue;
        if (match_name(&flag, text, kind->name) || match_name(&flag, text, kind->long_name))
            return flag;
        if (has(flag, FLAG_JOINS_VALUE) && text_starts_with(text, kind->name) &&
            strlen(kind->name) > strlen(best.kind->name))
            best = (Flag){.kind = kind, .value = text + strlen(kind->name), .driver = driver};
    }
    return best;
}

static Flag read_word(Driver driver, const char *word) {
    bool is_flag = word[0] == '-' ? word[1] != '\0' : word[0] == '@' && driver == DRIVER_GCC;
    if (!is_flag)
        return (Flag){.kind = &operand, .value = word, .driver = driver};
    Flag flag = look_up(driver, word);
    if (flag.kind != &unknown || driver == DRIVER_GCC)
        return flag;
    Flag hosts = look_up(DRIVER_GCC, word);
    return hosts.kind == &unknown ? flag : hosts;
}

Flags flags_parse(Driver driver, Strings words) {
    Flags flags = {0};
    for (size_t i = 0; i < words.count; i++) {
        Flag flag = read_word(driver, words.items[i]);
        *LIST_ADD(flag.words) = words.items[i];
        if (!flag.value && has(flag, FLAG_TAKES_VALUE) && i + 1 < words.count)
            *LIST_ADD(flag.words) = flag.value = words.items[++i];
        else if (!flag.value && has(flag, FLAG_JOINS_VALUE) && !has(flag, FLAG_TAKES_VALUE))
            flag.value = "";
        *LIST_ADD(flags) = flag;
    }
    return flags;
}

Strings flags_words(Flags flags) {
    Strings words = {0};
    for (size_t i = 0; i < flags.count; i++)
        text_append(&words, flags.items[i].words);
    return words;
}

static Flags filter(Flags flags, unsigned traits, bool wanted) {
    Flags kept = {0};
    for (size_t i = 0; i < flags.count; i++)
        if (has(flags.items[i], traits) == wanted)
            *LIST_ADD(kept) = flags.items[i];
    return kept;
}

Flags flags_with(Flags flags, unsigned traits) {
    return filter(flags, traits, true);
}

Flags flags_without(Flags flags, unsigned traits) {
    return filter(flags, traits, false);
}

static void append(Flags *flags, Flags more) {
    for (size_t i = 0; i < more.count; i++)
        *LIST_ADD(*flags) = more.items[i];
}

const char *flags_spell(Driver driver, const char *name, const char *value) {
    Buffer word = {0};
    buffer_add(&word, name);
    for (const char *c = value; *c; c++) {
        if (driver == DRIVER_NVCC && strchr(",\"\\", *c))
            buffer_add_char(&word, '\\');
        buffer_add_char(&word, *c);
    }
    return word.text;
}

/* The pieces of `text` between `separators`, which lose their effect after a backslash and inside
 * any of `quotes`. The backslashes go, and so do the quotes unless `keeps_quotes`. */
static Strings split(const char *text, const char *separators, const char *quotes,
                     bool keeps_quotes) {
    Strings pieces = {0};
    Buffer piece = {0};
    char open = 0;
    for (const char *c = text;; c++) {
        if (*c == '\\' && c[1]) {
            buffer_add_char(&piece, *++c);
        } else if (*c && (open ? *c == open : strchr(quotes, *c) != NULL)) {
            open = (char)(open ? 0 : *c);
            if (keeps_quotes)
                buffer_add_char(&piece, *c);
        } else if (*c && (open || !strchr(separators, *c))) {
            buffer_add_char(&piece, *c);
        } else if (piece.length) {
            *LIST_ADD(pieces) = piece.text;
            piece = (Buffer){0};
        }
        if (!*c)
            return pieces;
    }
}

/* The words of a file of flags, or of a variable. nvcc knows no single quotes. */
static Strings split_words(Driver driver, const char *text) {
    return split(text ? text : "", BLANKS, driver == DRIVER_NVCC ? "\"" : "\"'", false);
}

/* A flag's values. nvcc keeps the quotes of a macro, and hands the items for another tool to a
 * shell, which splits them again. */
static Strings values_of(Flag flag) {
    Strings values = {0};
    if (flag.driver != DRIVER_NVCC || !has(flag, FLAG_IS_LIST)) {
        *LIST_ADD(values) = flag.value;
        return text_equal(flag.kind->name, "-Wp,") ? text_split(flag.value, ",") : values;
    }
    bool is_for_tool = text_starts_with(flag.kind->name, "-X");
    values = split(flag.value, ",", "\"", is_for_tool || has(flag, FLAG_DEFINES));
    return is_for_tool ? split_words(DRIVER_GCC, text_join(values, " ")) : values;
}

Strings flags_add_environment(Strings words) {
    Strings all = split_words(DRIVER_NVCC, getenv("NVCC_PREPEND_FLAGS"));
    text_append(&all, words);
    text_append(&all, split_words(DRIVER_NVCC, getenv("NVCC_APPEND_FLAGS")));
    return all;
}

/* Appends the flags with their files read. With `keeps_names`, the flag that names a file stays. */
static void read_files(Flags *out, Flags flags, bool keeps_names, size_t *file_count) {
    for (size_t i = 0; i < flags.count; i++) {
        Flag flag = flags.items[i];
        Strings paths = has(flag, FLAG_READS_FILE) && flag.value ? values_of(flag) : (Strings){0};
        Buffer text = {0};
        bool is_read = paths.count > 0;
        for (size_t p = 0; p < paths.count && is_read; p++) {
            if (++*file_count > MOST_FILES)
                diag_fatal(NOWHERE, "the file of flags %s includes itself", paths.items[p]);
            is_read = file_read(paths.items[p], LARGEST_FILE, &text) == 0;
            buffer_add_char(&text, '\n');
        }
        if (!is_read || keeps_names)
            *LIST_ADD(*out) = flag;
        if (is_read)
            read_files(out, flags_parse(flag.driver, split_words(flag.driver, text.text)),
                       keeps_names, file_count);
    }
}

Flags flags_read_files(Flags flags) {
    Flags out = {0};
    read_files(&out, flags, false, &(size_t){0});
    return out;
}

/* A flag for each value of each flag. The words of forwarders go to `forwarded` instead. */
static Flags unfold(Flags flags, Strings *forwarded) {
    Flags out = {0};
    for (size_t i = 0; i < flags.count; i++) {
        Flag flag = flags.items[i];
        if (!flag.value) {
            if (!has(flag, FLAG_TAKES_VALUE)) /* the compiler refuses one that lacks its value */
                *LIST_ADD(out) = flag;
        } else if (has(flag, FLAG_FORWARDS)) {
            text_append(forwarded, values_of(flag));
        } else {
            Strings values = values_of(flag);
            for (size_t v = 0; v < values.count; v++)
                *LIST_ADD(out) = (Flag){flag.kind, values.items[v], flag.words, flag.driver};
        }
    }
    return out;
}

static bool is_replaced(Flags own, size_t place) {
    Flag flag = own.items[place];
    if (has(flag, FLAG_IS_LIST | FLAG_ACCUMULATES | FLAG_IS_OPERAND | FLAG_IS_UNKNOWN))
        return false;
    while (++place < own.count)
        if (own.items[place].kind == flag.kind)
            return true;
    return false;
}

Flags flags_resolve(Flags flags) {
    Flags all = {0}, by_driver[2] = {{0}, {0}}, own = {0};
    read_files(&all, flags, true, &(size_t){0});
    for (size_t i = 0; i < all.count; i++)
        *LIST_ADD(by_driver[all.items[i].driver]) = all.items[i];

    Strings for_host = {0}, for_preprocessor = {0}, ignored = {0};
    Flags nvccs = unfold(by_driver[DRIVER_NVCC], &for_host);
    for (size_t i = 0; i < nvccs.count; i++)
        if (!is_replaced(nvccs, i))
            *LIST_ADD(own) = nvccs.items[i];
    Flags hosts = {0};
    read_files(&hosts, flags_parse(DRIVER_GCC, for_host), true, &(size_t){0});
    append(&hosts, by_driver[DRIVER_GCC]);

    Flags out = flags_with(own, FLAG_SETS_STANDARD);
    append(&out, unfold(hosts, &for_preprocessor));
    append(&out, flags_without(own, FLAG_SETS_STANDARD));
    append(&out, unfold(flags_parse(DRIVER_GCC, for_preprocessor), &ignored));
    return out;
}

const Flag *flags_find(Flags flags, unsigned traits) {
    Flags found = flags_with(flags_resolve(flags), traits);
    for (size_t i = 0; i < found.count; i++)
        if (!found.items[i].value || has(found.items[i], FLAG_IS_LIST) ||
            !text_equal(found.items[i].value, "false"))
            return &found.items[i];
    return NULL;
}

Strings flags_values(Flags flags, const char *name) {
    Flags all = flags_resolve(flags);
    Strings values = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].value && text_equal(all.items[i].kind->name, name))
            *LIST_ADD(values) = all.items[i].value;
    return values;
}

const char *flags_value(Flags flags, const char *name) {
    Strings values = flags_values(flags, name);
    return values.count ? values.items[values.count - 1] : NULL;
}

Strings flags_files(Flags flags) {
    Flags files = flags_with(flags_resolve(flags), FLAG_READS_FILE);
    Strings paths = {0};
    for (size_t i = 0; i < files.count; i++)
        if (file_exists(files.items[i].value))
            *LIST_ADD(paths) = file_resolve(files.items[i].value);
    return paths;
}
