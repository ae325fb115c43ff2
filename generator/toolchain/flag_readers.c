/* flags_for: a compile's flags in the spellings of libclang, NVRTC and nvJitLink. */
#include "base/text.h"
#include "toolchain/flags.h"

/* As in -rdc=false, or --default-stream legacy. */
static bool is_off(Flag flag) {
    return flag.value && text_is_among(flag.value, " false legacy null ");
}

static void add_for_libclang(Strings *words, Flag flag, Reader reader) {
    unsigned traits = flag.kind->traits;
    if (!(traits & FLAG_CHANGES_HEADERS) ||
        (reader == READER_LIBCLANG_CUDA && traits & FLAG_CHANGES_LANGUAGE))
        return;
    if (flag.kind->macro) {
        if (!is_off(flag))
            *LIST_ADD(*words) = arena_format("-D%s", flag.kind->macro);
        return;
    }
    if (reader != READER_LIBCLANG && traits & FLAG_CHANGES_PROCESSOR)
        *LIST_ADD(*words) = "-Xarch_host"; /* or clang takes -march for the GPU's */
    if (!(traits & FLAG_TAKES_VALUE)) {
        *LIST_ADD(*words) = flag.words.items[0];
    } else if (traits & (FLAG_JOINS_VALUE | FLAG_IS_LIST)) {
        if (*flag.value) /* a bare -I would take the next word */
            *LIST_ADD(*words) = arena_format("%s%s", flag.kind->name, flag.value);
    } else {
        const char *name = flag.kind->long_name ? flag.kind->long_name : flag.kind->name;
        *LIST_ADD(*words) = arena_format("%s=%s", name, flag.value);
    }
}

static void add_for_nvrtc(Strings *words, Flag flag) {
    unsigned traits = flag.kind->traits;
    if (traits & FLAG_DEFINES)
        *LIST_ADD(*words) = arena_format("%s%s", flag.kind->name, flag.value);
    else if (traits & (FLAG_CHANGES_DEVICE_CODE | FLAG_NEEDS_DEVICE_LINK | FLAG_SETS_ARCHITECTURE |
                       FLAG_OF_NVRTC))
        *LIST_ADD(*words) =
            flag.value ? arena_format("%s=%s", flag.kind->name, flag.value) : flag.kind->name;
    else if (flag.driver == DRIVER_NVCC && traits & (FLAG_IS_UNKNOWN | FLAG_IS_OPERAND))
        text_append(words, flag.words); /* NVRTC has options of its own, and refuses the rest */
}

static bool has_switch(Flags resolved, const char *name) {
    for (size_t i = 0; i < resolved.count; i++)
        if (text_equal(resolved.items[i].kind->name, name))
            return true;
    return false;
}

/* -use_fast_math only changes the defaults of the four options, wherever it stands. */
static void add_floating_point(Strings *words, Flags flags, bool is_fast) {
    static const struct {
        const char *name, *link_name;
        bool usual, fast;
    } options[] = {{"-ftz", "-ftz", false, true},
                   {"-prec-div", "-prec-div", true, false},
                   {"-prec-sqrt", "-prec-sqrt", true, false},
                   {"-fmad", "-fma", true, true}};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *value = flags_value(flags, options[i].name);
        bool is_on = is_fast ? options[i].fast : options[i].usual;
        *LIST_ADD(*words) =
            arena_format("%s=%d", options[i].link_name, value ? text_equal(value, "true") : is_on);
    }
}

static Strings for_nvjitlink(Flags flags) {
    /* The library of CUDA 13.0 refuses the -device-stack-protector that its header names. */
    static const char *const spellings[][2] = {
        {"-maxrregcount", "-maxrregcount="},
        {"-jtd", "-jump-table-density="},
        {"-Ofc", "-Ofc="},
        {"-device-stack-protector", "-Xptxas=--device-stack-protector="},
        {"-Xptxas", "-Xptxas="}};
    Flags resolved = flags_resolve(flags);
    Strings words = {0};
    add_floating_point(&words, flags, has_switch(resolved, "-use_fast_math"));
    bool is_debug = has_switch(resolved, "-G");
    if (is_debug && !flags_value(flags, "-dopt"))
        *LIST_ADD(words) = "-g";
    else if (is_debug || has_switch(resolved, "-lineinfo"))
        *LIST_ADD(words) = "-lineinfo";
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        Strings values = flags_values(flags, spellings[i][0]);
        for (size_t v = 0; v < values.count; v++)
            *LIST_ADD(words) = arena_format("%s%s", spellings[i][1], values.items[v]);
    }
    return words;
}

Strings flags_for(Reader reader, Flags flags) {
    if (reader == READER_NVJITLINK)
        return for_nvjitlink(flags);
    Flags resolved = flags_resolve(flags);
    Strings words = {0};
    for (size_t i = 0; i < resolved.count; i++)
        if (reader == READER_NVRTC)
            add_for_nvrtc(&words, resolved.items[i]);
        else
            add_for_libclang(&words, resolved.items[i], reader);
    return words;
}
