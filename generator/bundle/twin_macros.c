#include "bundle/twin_macros.h"

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "probe/build_flags.h"
#include "toolchain/toolkit.h"

#include <string.h>

#define LARGEST_HEADER ((size_t)256 << 20)
#define NO_MACROS " defined true false and or not xor bitand bitor compl not_eq "

/* Adds the names in a condition, but none that is reserved, and gives the condition's end. */
static const char *add_names(Map *names, const char *at) {
    while (*at && (*at != '\n' || at[-1] == '\\') && !text_starts_with_any(at, "// /*")) {
        size_t length = text_word_length(at);
        const char *name = arena_copy(at, length);
        if (text_is_identifier(name) && !text_starts_with_any(name, "_ INSTGEN_") &&
            !text_is_among(name, NO_MACROS))
            map_add(names, name);
        at += length ? length : 1;
    }
    return at;
}

/* Whether an #ifndef, whose name starts at `at`, is followed by a #define of it as nothing. */
static bool is_include_guard(const char *at) {
    const char *name = arena_copy(at, text_word_length(at));
    return text_starts_with(at, arena_format("%s\n#define %s\n", name, name));
}

static void add_tested_names(Map *names, const char *text) {
    for (const char *at = text; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        const char *directive = arena_copy(at, text_word_length(at));
        at += strlen(directive);
        at += strspn(at, " \t");
        if (text_is_among(directive, " if ifdef ifndef elif elifdef elifndef ") &&
            !is_include_guard(at))
            at = add_names(names, at);
    }
}

static const char *name_of(Flag flag) {
    return arena_copy(flag.value, text_word_length(flag.value));
}

/* What nvcc defines before a unit's first line, as #define lines; NULL if it does not say. */
static const char *predefined(const ProbeOptions *options, const char *toolkit) {
    Flags flags = flags_parse(DRIVER_NVCC, build_flags_shared(options, DRIVER_NVCC));
    Strings words = flags_words(flags_without(flags, FLAG_SETS_PHASE | FLAG_SETS_ARCHITECTURE));
    if (options->compiler && !flags_value(flags, "-ccbin"))
        *LIST_ADD(words) = arena_format("-ccbin=%s", options->compiler);
    text_append(
        &words,
        text_split("-forward-unknown-to-host-compiler -E -Xcompiler=-dM -x cu /dev/null", " "));
    const char *nvcc = toolkit_nvcc(toolkit);
    return nvcc ? process_ask_once(nvcc, words) : NULL;
}

Strings twin_macros_find(const ProbeOptions *options, Strings requested, Strings files) {
    const char *toolkit = toolkit_find(options->cuda_path), *root = file_resolve(toolkit);
    Flags given = flags_with(flags_resolve(build_flags_of_unit(options, DRIVER_NVCC, (Strings){0})),
                             FLAG_DEFINES);
    Map tested = {0}, settled = {0};
    Buffer all = {0};
    for (size_t i = 0; i < files.count; i++)
        if (!text_starts_with(files.items[i], file_join(root, "")))
            file_read(files.items[i], LARGEST_HEADER, &all);
    add_tested_names(&tested, buffer_text(&all));

    Flags own = flags_with(flags_resolve(flags_parse(DRIVER_NVCC, requested)), FLAG_DEFINES);
    for (size_t i = 0; i < own.count; i++)
        map_add(&settled, name_of(own.items[i]));
    Strings macros = {0};
    for (size_t i = given.count; i-- > 0;) {
        Flag flag = given.items[i];
        if (map_add(&settled, name_of(flag)) && strstr(buffer_text(&all), name_of(flag)))
            *LIST_ADD(macros) = flags_spell(DRIVER_NVCC, flag.kind->name, flag.value);
    }
    for (size_t i = 0; i < tested.keys.count; i++) {
        const char *name = tested.keys.items[i];
        const char *lines =
            map_find(&settled, name) == NOT_FOUND ? predefined(options, toolkit) : NULL;
        if (lines && !strstr(lines, arena_format("#define %s ", name)) &&
            !strstr(lines, arena_format("#define %s(", name)))
            *LIST_ADD(macros) = arena_format("-U%s", name);
    }
    return macros;
}
