#include "link/defer.h"

#include "base/file.h"
#include "base/os.h"
#include "base/process.h"
#include "base/text.h"
#include "formats/depfile.h"
#include "link/prelink.h"
#include "link/rewrite.h"
#include "link/to_ir.h"

#define WHOLE_NOTE " is compiled whole: "
#define LARGEST_DEPFILE ((size_t)1 << 30)

/* A command, taken apart. */
typedef struct {
    Strings words;
    Strings launchers; /* the words before nvcc */
    const char *nvcc;  /* NULL if the command has none */
    Strings arguments; /* those after it, or after the first word */
    Flags flags;       /* of the arguments, of the files that they name, and of nvcc's variables */
} Compile;

static Strings slice(Strings words, size_t first, size_t end) {
    Strings part = {0};
    for (size_t i = first; i < end; i++)
        *LIST_ADD(part) = words.items[i];
    return part;
}

/* nvcc may be a script or a link of any name, so it is told by the start of its name. */
static Compile parse(Strings words) {
    size_t at = 0;
    while (at < words.count && !text_starts_with(file_name(words.items[at]), "nvcc") &&
           words.items[at][0] != '-')
        at++;
    for (size_t i = at; at < words.count && i < words.count && words.items[at][0] == '-'; i++)
        if (text_equal(file_name(words.items[i]), "nvcc") && process_find(words.items[i]))
            at = i; /* after a launcher with options of its own */
    bool is_nvcc = at < words.count && words.items[at][0] != '-';
    Compile compile = {words,
                       slice(words, 0, is_nvcc ? at : 0),
                       is_nvcc ? words.items[at] : NULL,
                       slice(words, is_nvcc ? at + 1 : 1, words.count),
                       {0}};
    compile.flags = flags_read_files(
        is_nvcc ? flags_parse(DRIVER_NVCC, flags_add_environment(compile.arguments))
                : flags_parse(DRIVER_GCC, compile.arguments));
    return compile;
}

static int spawn(OsCommand command) {
    OsExit ended = os_spawn(&command);
    if (ended.error)
        diag_fatal(NOWHERE, "cannot run %s: %s", command.words.items[0], strerror(ended.error));
    return ended.status;
}

/* The last -DINSTGEN_DEFER decides. */
static bool is_wanted(const Compile *compile, bool marked) {
    Strings macros = flags_values(compile->flags, "-D");
    bool wanted = !marked;
    for (size_t i = 0; i < macros.count; i++)
        if (text_is_among(macros.items[i], " INSTGEN_DEFER INSTGEN_DEFER=0 INSTGEN_DEFER=1 "))
            wanted = !text_ends_with(macros.items[i], "=0");
    return wanted && compile->nvcc;
}

/* What the command writes; NULL if that is no single object. */
static const char *output_of(Flags flags) {
    Flags operands = flags_with(flags, FLAG_IS_OPERAND);
    const char *path = flags_value(flags, "-o");
    if (path || !operands.count || !flags_find(flags, FLAG_SETS_PHASE))
        return path;
    const char *name = file_name(operands.items[operands.count - 1].value),
               *dot = strrchr(name, '.');
    return dot ? arena_format("%.*s.o", (int)(dot - name), name) : NULL;
}

static HostObject *read_object(const char *path) {
    return path && os_stat(path).kind == OS_FILE ? host_object_read(region_map(path)) : NULL;
}

static int compile_whole(const Compile *compile, const char *path) {
    int status = spawn((OsCommand){.words = compile->words});
    if (!status && path && os_stat(path).kind == OS_FILE &&
        rewrite_is_hidden_by_lto(region_map(path))) {
        Strings words = slice(compile->words, 0, compile->words.count);
        *LIST_ADD(words) = compile->nvcc ? "-Xcompiler=-fno-lto" : "-fno-lto";
        status = spawn((OsCommand){.words = words});
    }
    HostObject *object = status ? NULL : read_object(path);
    if (object && rewrite_calls(object))
        file_write_all(&(File){path, host_object_write(object)}, 1);
    return status;
}

/* None if nvcc refuses the command; the real run then says why. */
static NvccSteps ask_nvcc(const Compile *compile) {
    Strings words = {0};
    *LIST_ADD(words) = compile->nvcc;
    *LIST_ADD(words) = "--dryrun";
    text_append(&words, compile->arguments);
    Buffer text = {0};
    return nvcc_steps_read(process_run(words, &text) ? "" : buffer_text(&text));
}

static int compile_directly(const Compile *compile, const NvccSteps *steps) {
    if (!steps->source || !flags_with(compile->flags, FLAG_IS_OPERAND).count)
        return compile_whole(compile, steps->object);
    Strings program = slice(compile->words, 0, compile->launchers.count + 1);
    const char *why = to_ir_obstacle(compile->flags, steps);
    if (!why && !(why = to_ir_compile(program, compile->flags, steps)))
        return 0;
    int status = compile_whole(compile, steps->object);
    if (!status)
        fprintf(stderr, "instgen: note: %s" WHOLE_NOTE "%s\n", steps->source, why);
    return status;
}

static bool uses_ccache(const Compile *compile) {
    const char *nvcc = process_find(compile->nvcc);
    nvcc = nvcc ? file_resolve(nvcc) : NULL;
    bool found = nvcc && text_equal(file_name(nvcc), "ccache");
    for (size_t i = 0; i < compile->launchers.count; i++)
        found |= text_equal(file_name(compile->launchers.items[i]), "ccache");
    return found;
}

/* A hit would leave no listing to judge. So ccache gets the user's command, runs this program in
 * place of nvcc on a miss, and stores the finished object and the note. One more flag, which nvcc
 * does not use when it only compiles, keeps those entries apart from an ordinary build's. Returns
 * -1 if ccache ran nvcc itself, as it does when it is disabled. */
static int compile_through_ccache(const Compile *compile, const char *path) {
    Strings words = slice(compile->words, 0, compile->words.count), variables = {0};
    *LIST_ADD(words) = "-Xnvlink=instgen-defer-" INSTGEN_VERSION;
    const char *self = os_self_path();
    if (!self || strchr(self, ' ')) /* at which ccache would split it */
        self = arena_format("/proc/%ld/exe", os_process_id());
    *LIST_ADD(variables) = arena_format("CCACHE_PREFIX=%s", self);
    *LIST_ADD(variables) = DEFER_UNDER_CCACHE "=1";
    Buffer said = {0};
    int status = spawn((OsCommand){.words = words, .variables = variables, .errors = &said});
    const HostObject *object = status ? NULL : read_object(path);
    if (object && !strstr(buffer_text(&said), WHOLE_NOTE) &&
        host_object_section(object, ".nv_fatbin"))
        return -1;
    fputs(buffer_text(&said), stderr);
    return status;
}

static void prelink_object(const DeferOptions *options, const Profile *profile,
                           const NvccSteps *steps) {
    const char *path = steps->object;
    HostObject *object = read_object(path);
    HostSection *section = object ? host_object_section(object, DEFERRED_SECTION) : NULL;
    DeferredRecords records =
        section ? deferred_unit_find(section->content.bytes, section->content.size)
                : (DeferredRecords){0};
    if (!records.count)
        return;
    os_remove(path); /* after a failure, no build may take it for finished */
    instgen_unit *unit = deferred_unit_read(records.items->head);
    Map chosen = prelink_choose(profile, options->share);
    prelink_unit(unit, &chosen, options->strip, steps);
    host_object_set_content(object, section, deferred_unit_write(unit));
    file_write_all(&(File){path, host_object_write(object)}, 1);
}

/* So that a new profile, or a new instgen, compiles the unit again. */
static void depend_on(Strings profiles, Flags flags, const char *object) {
    Strings inputs = slice(profiles, 0, profiles.count);
    if (os_self_path())
        *LIST_ADD(inputs) = os_self_path();
    const char *path = flags_value(flags, "-MF"), *dot = strrchr(file_name(object), '.');
    if (!path && dot && (flags_values(flags, "-MD").count || flags_values(flags, "-MMD").count))
        path = arena_format("%.*s.d", (int)(dot - object), object);
    Buffer text = {0};
    if (path && file_read(path, LARGEST_DEPFILE, &text) == 0)
        file_write_all(&(File){path, depfile_with_inputs(buffer_text(&text), inputs)}, 1);
}

Profile defer_read_profile(const DeferOptions *options) {
    Profile profile = profile_read(options->profiles);
    if (options->strip && !prelink_choose(&profile, 1).keys.count)
        diag_fatal(NOWHERE,
                   "%s names no deferred kernel, so --strip would leave none; record it with "
                   "INSTGEN_PROFILE from a deferred build",
                   text_list(options->profiles));
    return profile;
}

int defer_run(const DeferOptions *options) {
    Compile compile = parse(options->command);
    const char *path = output_of(compile.flags);
    if (!is_wanted(&compile, options->marked))
        return compile_whole(&compile, path);
    Profile profile = defer_read_profile(options);
    bool is_cached = path && !getenv(DEFER_UNDER_CCACHE) && uses_ccache(&compile);
    int status = is_cached ? compile_through_ccache(&compile, path) : -1;
    if (status > 0)
        return status;
    /* From here on, ccache has no part: not as a launcher, nor behind the host compiler's name. */
    if (is_cached || getenv(DEFER_UNDER_CCACHE)) {
        os_set_variable("CCACHE_DISABLE", "1");
        os_set_variable("CCACHE_PREFIX", "");
    }
    NvccSteps steps =
        status || options->profiles.count ? ask_nvcc(&compile) : (NvccSteps){.object = path};
    status = status ? compile_directly(&compile, &steps) : 0;
    if (!status && options->profiles.count && steps.source && steps.object)
        prelink_object(options, &profile, &steps);
    if (!status && steps.object && !getenv(DEFER_UNDER_CCACHE))
        depend_on(options->profiles, compile.flags, steps.object);
    return status;
}
