#include "pipeline/real_options.h"

#include "base/file.h"
#include "base/map.h"
#include "base/os.h"
#include "base/text.h"
#include "toolchain/flag_architectures.h"
#include "toolchain/flags.h"
#include "toolchain/msvc.h"

#include <stdlib.h>
#include <string.h>

/* The target may have one of these words too, earlier in the command. */
static void remove_own(Strings *words, Strings own, const char *unit) {
    for (size_t i = 0; i < own.count; i++) {
        size_t end = words->count;
        while (end && !text_equal(words->items[end - 1], own.items[i]))
            end--;
        if (!end)
            diag_fatal(NOWHERE, "the command that compiles %s lacks its flag %s", unit,
                       own.items[i]);
        memmove(words->items + end - 1, words->items + end, (words->count - end) * sizeof(char *));
        words->count--;
    }
}

/* For Clang, CMake includes a precompiled header and then its source, both behind -Xclang. */
static Strings without_precompiled(Strings words) {
    Strings kept = {0};
    for (size_t i = 0; i < words.count; i++) {
        if (i + 3 >= words.count || !text_equal(words.items[i], "-Xclang") ||
            !text_is_among(words.items[i + 1], " -include-pch -include ")) {
            *LIST_ADD(kept) = words.items[i];
            continue;
        }
        if (text_equal(words.items[i + 1], "-include")) {
            *LIST_ADD(kept) = "-include";
            *LIST_ADD(kept) = words.items[i + 3];
        }
        i += 3;
    }
    return kept;
}

static bool is_of_one_file(Flag flag, const char *source) {
    const char *value = flag.value ? flag.value : "";
    if (flag.kind->traits & FLAG_IS_OPERAND)
        return text_equal(file_name(value), file_name(source));
    return text_is_among(flag.kind->name, " -c -o -x -M -MD -MMD -MF -MT -time ") ||
           (flag.kind->traits & FLAG_DEFINES && text_starts_with(value, "INSTGEN_DEFER"));
}

/* Under Make, CMake gives nvcc the include folders in a file. The user's own files stay as they
 * are, so that `generate` lists them among its inputs. */
static Flags shared_flags(Flags all, const char *source) {
    Flags flags = {0};
    for (Flag *flag = all.items; flag && flag < all.items + all.count; flag++) {
        Flags one = {flag, 1, 0};
        bool is_compiler = !flags.count && flag->kind->traits & FLAG_IS_OPERAND;
        if (is_compiler || is_of_one_file(*flag, source))
            continue;
        if (flag->value && text_equal(file_name(flag->value), "includes_CUDA.rsp"))
            one = flags_read_files(one);
        for (size_t i = 0; i < one.count; i++)
            *LIST_ADD(flags) = one.items[i];
    }
    return flags;
}

/* The host compiler that nvcc is told to use, or NULL. */
static const char *host_compiler(Flags flags) {
    const char *named =
        flags_value(flags_parse(DRIVER_NVCC, flags_add_environment(flags_words(flags))), "-ccbin");
    named = named ? named : getenv("NVCC_CCBIN");
    if (!named || !*named)
        return NULL;
    return os_stat(named).kind == OS_FOLDER ? file_join(named, *os_program_suffix ? "cl" : "gcc")
                                            : named;
}

/* `instgen narrow` takes the target's architectures away from a unit that has its mark. */
static void add_nvcc_options(Strings *options, Strings words, Flags flags, Strings own) {
    const char *compiler = host_compiler(flags), *nvcc = NULL;
    if (compiler)
        *LIST_ADD(*options) = arena_format("--compiler=%s", compiler);
    for (size_t i = 0; i < words.count && words.items[i][0] != '-'; i++)
        nvcc = words.items[i];
    Archs images = flag_architectures_ask(nvcc, flags_words(flags), compiler).images;
    if (images.count && text_index(own, "-DINSTGEN_NARROW") == NOT_FOUND)
        *LIST_ADD(*options) = arena_format("--arch=%s", text_join(arch_spellings(images), ","));
}

/* A unit with architectures of its own first takes the target's away. */
static void add_hip_options(Strings *options, Flags flags, Strings own) {
    Strings architectures = flags_values(flags, "--offload-arch=");
    if (architectures.count && text_index(own, "--no-offload-arch=all") == NOT_FOUND)
        *LIST_ADD(*options) = arena_format("--arch=%s", text_join(architectures, ","));
}

Strings real_options_read(const CompileCommand *command, Strings own) {
    bool is_cuda = text_ends_with(command->source, ".cu");
    Strings words = {0}, options = {0};
    if (!os_split_command(command->command, &words))
        diag_fatal(NOWHERE, "the shell cannot read the command that compiles %s: %s",
                   command->source, command->command);
    remove_own(&words, own, command->source);
    for (size_t i = 0; i < words.count && i < 2; i++) /* a launcher may come first */
        if (msvc_is_compiler(words.items[i]))
            words = msvc_flags_for_gcc((Strings){words.items + i + 1, words.count - i - 1, 0});
    Flags flags = shared_flags(flags_parse(flags_driver(is_cuda), without_precompiled(words)),
                               command->source);
    /* Leading absolute folders become -I, as in CMake's estimate, whose answers then serve. */
    bool is_leading = true;
    for (Flag *flag = flags.items; flag && flag < flags.items + flags.count; flag++) {
        Strings folders = flags_values((Flags){flag, 1, 0}, "-I");
        is_leading &= !folders.count || (folders.count == 1 && os_is_absolute(folders.items[0]) &&
                                         text_equal(flag->kind->name, "-I"));
        if (is_leading && folders.count)
            *LIST_ADD(options) = arena_format("-I%s", os_with_slashes(folders.items[0]));
        for (size_t w = 0; !(is_leading && folders.count) && w < flag->words.count; w++)
            *LIST_ADD(options) = arena_format("--target-flag=%s", flag->words.items[w]);
    }
    if (is_cuda)
        add_nvcc_options(&options, words, flags, own);
    else if (text_ends_with(command->source, ".hip"))
        add_hip_options(&options, flags, own);
    return options;
}
