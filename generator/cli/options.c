#include "cli/options.h"

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"
#include "spec/spec.h"

#include <stdlib.h>
#include <string.h>

#define MIB (1024.0 * 1024.0)

#define MAX_EXACT_UNITS 1000

const Option pipeline_options[] = {
    {"--language", "cuda|hip|c++", "compile in this language, whatever the spec says"},
    {"--only", "EXPR", "build just the rows where this is true, and their targets"},
    {"--profile", "FILE", "build just the rows that were recorded here; may be repeated"},
    {"--coverage", "SHARE", "of those, just the fewest that take this share of the calls: 99%"},
    {"--jit", NULL, "compile the other valid rows at run time, with NVRTC"},
    {"--jit-flag", "FLAG", "an nvcc flag that NVRTC must have too: --jit-flag=--use_fast_math"},
    {"--bundle-toolkit", NULL, "embed the CUDA toolkit's headers too, if your licence allows"},
    {"--mode", "objects|device|deferred",
     "compile units whole (default), only their device code, or for instgen defer"},
    {"--export", NULL, "make the generated symbols visible outside a shared library"},
    {"--export-slots", "TAG",
     "let units lie in other shared libraries than the table; TAG sets this build's apart"},
    {"--isolated", NULL, "the units will be compiled with instgen isolate"},
    {"--no-clang", NULL, "do without libclang: only equal spellings merge"},
    {0}};

const Option packing_options[] = {
    {"--units", "N", "at most N units, where headers and flags allow"},
    {"--exact-units", "N", "always N units, NAME_u000 and on, that compile with one command"},
    {"--jobs", "N", "pack for N compiles at once (default: 8)"},
    {"--memory", "SIZE", "the memory that those compiles share, such as 16G"},
    {"--costs", "FILE", "pack by the costs that instgen calibrate measured"},
    {"--split", "AXES|rows", "never mix the values of these axes in a unit; or one row per unit"},
    {"--layout", "FILE", "keep rows in the units that this file gives them"},
    {"--share-key", "TEXT", "share units only with specs that have the same key"},
    {"--rebalance", NULL, "pack afresh, whatever the layout says"},
    {0}};

const Option compiler_options[] = {
    {"-I", "DIR", "look for headers here too"},
    {"-D", "NAME[=VALUE]", "define a macro"},
    {"--std", "STANDARD", "17, c++20, gnu++17... (default: c++17)"},
    {"--arch", "LIST", "GPU architectures, as in CMAKE_CUDA_ARCHITECTURES or TORCH_CUDA_ARCH_LIST"},
    {"--cuda-path", "DIR", "the CUDA toolkit (default: that of the nvcc on PATH)"},
    {"--rocm-path", "DIR", "ROCm, for HIP (default: ROCM_PATH, or that of the hipcc on PATH)"},
    {"--compiler", "PROGRAM", "the host compiler whose target and headers count"},
    {"--target-flag", "WORD", "one more word of the units' compile command; repeat it, in order"},
    {"--options-file", "FILE", "read more options from this file, one word a line"},
    {"--clang-arg", "ARGUMENT", "pass an argument to libclang"},
    {"--cache", "DIR", "where libclang's facts are kept (default: ~/.cache/instgen)"},
    {0}};

static const char *read_standard(const char *text) {
    if (!text)
        return "c++17";
    size_t prefix = text_starts_with(text, "c++") ? 3 : text_starts_with(text, "gnu++") ? 5 : 0;
    if (text_index(text_split("11 14 17 20 23 26", " "), text + prefix) == NOT_FOUND)
        diag_fatal(NOWHERE,
                   "--std takes a C++ standard from 11 to 26, such as 17 or gnu++20, not '%s'",
                   text);
    return prefix ? text : arena_format("c++%s", text);
}

static const char *default_cache(void) {
    const char *folder = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (folder && os_is_absolute(folder))
        return file_join(folder, "instgen");
    if (*os_program_suffix && (folder = getenv("LOCALAPPDATA"))) /* Windows */
        return file_join(os_with_slashes(folder), "instgen");
    return home && *home ? file_join(home, ".cache/instgen") : NULL;
}

static ProbeOptions read_probe(const Arguments *arguments) {
    const char *cache = option_text(arguments, "--cache");
    ProbeOptions options = {.include_folders = option_list(arguments, "-I"),
                            .definitions = option_list(arguments, "-D"),
                            .standard = read_standard(option_text(arguments, "--std")),
                            .target_flags = option_list(arguments, "--target-flag"),
                            .cuda_path = option_text(arguments, "--cuda-path"),
                            .rocm_path = option_text(arguments, "--rocm-path"),
                            .compiler = option_text(arguments, "--compiler"),
                            .clang_arguments = option_list(arguments, "--clang-arg"),
                            .cache = cache ? cache : default_cache(),
                            .inputs = NEW(Map, 1)};
    for (size_t i = 0; i < options.definitions.count; i++)
        if (!text_word_length(options.definitions.items[i]))
            diag_fatal(NOWHERE, "-D takes NAME or NAME=VALUE, not '%s'",
                       options.definitions.items[i]);
    return options;
}

static const char *read_language(const Arguments *arguments) {
    const char *language = option_text(arguments, "--language");
    if (language && text_index(text_split(SPEC_LANGUAGES, " "), language) == NOT_FOUND)
        diag_fatal(NOWHERE, "--language takes cuda, hip or c++, not '%s'", language);
    return language;
}

static Mode read_mode(const char *name) {
    Mode mode = MODE_OBJECTS;
    if (name && !mode_find(name, &mode))
        diag_fatal(NOWHERE, "--mode takes %s, not '%s'", mode_choices(), name);
    if (mode != MODE_OBJECTS)
        os_require_linux(arena_format("--mode %s", name));
    return mode;
}

static double read_coverage(const Arguments *arguments) {
    const char *text = option_text(arguments, "--coverage");
    if (!text)
        return 1;
    char *end;
    double share = strtod(text, &end);
    bool is_decimal = end == text + strspn(text, "0123456789."), is_percent = text_equal(end, "%");
    if (is_percent || share > 1)
        share /= 100;
    if (!is_decimal || (*end && !is_percent) || share <= 0 || share > 1)
        diag_fatal(NOWHERE, "--coverage takes a share of the calls, such as 99%% or 0.99, not '%s'",
                   text);
    return share;
}

SelectOptions options_read_select(const Arguments *arguments) {
    SelectOptions options = {.only = option_text(arguments, "--only"),
                             .profiles = option_list(arguments, "--profile"),
                             .share = read_coverage(arguments)};
    if (!options.profiles.count && option_flag(arguments, "--coverage"))
        diag_fatal(NOWHERE, "--coverage needs --profile FILE");
    return options;
}

static PackingOptions read_packing(const Arguments *arguments) {
    PackingOptions options = {.costs = option_text(arguments, "--costs"),
                              .layout = option_text(arguments, "--layout"),
                              .share_key = option_text(arguments, "--share-key"),
                              .rebalance = option_flag(arguments, "--rebalance")};
    options.units = option_count(arguments, "--units", MAX_ROWS);
    options.jobs = option_count(arguments, "--jobs", MAX_BUILT_ROWS);
    uint32_t exact = option_count(arguments, "--exact-units", MAX_EXACT_UNITS);
    if (exact && (options.units || options.layout))
        diag_fatal(NOWHERE, "--exact-units cannot be combined with --units or --layout");
    if (exact) {
        options.is_exact = true;
        options.units = exact;
        options.jobs = options.jobs > exact ? options.jobs : exact;
    }
    options.memory_mib = (double)option_size(arguments, "--memory") / MIB;
    if (option_flag(arguments, "--memory") && options.memory_mib < 1)
        diag_fatal(NOWHERE, "--memory takes a size such as 16G or 512M, and '%s' is under 1M",
                   option_text(arguments, "--memory"));
    options.split = text_split(text_join(option_list(arguments, "--split"), ","), ",; ");
    if (option_flag(arguments, "--split") && !options.split.count)
        diag_fatal(NOWHERE, "--split takes axes with commas between them, or 'rows'");
    return options;
}

static JitOptions read_jit(const Arguments *arguments) {
    if (option_flag(arguments, "--jit"))
        os_require_linux("--jit");
    option_needs(arguments, "--jit-flag", "--jit");
    option_needs(arguments, "--bundle-toolkit", "--jit");
    return (JitOptions){.on = option_flag(arguments, "--jit"),
                        .bundle_toolkit = option_flag(arguments, "--bundle-toolkit"),
                        .flags = option_list(arguments, "--jit-flag")};
}

/* One statement each, so that the first of several errors is the same with every compiler. */
PipelineOptions options_read(const Arguments *arguments) {
    PipelineOptions options = {.no_clang = option_flag(arguments, "--no-clang"),
                               .exported = option_flag(arguments, "--export"),
                               .isolated = option_flag(arguments, "--isolated"),
                               .slot_tag = option_text(arguments, "--export-slots")};
    options.language = read_language(arguments);
    options.probe = read_probe(arguments);
    options.mode = read_mode(option_text(arguments, "--mode"));
    if (options.slot_tag && options.mode == MODE_DEFERRED)
        diag_fatal(NOWHERE, "each library links its own deferred kernels, so a spec in --mode "
                            "deferred cannot be divided among libraries with --export-slots");
    options.architectures = architectures_parse(text_join(option_list(arguments, "--arch"), ";"));
    options.select = options_read_select(arguments);
    options.pack = read_packing(arguments);
    if (options.pack.is_exact && options.mode == MODE_DEVICE)
        diag_fatal(NOWHERE, "--exact-units may write empty units, which --mode device cannot have");
    options.jit = read_jit(arguments);
    return options;
}
