#include "probe/real_trial.h"

#include "base/os.h"
#include "base/process.h"
#include "base/template.h"
#include "base/text.h"
#include "probe/build_flags.h"
#include "probe/session.h"
#include "toolchain/msvc.h"
#include "toolchain/toolkit.h"

#include <string.h>

#define COMPILER_MACROS                                                                            \
    "__clang __llvm__ __GNUC__ __GNUG__ _MSC_VER __NVCC__ __CUDA__ __has_builtin __has_feature "   \
    "__has_extension __has_attribute __has_cpp_attribute __cpp_"
#define LARGEST_HEADER ((size_t)16 << 20)
/* A compiler reports a shared helper for one row only, so each such row costs a compile. */
#define MOST_COMPILES 8
#define ROW_NAME "instgen_row_%zu_"

static bool is_in_a_folder(const char *path, Flags folders) {
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = file_resolve(folders.items[i].value);
        if (folder && text_starts_with(path, file_join(folder, "")))
            return true;
    }
    return false;
}

const char *real_trial_reason(const ProbeOptions *options, const Context *context) {
    Flags flags = build_flags_of_unit(options, flags_driver(context->is_cuda), context->flags);
    Flags folders = flags_with(flags_resolve(flags), FLAG_ADDS_FOLDER);
    const char *toolkit = context->is_cuda ? toolkit_find(options->cuda_path) : NULL;
    Strings paths = options->inputs->keys, macros = text_split(COMPILER_MACROS, " ");
    for (size_t i = 0; i < paths.count && !context->is_hip; i++) { /* HIP's compiler is Clang */
        const char *path = file_resolve(paths.items[i]);
        Buffer text = {0};
        if (!path || (toolkit && toolkit_header_name(toolkit, path)) ||
            !(is_in_a_folder(path, folders) || strstr(paths.items[i], "/../")) ||
            strstr(path, "/include/c++/") || file_read(path, LARGEST_HEADER, &text))
            continue;
        for (size_t m = 0; m < macros.count; m++) {
            const char *at = strstr(buffer_text(&text), macros.items[m]);
            if (at)
                return arena_format("%s names %.*s", path, (int)text_word_length(at), at);
        }
    }
    return NULL;
}

static Strings command_of(const Session *session, const char *compiler) {
    const ProbeOptions *options = session->options;
    const Context *context = session->context;
    Driver driver = flags_driver(context->is_cuda);
    Strings command = {0}, words = build_flags_shared(options, driver);
    text_append(&words, context->flags);
    Flags flags = flags_parse(driver, words);
    *LIST_ADD(command) = compiler;
    if (!flags_find(flags, FLAG_SETS_STANDARD))
        *LIST_ADD(command) =
            arena_format("-std=%s", context->is_cuda && text_starts_with(options->standard, "gnu")
                                        ? arena_format("c%s", options->standard + strlen("gnu"))
                                        : options->standard);
    text_append(&command,
                flags_words(flags_without(flags, FLAG_SETS_ARCHITECTURE | FLAG_SETS_PHASE)));
    text_append(&command, text_split(context->is_cuda ? "-w -c -forward-unknown-to-host-compiler"
                                                      : "-w -fsyntax-only",
                                     " "));
    if (context->is_cuda && options->compiler && !flags_value(flags, "-ccbin"))
        *LIST_ADD(command) = arena_format("-ccbin=%s", options->compiler);
    Archs archs = context->is_cuda ? session_architectures(context) : (Archs){0};
    for (size_t a = 0; a < archs.count; a++)
        *LIST_ADD(command) = arena_format("-gencode=arch=compute_%s,code=compute_%s",
                                          arch_name(archs.items[a]), arch_name(archs.items[a]));
    return command;
}

/* Each row is in a file of its own name, by which the compiler's messages blame it. */
static Buffer source_of(RefusedTrials trials) {
    Buffer source = {0};
    Strings headers = trials.items[0]->context->headers;
    for (size_t i = 0; i < headers.count; i++)
        buffer_format(&source, "#include %s\n", headers.items[i]);
    buffer_add(&source, "#include <type_traits>\n");
    Scope *scope = scope_new(NULL);
    scope_set_flag(scope, "on_both_sides", false);
    for (size_t i = 0; i < trials.count; i++) {
        buffer_format(&source, "#line 1 \"" ROW_NAME "\"\n", i);
        scope_set_flag(scope, "first", i == 0);
        scope_set_number(scope, "number", (int64_t)i);
        scope_set(scope, "text", trials.items[i]->text);
        scope_set(scope, "declarator", trials.items[i]->declarator);
        scope_set(scope, "address", trials.items[i]->address);
        template_render(&source, "probe_trial.cpp", scope);
    }
    return source;
}

static void compile_in(const char *folder, Strings command, RealVerdict *verdict) {
    bool is_cuda = verdict->left.items[0]->context->is_cuda;
    const char *path = file_join(folder, is_cuda ? "rows.cu" : "rows.cpp");
    *LIST_ADD(command) = path;
    *LIST_ADD(command) = "-o";
    *LIST_ADD(command) = file_join(folder, "rows.o");
    for (int run = 0; run < MOST_COMPILES && verdict->left.count; run++) {
        file_write_all(&(File){path, source_of(verdict->left)}, 1);
        Buffer said = {0};
        if (process_run(command, &said) == 0)
            return;
        RefusedTrials left = {0};
        for (size_t i = 0; i < verdict->left.count; i++)
            if (!strstr(buffer_text(&said), arena_format(ROW_NAME, i)))
                *LIST_ADD(left) = verdict->left.items[i];
        if (left.count == verdict->left.count) {
            verdict->doubt = arena_format("it fails for another cause: %.400s", buffer_text(&said));
            return;
        }
        verdict->left = left;
    }
    verdict->doubt = "it would take a compile for each";
}

RealVerdict real_trial_run(const ProbeOptions *options, RefusedTrials trials) {
    const Context *context = trials.items[0]->context;
    Session *session =
        session_open(options, context, session_architectures(context).items[0], false, "trials");
    const char *nvcc = session->toolkit ? toolkit_nvcc(session->toolkit) : NULL;
    const char *host = options->compiler ? options->compiler : "c++";
    RealVerdict verdict = {trials, context->is_cuda ? nvcc ? nvcc : "nvcc" : host, NULL};
    Strings command = command_of(session, verdict.compiler);
    const char *key = arena_format("%s\n%s", text_join(command, "\t"), source_of(trials).text);
    if (cache_get(session->cache, key))
        return (RealVerdict){0};
    const char *folder = msvc_is_compiler(host) ? NULL : os_make_scratch();
    if (!folder) {
        verdict.doubt = "instgen cannot run it";
        return verdict;
    }
    compile_in(folder, command, &verdict);
    file_remove_folder(folder);
    /* The answer lasts as long as libclang's, if those were kept. */
    if (!verdict.left.count && cache_dependencies(session->cache).count) {
        cache_put(session->cache, key, "refused");
        cache_save(session->cache);
    }
    return verdict;
}
