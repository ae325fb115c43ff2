#include "probe/session.h"

#include "base/file.h"
#include "base/os.h"
#include "base/process.h"
#include "base/template.h"
#include "base/text.h"
#include "probe/build_flags.h"
#include "probe/clang/library.h"
#include "probe/hip.h"
#include "toolchain/host.h"
#include "toolchain/toolkit.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_ARCHITECTURE "75"
#define DEFAULT_GFX "gfx906"

Archs session_architectures(const Context *context) {
    Archs fallback = {0};
    arch_add(&fallback, context->is_hip ? DEFAULT_GFX : DEFAULT_ARCHITECTURE);
    return context->architectures.count ? context->architectures : fallback;
}

static void add_words(Strings *list, const char *words) {
    text_append(list, text_split(words, " "));
}

static Flags flags_of(const Session *session) {
    const Context *context = session->context;
    return build_flags_of_unit(session->options, flags_driver(context->is_cuda), context->flags);
}

/* The macros that nvcc would define. clang parses as the nearest architecture that every
 * supported version knows, so `__CUDA_ARCH__` is set by hand. */
static void add_architecture(Strings *arguments, const Session *session) {
    static const int known[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};
    Arch arch = session->arch;
    size_t nearest = COUNT_OF(known) - 1;
    while (nearest && known[nearest] > arch.number)
        nearest--;
    *LIST_ADD(*arguments) = arena_format("--cuda-gpu-arch=sm_%d", known[nearest]);
    Archs all = session_architectures(session->context);
    Map numbers = {0};
    for (size_t i = 0; i < all.count; i++)
        map_add(&numbers, arena_format("%d0", all.items[i].number));
    *LIST_ADD(*arguments) = arena_format("-D__CUDA_ARCH_LIST__=%s", text_join(numbers.keys, ","));
    if (session->on_host) {
        add_words(arguments, "--cuda-host-only");
        return;
    }
    add_words(arguments, "--cuda-device-only -Xclang -target-sdk-version=12.0 -U__CUDA_ARCH__");
    *LIST_ADD(*arguments) = arena_format("-D__CUDA_ARCH__=%d0", arch.number);
    if (arch.suffix)
        *LIST_ADD(*arguments) = arena_format("-D__CUDA_ARCH_FAMILY_SPECIFIC__=%d0", arch.number);
    if (arch.suffix == 'a')
        add_words(arguments,
                  arena_format("-D__CUDA_ARCH_SPECIFIC__=%d0 -D__CUDA_ARCH_FEAT_SM%d_ALL",
                               arch.number, arch.number));
}

/* The arguments that are known without opening libclang. */
static Strings user_arguments(const Session *session) {
    const ProbeOptions *options = session->options;
    Strings arguments = {0};
    Reader reader = READER_LIBCLANG;
    if (session->context->is_cuda) {
        reader = READER_LIBCLANG_CUDA;
        add_words(&arguments, "-x cuda -nocudalib");
        add_architecture(&arguments, session);
    } else if (session->context->is_hip) {
        reader = READER_LIBCLANG_HIP;
        arguments = hip_arguments(session, flags_of(session));
    } else {
        add_words(&arguments, "-x c++");
    }
    *LIST_ADD(arguments) = arena_format("-std=%s", options->standard);
    text_append(&arguments, host_macros_of_unknown_flags(
                                options->compiler ? options->compiler : "c++", flags_of(session)));
    text_append(&arguments, flags_for(reader, flags_of(session)));
    text_append(&arguments, options->clang_arguments);
    return arguments;
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

/* Whether the answers may depend on the working folder. */
static bool has_relative_paths(const Session *session) {
    Flags paths =
        flags_with(flags_resolve(flags_of(session)), FLAG_ADDS_FOLDER | FLAG_FORCES_INCLUDE);
    for (size_t i = 0; i < paths.count; i++)
        if (!os_is_absolute(paths.items[i].value))
            return true;
    const char *sysroot = flags_value(flags_of(session), "--sysroot");
    return session->options->clang_arguments.count || (sysroot && !os_is_absolute(sysroot));
}

Session *session_open(const ProbeOptions *options, const Context *context, Arch arch, bool on_host,
                      const char *purpose) {
    Session *session = NEW(Session, 1);
    *session = (Session){.options = options, .context = context, .arch = arch, .on_host = on_host};
    session->toolkit = context->is_cuda ? toolkit_find(options->cuda_path) : NULL;
    const char *library = file_resolve(or_empty(getenv("INSTGEN_LIBCLANG")));
    const char *compiler = options->compiler ? process_find(options->compiler) : NULL;
    const char *key = arena_format(
        "%s\n%s\n%s\n%s\n%s\n%s\n%s\n%s\n%s", purpose, text_join(user_arguments(session), "\t"),
        text_join(context->headers, "\t"), or_empty(session->toolkit),
        or_empty(compiler ? compiler : options->compiler), or_empty(library),
        or_empty(getenv("CPATH")), or_empty(getenv("CPLUS_INCLUDE_PATH")),
        has_relative_paths(session) ? or_empty(file_resolve(".")) : "");
    session->cache = cache_open(options->cache, key);
    return session;
}

static void add_stand_in(Session *session, const char *root, const char *name, Buffer content) {
    const char *path = arena_format("%s/include/%s", root, name);
    if (!file_exists(path))
        *LIST_ADD(session->stand_ins) = (File){path, content};
}

/* libclang has no omp.h, so it gets one that includes the host compiler's. */
static void add_openmp(Session *session, const char *resources) {
    const char *compiler = session->options->compiler;
    const char *path = host_openmp_header(compiler ? compiler : "c++");
    if (!path)
        return;
    Buffer content = {0};
    Scope *scope = scope_new(NULL);
    scope_set(scope, "path", path);
    template_render(&content, "probe_openmp.h", scope);
    add_stand_in(session, resources, "omp.h", content);
}

static void add_toolkit(Strings *arguments, Session *session) {
    if (!session->toolkit)
        diag_fatal(NOWHERE,
                   "no CUDA toolkit was found%s; put nvcc on PATH, name the toolkit with "
                   "--cuda-path, or do without facts with --no-clang",
                   session->options->cuda_path ? " at --cuda-path" : "");
    int version = toolkit_version(session->toolkit);
    *LIST_ADD(*arguments) = arena_format("--cuda-path=%s", session->toolkit);
    add_words(arguments, arena_format("-D__CUDACC_VER_MAJOR__=%d -D__CUDACC_VER_MINOR__=%d "
                                      "-D__CUDACC_VER_BUILD__=0 --no-cuda-version-check",
                                      version / 1000, version % 1000 / 10));
    /* clang's CUDA prelude includes these, and not every toolkit has them. */
    add_stand_in(session, session->toolkit, "texture_fetch_functions.h", (Buffer){0});
    add_stand_in(session, session->toolkit, "curand_mtgp32_kernel.h", (Buffer){0});
}

/* Declares what clang's CUDA prelude lacks, after that and before the user's forced includes. */
static void add_intrinsics(Strings *arguments, Session *session, const char *resources) {
    Buffer content = {0};
    template_render(&content, "probe_intrinsics.hpp", scope_new(NULL));
    add_stand_in(session, resources, "instgen_intrinsics.hpp", content);
    add_words(arguments, "-Xclang -include -Xclang");
    *LIST_ADD(*arguments) = arena_format("%s/include/instgen_intrinsics.hpp", resources);
}

/* For an -include, clang's driver would take a precompiled header beside it, which is not its own.
 */
static void add_arguments(Strings *arguments, Flags flags) {
    for (const Flag *flag = flags.items; flag < flags.items + flags.count; flag++) {
        const char *direct[] = {"-Xclang", "-include", "-Xclang", flag->value};
        bool is_include = flag->value && text_equal(flag->kind->name, "-include");
        text_append(arguments, is_include ? (Strings){direct, COUNT_OF(direct), 0} : flag->words);
    }
}

void session_prepare(Session *session) {
    if (session->arguments.count)
        return;
    const ProbeOptions *options = session->options;
    Strings arguments = {0};
    const char *resources = library_open();
    *LIST_ADD(arguments) = arena_format("-resource-dir=%s", resources);
    add_openmp(session, resources);
    add_words(&arguments, "-w -Wno-c++11-narrowing -ferror-limit=0 -ftemplate-backtrace-limit=0 "
                          "-fspell-checking -fvisibility=hidden -fclang-abi-compat=17");
    if (session->context->is_cuda) {
        add_toolkit(&arguments, session);
        add_intrinsics(&arguments, session, resources);
    }
    Flags flags = flags_parse(DRIVER_GCC, user_arguments(session));
    if (options->compiler) {
        text_append(&arguments, host_clang_flags(options->compiler, flags));
        cache_depend(session->cache, or_empty(process_find(options->compiler)));
    }
    add_arguments(&arguments, flags);
    if (session->context->is_cuda) /* after the user's -isystem folders, as nvcc has it */
        *LIST_ADD(arguments) = arena_format("-isystem%s/include/cccl", session->toolkit);
    session->arguments = library_spell(arguments);
    session->search = absent_headers_search(session->cache, flags);
    for (size_t i = 0; i < session->context->headers.count; i++)
        session_depend_on_text(session,
                               arena_format("#include %s", session->context->headers.items[i]));
}

Session *session_start(const ProbeOptions *options, const Context *context) {
    Archs archs = session_architectures(context);
    Session *session = session_open(options, context, archs.items[archs.count - 1], false, "none");
    session_prepare(session);
    return session;
}

void session_depend(Session *session, const char *path) {
    if (!map_add(&session->read, path))
        return;
    cache_depend(session->cache, path);
    absent_headers_of_file(&session->search, path);
}

void session_depend_on_text(Session *session, const char *text) {
    absent_headers_of_text(&session->search, NULL, or_empty(text));
}

const char *session_where(const Session *session) {
    if (!session->context->is_cuda && !session->context->is_hip)
        return "";
    return session->on_host ? "\n  (on the host side)"
                            : arena_format("\n  (on %s)", arch_full_name(session->arch));
}

void session_close(const Session *session) {
    cache_save(session->cache);
    Strings paths = flags_files(flags_of(session));
    text_append(&paths, cache_dependencies(session->cache));
    const char *here = file_resolve(".");
    for (size_t i = 0; i < paths.count; i++)
        map_add(session->options->inputs, file_join(here ? here : "", paths.items[i]));
}
