#include "pipeline/first_spec.h"

#include "base/file.h"
#include "base/template.h"
#include "base/text.h"
#include "pipeline/pipeline.h"
#include "spec/instance.h"
#include "spec/pattern.h"
#include "toolchain/toolkit.h"

#include <string.h>

#define LARGEST_HEADER ((size_t)256 << 20)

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
static Outlines read_header(const ProbeOptions *probe, Context *context, const char *name,
                            const char *language) {
    context->is_cuda =
        language ? text_equal(language, "cuda") : looks_like_cuda(probe, context->headers.items[0]);
    Outlines outlines = outline_find(probe, context, name);
    if (!outlines.found.count && !language && !context->is_cuda && toolkit_find(probe->cuda_path)) {
        context->is_cuda = true;
        Outlines second = outline_find(probe, context, name);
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

FirstSpecSource first_spec_read(PipelineOptions given, const char *header, const char *name,
                                const char *language) {
    pipeline_search_first(&given.probe, ".");
    Context context = {.architectures =
                           architectures_resolve(given.architectures, given.probe.cuda_path)};
    *LIST_ADD(context.headers) = instance_header(&(Pattern){0}, header);
    Outlines outlines = read_header(&given.probe, &context, name, language);
    Map names = {0};
    for (size_t i = 0; i < outlines.found.count; i++)
        map_add(&names, outlines.found.items[i].name);
    if (names.keys.count > 1)
        diag_fatal(NOWHERE, "'%s' could be any of %s; give its whole name", name,
                   text_list(names.keys));
    return (FirstSpecSource){header, context.is_cuda, outlines};
}

static const Outline *choose(const Outlines *outlines, uint32_t number) {
    const Outline *all = outlines->found.items;
    size_t count = outlines->found.count;
    Buffer list = {0};
    for (size_t i = 0; i < count; i++)
        buffer_format(&list, "\n  %zu. %s", i + 1, all[i].place);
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

const char *first_spec_write(const FirstSpecSource *source, uint32_t overload, Strings *blanks) {
    static const char *const kinds[] = {"kernel", "function", "class"};
    const Outline *outline = choose(&source->outlines, overload);
    Scope *scope = scope_new(NULL);
    for (size_t i = 0; i < outline->parameters.count; i++) {
        const TemplateParameter *parameter = &outline->parameters.items[i];
        const char *values = values_of(parameter);
        Scope *axis = scope_add(scope, "axes");
        scope_set(axis, "axis", parameter->name);
        scope_set(axis, "enum",
                  parameter->enum_name ? buffer_json_string(parameter->enum_name) : NULL);
        scope_set(axis, "key", parameter->takes == TAKES_TYPE ? "types" : "values");
        scope_set(axis, "values", values ? values : "[\"" FIRST_SPEC_BLANK "\"]");
        if (!values)
            *LIST_ADD(*blanks) = parameter->name;
    }
    Buffer spec = {0};
    scope_set(scope, "name", buffer_json_string(spec_name(outline)));
    scope_set_flag(scope, "blanks", blanks->count);
    scope_set_flag(scope, "is_cuda", source->is_cuda);
    scope_set(scope, "header", buffer_json_string(pattern_escape(source->header)));
    scope_set(scope, "kind", kinds[outline->kind]);
    scope_set(scope, "instance", buffer_json_string(outline->instance));
    scope_set(scope, "signature",
              source->outlines.found.count > 1 ? buffer_json_string(outline->signature) : NULL);
    template_render(&spec, "first_spec.json", scope);
    return spec.text;
}
