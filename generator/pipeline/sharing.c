#include "pipeline/sharing.h"

#include "base/text.h"
#include "plan/linkage.h"

#include <string.h>

#define ISOLATE "compile the units with instgen isolate, and generate with --isolated"

/* The flags of a unit with this context. */
static Strings words_of(const Pipeline *pipeline, const Context *context) {
    const ProbeOptions *probe = &pipeline->options.probe;
    Strings words = linkage_words(pipeline->plan->spec, probe->definitions, probe->target_flags);
    text_append(&words, context->flags);
    return words;
}

/* A device link keeps one copy of device code too, and no launcher can prevent that. */
static bool has_device_link(const Pipeline *pipeline, const Context *context) {
    const Spec *spec = pipeline->plan->spec;
    return (spec->is_cuda || spec->is_hip) &&
           flags_find(flags_parse(flags_driver(spec->is_cuda), words_of(pipeline, context)),
                      FLAG_NEEDS_DEVICE_LINK);
}

/* The first of a rule's flags that can change the results of host code, or of any code. */
static const char *flag_of_rules(const Spec *spec, const Context *context, bool on_host) {
    Flags flags = flags_parse(flags_driver(spec->is_cuda), context->flags);
    if (on_host)
        flags = flags_without(flags, FLAG_CHANGES_DEVICE_CODE);
    Strings words = linkage_code_flags(spec, flags_words(flags));
    return words.count ? words.items[0] : NULL;
}

static void check_helpers(const Pipeline *pipeline) {
    const Plan *plan = pipeline->plan;
    const Spec *spec = plan->spec;
    bool shares_host_code = spec->kind != KIND_KERNEL && !pipeline->options.isolated;
    Map sets = {0};
    LIST(const Context *) contexts = {0};
    for (size_t u = 0; u < plan->units.count; u++) {
        const Context *context = plan->contexts.list.items[plan->units.items[u].context];
        if (map_add(&sets, text_join(context->flags, "\n")))
            *LIST_ADD(contexts) = context;
    }
    for (size_t c = 0; contexts.count > 1 && c < contexts.count; c++) {
        const Context *context = contexts.items[c];
        const char *flag = flag_of_rules(spec, context, false);
        if (flag && has_device_link(pipeline, context)) {
            diag_warn(spec->at,
                      "only some rows have %s, and the device link keeps one copy of a __device__ "
                      "function for all; unless those that it changes are static or "
                      "__forceinline__, give the spec a library without -rdc",
                      flag);
            return;
        }
        if (shares_host_code && (flag = flag_of_rules(spec, context, true))) {
            diag_warn(spec->at,
                      "only some rows have %s, and the linker keeps one copy of an inline function "
                      "for all; if it changes one, " ISOLATE,
                      flag);
            return;
        }
    }
}

static void check_exported(const Pipeline *pipeline) {
    const Plan *plan = pipeline->plan;
    uint32_t row = linkage_exported_row(plan);
    if (row != NONE && !pipeline->options.exported && !pipeline->options.isolated)
        diag_warn(plan->spec->instance.at,
                  "the header exports members of %s, so those of another shared library can "
                  "replace any but the entry; say --export if that is meant, or " ISOLATE,
                  plan_instance(plan, row)->spelling->text);
}

static const char *find_header(const Pipeline *pipeline, const char *header) {
    Strings folders = pipeline->options.probe.include_folders;
    const char *name = arena_copy(header + 1, strlen(header) - 2);
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = file_resolve(file_join(folders.items[i], name));
        if (path)
            return path;
    }
    return name;
}

/* All that can make two compiles of one instance differ. */
static Strings settings_of(const Pipeline *pipeline, const Context *context) {
    Strings settings = linkage_code_flags(pipeline->plan->spec, words_of(pipeline, context));
    for (size_t i = 0; i < context->headers.count; i++)
        *LIST_ADD(settings) = find_header(pipeline, context->headers.items[i]);
    text_append(&settings, arch_spellings(context->architectures));
    return settings;
}

static const char *first_missing(Strings settings, Strings others) {
    for (size_t i = 0; i < settings.count; i++)
        if (text_index(others, settings.items[i]) == NOT_FOUND)
            return settings.items[i];
    return NULL;
}

/* A built instance, in one of the specs. */
typedef struct {
    const Pipeline *pipeline;
    const Instance *instance;
    const Strings *settings;
} Copy;

static const Context *context_of(Copy copy) {
    return copy.pipeline->plan->contexts.list.items[copy.instance->context];
}

/* Returns whether they differ. Callers cannot name a kernel's copy, so isolation suffices there. */
static bool compare(Copy first, Copy second) {
    Plan *a = first.pipeline->plan, *b = second.pipeline->plan;
    const char *own = first_missing(*second.settings, *first.settings);
    const char *difference = own ? own : first_missing(*first.settings, *second.settings);
    if (!difference)
        return false;
    a->shares_instances = b->shares_instances = true;
    bool is_isolated = first.pipeline->options.isolated && second.pipeline->options.isolated &&
                       !has_device_link(first.pipeline, context_of(first));
    if (!is_isolated || b->spec->kind != KIND_KERNEL)
        diag_warn(b->spec->instance.at,
                  "the specs %s and %s both build %s, and only %s has %s; %s; give the template an "
                  "argument that tells them apart",
                  a->spec->name, b->spec->name, second.instance->spelling->name,
                  (own ? b : a)->spec->name, difference,
                  is_isolated ? "each table has its own code, but they share its variables, and "
                                "a direct call gets either"
                              : "the linker keeps one copy for both");
    return true;
}

/* The names by which another spec may have the instance. Only clang's tells a static one. */
static Strings names_of(const Spec *spec, const Instance *instance) {
    const Spelling *spelling = instance->spelling;
    Strings names = {0};
    if (spec->kind != KIND_CLASS && instance->signature && instance->signature->is_internal)
        return names;
    if (instance->identity)
        *LIST_ADD(names) = instance->identity;
    if (spelling->address)
        *LIST_ADD(names) = spelling->address;
    if (spec->kind >= KIND_CLASS)
        *LIST_ADD(names) = spelling->text;
    return names;
}

/* One spelling may be two entities, as when a macro renames a namespace. */
static bool are_two_entities(Copy a, Copy b) {
    return a.instance->identity && b.instance->identity &&
           a.pipeline->plan->spec->kind == b.pipeline->plan->spec->kind &&
           !text_equal(a.instance->identity, b.instance->identity);
}

typedef struct {
    Map names;
    LIST(Copy) firsts; /* per name */
    Map reported;      /* pairs of specs */
} Copies;

static void add_copy(Copies *copies, Copy copy) {
    const Spec *spec = copy.pipeline->plan->spec;
    Strings names = names_of(spec, copy.instance);
    for (size_t n = 0; n < names.count; n++) {
        size_t index = map_intern(&copies->names, names.items[n]);
        if (index == copies->firsts.count)
            *LIST_ADD(copies->firsts) = copy;
        Copy first = copies->firsts.items[index];
        if (first.pipeline == copy.pipeline || are_two_entities(first, copy))
            continue;
        const char *pair = arena_format("%s %s", first.pipeline->plan->spec->name, spec->name);
        if (map_find(&copies->reported, pair) == NOT_FOUND && compare(first, copy))
            map_add(&copies->reported, pair);
    }
}

/* In device mode a kernel has no host symbol, and each unit is a program of its own. */
static void add_copies(Copies *copies, const Pipeline *pipeline) {
    const Plan *plan = pipeline->plan;
    if (!mode_compiles_host_code(pipeline->options.mode))
        return;
    Strings *settings = NEW(Strings, plan->contexts.list.count);
    for (size_t c = 0; c < plan->contexts.list.count; c++)
        settings[c] = settings_of(pipeline, plan->contexts.list.items[c]);
    for (size_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        if (plan->states[instance->row] == ROW_BUILT)
            add_copy(copies, (Copy){pipeline, instance, &settings[instance->context]});
    }
}

void sharing_check(Pipeline *const *pipelines, size_t count) {
    Copies copies = {0};
    for (size_t i = 0; i < count; i++) {
        check_helpers(pipelines[i]);
        check_exported(pipelines[i]);
        if (count > 1)
            add_copies(&copies, pipelines[i]);
    }
}
