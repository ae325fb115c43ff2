/* instgen init */
#include "base/file.h"
#include "base/template.h"
#include "base/text.h"
#include "cli/options.h"
#include "pipeline/pipeline.h"
#include "probe/outline.h"
#include "spec/instance.h"
#include "spec/pattern.h"
#include "toolchain/toolkit.h"

#include <stdio.h>
#include <string.h>

#define BLANK "TODO"
#define LARGEST_HEADER ((size_t)256 << 20)

static const Option options[] = {
    {"--language", "cuda|c++", "how to read the header (default: by its name and contents)"},
    {"--overload", "N", "take the Nth template of that name (default: the first)"},
    {0}};

static bool looks_like_cuda(const ProbeOptions *probe, const char *header) {
    const char *name = arena_copy(header + 1, strlen(header) - 2);
    Buffer text = {0};
    for (size_t i = 0; i < probe->include_folders.count && !text.length; i++)
        file_read(file_join(probe->include_folders.items[i], name), LARGEST_HEADER, &text);
    const char *const signs[] = {"__global__", "__device__", "<<<", ".cuh\"", ".cuh>"};
    bool found = text_ends_with(name, ".cuh") || text_ends_with(name, ".cu");
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        found |= strstr(buffer_text(&text), signs[i]) != NULL;
    return found;
}

/* A header that shows no sign of CUDA may still include some, and then fails as plain C++. */
static Outlines read_header(const Arguments *arguments, ProbeOptions probe, Context *context) {
    const char *language = option_text(arguments, "--language");
    const char *name = arguments->operands.items[1];
    if (language && !text_equal(language, "cuda") && !text_equal(language, "c++"))
        diag_fatal(NOWHERE, "--language takes cuda or c++, not '%s'", language);
    context->is_cuda = language ? text_equal(language, "cuda")
                                : looks_like_cuda(&probe, context->headers.items[0]);
    Outlines outlines = outline_find(&probe, context, name);
    if (!outlines.found.count && !language && !context->is_cuda && toolkit_find(probe.cuda_path)) {
        context->is_cuda = true;
        Outlines second = outline_find(&probe, context, name);
        outlines = second.errors ? outlines : second;
    }
    if (outlines.errors)
        diag_fatal(NOWHERE,
                   "clang cannot parse %s:\n  %s\nAdd what it needs with -I, -D, --std, --language "
                   "or --clang-arg. If only nvcc can read it, write the spec by hand and use "
                   "--no-clang.",
                   context->headers.items[0], outlines.errors);
    const char *colon = strrchr(name, ':');
    if (!outlines.found.count)
        diag_fatal(NOWHERE,
                   "%s declares no template called '%s'%s\nName a function or class template, "
                   "without arguments; an alias will not do.",
                   context->headers.items[0], name,
                   text_suggest(colon ? colon + 1 : name, outlines.names));
    return outlines;
}

static const Outline *choose(const Arguments *arguments, const Outlines *outlines) {
    const Outline *all = outlines->found.items;
    size_t count = outlines->found.count;
    Map names = {0};
    Buffer list = {0};
    for (size_t i = 0; i < count; i++) {
        map_add(&names, all[i].name);
        buffer_format(&list, "\n  %zu. %s", i + 1, all[i].place);
    }
    if (names.keys.count > 1)
        diag_fatal(NOWHERE, "'%s' could be any of %s; give its whole name",
                   arguments->operands.items[1], text_list(names.keys));
    uint32_t number = option_count(arguments, "--overload", (uint32_t)count);
    const Outline *chosen = &all[number ? number - 1 : 0];
    if (count > 1 && !number)
        diag_warn(NOWHERE, "this is the first of %zu overloads; --overload N takes another:%s",
                  count, list.text);
    if (chosen->kind == OUTLINE_DEVICE_FUNCTION)
        diag_fatal(NOWHERE,
                   "%s is a __device__ function, which the host cannot call; name a kernel "
                   "that calls it",
                   chosen->name);
    if (chosen->kind == OUTLINE_METHOD)
        diag_fatal(NOWHERE,
                   "%s is a member function that is not static; name its class, or a "
                   "function that calls it",
                   chosen->name);
    if (!chosen->parameters.count)
        diag_fatal(NOWHERE, "%s has no template parameter to make an axis of", chosen->name);
    return chosen;
}

static const char *unqualified(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

/* An axis's values as JSON; NULL if the user must choose them. */
static const char *values_of(const TemplateParameter *parameter) {
    const char *fallback = parameter->fallback;
    int64_t integer;
    if (parameter->takes == TAKES_BOOLEAN)
        return "[false, true]";
    Buffer members = {0};
    for (size_t i = 0; i < parameter->enumerators.count; i++) {
        const char *name = parameter->enumerators.items[i];
        buffer_add_item(&members, ",",
                        arena_format("\n      %s: %s", buffer_json_string(unqualified(name)),
                                     buffer_json_string(name)));
    }
    if (members.length)
        return arena_format("{%s\n    }", members.text);
    if (!fallback)
        return NULL;
    if (text_to_integer(fallback, &integer))
        return arena_format("[%s]", fallback);
    return arena_format(strchr(fallback, '@') ? "{\"default\": %s}" : "[%s]",
                        buffer_json_string(fallback));
}

/* A function's own name says too little if its class has the parameters: Scan<T>::run. */
static const char *spec_name(const Outline *outline) {
    const char *own = unqualified(outline->name);
    bool plain = text_ends_with(outline->instance, ">") && !text_equal(own, "instgen");
    return plain ? own : text_to_word(outline->name);
}

static int run(const Arguments *arguments) {
    static const char *const kinds[] = {"kernel", "function", "class"};
    const char *header = arguments->operands.items[0];
    PipelineOptions given = options_read(arguments);
    pipeline_search_first(&given.probe, ".");
    Context context = {.architectures =
                           architectures_resolve(given.architectures, given.probe.cuda_path)};
    *LIST_ADD(context.headers) = instance_header(&(Pattern){0}, header);
    Outlines outlines = read_header(arguments, given.probe, &context);
    const Outline *outline = choose(arguments, &outlines);
    Scope *scope = scope_new(NULL);
    Strings blanks = {0};
    for (size_t i = 0; i < outline->parameters.count; i++) {
        const TemplateParameter *parameter = &outline->parameters.items[i];
        const char *values = values_of(parameter);
        Scope *axis = scope_add(scope, "axes");
        scope_set(axis, "axis", parameter->name);
        scope_set(axis, "key", parameter->takes == TAKES_TYPE ? "types" : "values");
        scope_set(axis, "values", values ? values : "[\"" BLANK "\"]");
        if (!values)
            *LIST_ADD(blanks) = parameter->name;
    }
    Buffer spec = {0};
    scope_set(scope, "name", buffer_json_string(spec_name(outline)));
    scope_set_flag(scope, "blanks", blanks.count);
    scope_set_flag(scope, "is_cuda", context.is_cuda);
    scope_set(scope, "header", buffer_json_string(pattern_escape(header)));
    scope_set(scope, "kind", kinds[outline->kind]);
    scope_set(scope, "instance", buffer_json_string(outline->instance));
    scope_set(scope, "signature",
              outlines.found.count > 1 ? buffer_json_string(outline->signature) : NULL);
    template_render(&spec, "first_spec.json", scope);
    fputs(spec.text, stdout);
    fflush(stdout);
    if (blanks.count)
        fprintf(stderr, "instgen: fill in the " BLANK " of %s, then run instgen check\n",
                text_join(blanks, ", "));
    return EXIT_DONE;
}

const Command command_init = {.name = "init",
                              .usage = "HEADER TEMPLATE",
                              .summary = "Print a first spec for a template",
                              .examples =
                                  "instgen init scan.cuh ann::scan > scan.json\n"
                                  "instgen init cub/block/block_reduce.cuh cub::BlockReduce\n",
                              .least = 2,
                              .most = 2,
                              .options = {options, compiler_options},
                              .run = run};
