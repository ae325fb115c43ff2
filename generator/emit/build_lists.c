/* NAME.sources, NAME.mk and NAME.cmake: what a build system has to compile. */
#include "base/hash.h"
#include "base/text.h"
#include "emit/emit.h"
#include "emit/unit_flags.h"
#include "plan/linkage.h"

#include <string.h>

/* One item of a CMake list, as a quoted argument. A backslash at its end would join it to the next,
 * so that is packed, as cmake/text.cmake does. */
static const char *cmake_item(const char *text) {
    Buffer item = {0};
    buffer_add_char(&item, '"');
    for (const char *c = text; *c; c++) {
        bool is_packed = *c == '\\' && !c[1];
        if (strchr("\\\"$;@", *c) && !is_packed)
            buffer_add_char(&item, '\\');
        buffer_add_bytes(&item, is_packed ? "\021" : c, 1);
    }
    buffer_add_char(&item, '"');
    return item.text;
}

/* One word of a recipe, quoted for the shell and then for Make, whose recipes hold no newline. */
static const char *make_word(const char *text) {
    static const char special[] = "'$#\n";
    static const char *const escapes[] = {"'\\''", "$$", "$(instgen_hash)", " "};
    Buffer word = {0};
    buffer_add_char(&word, '\'');
    for (const char *c = text; *c; c++) {
        const char *found = strchr(special, *c);
        if (found)
            buffer_add(&word, escapes[found - special]);
        else
            buffer_add_char(&word, *c);
    }
    buffer_add_char(&word, '\'');
    return word.text;
}

static Strings make_flags(const Context *context) {
    Strings flags = arch_offload_flags(context->architectures);
    for (size_t i = 0; context->is_cuda && i < context->architectures.count; i++) {
        Arch arch = context->architectures.items[i];
        const char *name = arch_name(arch);
        if (arch.real)
            *LIST_ADD(flags) = arena_format("-gencode=arch=compute_%s,code=sm_%s", name, name);
        if (arch.ptx)
            *LIST_ADD(flags) = arena_format("-gencode=arch=compute_%s,code=compute_%s", name, name);
    }
    Strings own = unit_flags_of(context);
    for (size_t i = 0; i < own.count; i++)
        *LIST_ADD(flags) = make_word(own.items[i]);
    return flags;
}

static void add_group(const Plan *plan, size_t number, const Context *context, Strings units,
                      Scope *scope) {
    Strings flags = unit_flags_of(context), own = arch_spellings(context->architectures);
    for (size_t i = 0; i < flags.count; i++)
        flags.items[i] = cmake_item(flags.items[i]);
    scope_set_number(scope, "number", (int64_t)number);
    scope_set_strings(scope, "units", units);
    scope_set_strings(scope, "flags", flags);
    scope_set_strings(scope, "make_flags", make_flags(context));
    scope_set_strings(scope, "architectures",
                      arch_equal(context->architectures, plan->architectures) ? (Strings){0} : own);
}

/* What both build systems read: the units, in groups that compile alike, and the C files. */
static Scope *list_sources(const Output *output) {
    const Plan *plan = output->plan;
    Scope *scope = scope_new(output->scope);
    Strings *units = NEW(Strings, plan->contexts.list.count);
    for (size_t u = 0; u < plan->units.count; u++) {
        const Unit *unit = &plan->units.items[u];
        if (plan_unit_owner(plan, unit) == plan)
            *LIST_ADD(units[unit->context]) = plan_unit_file(plan->spec, unit->number);
    }
    scope_set(scope, "groups", NULL);
    for (uint32_t c = 0; c < plan->contexts.list.count; c++)
        if (units[c].count)
            add_group(plan, c, plan->contexts.list.items[c], units[c], scope_add(scope, "groups"));
    for (size_t i = 0; i < output->checks.count; i++)
        add_group(plan, plan->contexts.list.count + i, output->checks.items[i].context,
                  (Strings){&output->checks.items[i].file, 1, 0}, scope_add(scope, "groups"));
    scope_set_strings(scope, "host_sources", output->host_sources);
    return scope;
}

/* Equal for two outputs whose flags would give an instance the same code. */
static const char *code_key(const Output *output) {
    const Plan *plan = output->plan;
    Strings words =
        linkage_words(plan->spec, output->options->definitions, output->options->target_flags);
    for (size_t c = 0; c < plan->contexts.list.count; c++)
        text_append(&words, plan->contexts.list.items[c]->flags);
    Strings settings = linkage_code_flags(plan->spec, words);
    text_append(&settings, arch_spellings(plan->architectures));
    const char *text = text_join(settings, "\n");
    return hash_hex(text, strlen(text));
}

static void emit_cmake(Output *output, Scope *scope) {
    Strings outputs = {0};
    for (size_t i = 0; i < output->files.count; i++)
        *LIST_ADD(outputs) = output->files.items[i].path;
    *LIST_ADD(outputs) = output_name(output, ".cmake");
    scope_set_strings(scope, "outputs", outputs);
    scope_set_flag(scope, "watch_headers",
                   output->plan->spec->links.count || output->has_unasserted_facts ||
                       output->plan->spec->prune_static_asserts);
    scope_set_flag(scope, "forced_include", output->has_forced_include || output->checks.count);
    Strings architectures = arch_spellings(output->plan->architectures);
    scope_set(scope, "build_architectures",
              architectures.count ? text_join(architectures, " ") : NULL);
    scope_set_flag(scope, "isolate",
                   linkage_needs_isolation(output->plan, output->options->exported));
    scope_set_flag(scope, "has_host_code", output->plan->spec->kind != KIND_KERNEL);
    scope_set(scope, "code_key", code_key(output));
    scope_set_strings(scope, "needs", output->needs.keys);
    scope_set_number(scope, "unit_memory_mib", output->options->unit_memory_mib);
    output_render(output, output_name(output, ".cmake"), "sources.cmake", scope);
}

void emit_build_lists(Output *output) {
    const Plan *plan = output->plan;
    Buffer sources = {0}, makefile = {0};
    for (size_t u = 0; u < plan->units.count; u++)
        if (plan_unit_owner(plan, &plan->units.items[u]) == plan)
            buffer_format(&sources, "%s\n",
                          plan_unit_file(plan->spec, plan->units.items[u].number));
    for (size_t i = 0; i < output->checks.count; i++) /* this list cannot give them flags */
        if (!output->checks.items[i].context->flags.count)
            buffer_format(&sources, "%s\n", output->checks.items[i].file);
    for (size_t i = 0; i < output->host_sources.count; i++)
        buffer_format(&sources, "%s\n", output->host_sources.items[i]);
    output_add(output, output_name(output, ".sources"), sources);
    Scope *scope = list_sources(output);
    template_render(&makefile, "sources.mk", scope);
    output_add(output, output_name(output, ".mk"), makefile);
    emit_cmake(output, scope);
}
