#include "emit/macros.h"

#include "base/text.h"
#include "base/tokens.h"
#include "spec/names.h"
#include "toolchain/flags.h"

#include <string.h>

#define LINE_BYTES 120
/* A system header may define these, or the user may on purpose. */
#define NOT_OWN                                                                                    \
    "_ cuda instgen_ INSTGEN_ INT8 INT16 INT32 INT64 UINT8 UINT16 UINT32 UINT64 SIZE_MAX"

/* The identifiers of a text, by how it uses them. */
typedef struct {
    Map plain;
    Map tested; /* by the preprocessor */
} Names;

/* Where the identifiers of the directive at `*at` belong; NULL for nowhere. Steps over its word. */
static Map *read_directive(const char **at, Names *names) {
    ++*at;
    tokens_skip_blanks(at);
    const char *word = arena_copy(*at, text_word_length(*at));
    *at += strlen(word);
    if (text_starts_with_any(word, "if elif"))
        return &names->tested;
    return text_equal(word, "define") ? &names->plain : NULL;
}

/* The text may be a template, whose tags are skipped with the words that they are part of. */
static void read_names(const char *text, bool is_template, Names *names) {
    Map *line = &names->plain;
    bool is_directive = false;
    for (const char *at = text; tokens_skip_blanks(&at), *at;) {
        const char *start = at;
        size_t length = text_word_length(at);
        if (tokens_take(&at, "\n")) {
            line = &names->plain;
            is_directive = false;
        } else if (is_template && text_starts_with(at + length, "{{")) {
            bool is_section = strchr("#^/", at[length + 2]);
            if (length && is_section)
                map_add(&names->plain, arena_copy(at, length));
            at = strstr(at, "}}") + 2;
            at += is_section ? 0 : text_word_length(at);
        } else if (*at == '#' && !is_directive) {
            line = read_directive(&at, names);
            is_directive = true;
        } else if (tokens_skip(&at) && line && length && (*start < '0' || *start > '9')) {
            map_add(line, arena_copy(start, length));
        }
    }
}

static bool is_own(const Output *output, const Names *names, const char *name) {
    return !names_is_reserved(name) && !text_starts_with_any(name, NOT_OWN) &&
           !text_ends_with(name, "_t") && !text_equal(name, "std") &&
           !text_starts_with(name, output_name(output, "_")) &&
           map_find(&names->tested, name) == NOT_FOUND;
}

static void add_defined(Driver driver, Strings words, Map *macros) {
    Strings definitions = flags_values(flags_parse(driver, words), "-D");
    for (size_t i = 0; i < definitions.count; i++)
        map_add(macros, arena_copy(definitions.items[i], text_word_length(definitions.items[i])));
}

/* A caller may be compiled as any unit is. */
static Strings defined_by_flags(const Output *output) {
    const Plan *plan = output->plan;
    Driver driver = flags_driver(plan->spec->is_cuda);
    Map macros = {0};
    for (size_t i = 0; i < output->options->definitions.count; i++) {
        const char *definition = output->options->definitions.items[i];
        map_add(&macros, arena_copy(definition, text_word_length(definition)));
    }
    add_defined(driver, output->options->target_flags, &macros);
    for (size_t c = 0; c < plan->contexts.list.count; c++)
        add_defined(driver, plan->contexts.list.items[c]->flags, &macros);
    return macros.keys;
}

/* The system's headers, which the runtime includes, have members with lower-case names. */
static bool may_clash(const Names *names, const char *macro, CFile file) {
    return map_find(&names->plain, macro) != NOT_FOUND ||
           (file == C_RUNTIME && !strpbrk(macro, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
}

const char *macros_protect_c(const Output *output, const char *text, CFile file) {
    Strings macros = defined_by_flags(output);
    Names names = {0};
    bool is_mentioned = false;
    for (size_t i = 0; i < macros.count; i++)
        is_mentioned |= strstr(text, macros.items[i]) != NULL;
    if (is_mentioned)
        read_names(text, false, &names);
    Scope *scope = scope_new(NULL);
    scope_set(scope, "macros", NULL);
    for (size_t i = 0; i < macros.count; i++)
        if (may_clash(&names, macros.items[i], file) && is_own(output, &names, macros.items[i]))
            scope_set(scope_add(scope, "macros"), "macro", macros.items[i]);
    scope_set(scope, "content", text);
    scope_set_flag(scope, "restores", file == C_HEADER);
    Buffer content = {0};
    template_render(&content, "without_macros.h", scope);
    return content.text;
}

/* The identifiers of the spec's own C++, whose macros must stay. */
static Map names_of_spec(const Spec *spec) {
    Names names = {0};
    const Pattern *patterns[] = {&spec->instance, &spec->signature, &spec->entry};
    for (size_t i = spec->kind == KIND_TEXT; i < COUNT_OF(patterns); i++)
        for (size_t p = 0; p < patterns[i]->pieces.count; p++)
            read_names(patterns[i]->pieces.items[p].text, false, &names);
    for (size_t v = 0; v < spec->variables.count; v++) {
        const Variable *variable = spec->variables.items[v];
        for (uint32_t cell = 0;
             variable->kind != VALUE_LABEL && variable->spellings && cell < variable->cell_count;
             cell++)
            read_names(variable->spellings[cell], false, &names);
    }
    for (const Axis *axis = spec->axes; axis < spec->axes + spec->axis_count; axis++) {
        read_names(axis->enum_type ? axis->enum_type : "", false, &names);
        for (size_t e = 0; e < axis->enumerators.count; e++)
            read_names(axis->enumerators.items[e].text, false, &names);
    }
    return names.plain;
}

void macros_protect_typed(const Output *output, Scope *scope) {
    Names names = {0};
    read_names(template_text("typed.hpp"), true, &names);
    read_names(template_text("typed_support.hpp"), true, &names);
    for (size_t i = 0; i < output->files.count; i++)
        if (text_equal(output->files.items[i].path, output_name(output, ".h")))
            read_names(output->files.items[i].content.text, false, &names);
    Map of_spec = names_of_spec(output->plan->spec);
    Strings hidden = {0}, needed = {0}, lines = {0};
    for (size_t i = 0; i < names.plain.keys.count; i++) {
        const char *name = names.plain.keys.items[i];
        if (is_own(output, &names, name))
            *LIST_ADD(hidden) = name;
    }
    text_sort(hidden);
    for (size_t i = 0; i < hidden.count; i++) {
        const char *call = arena_format("_(%s)", hidden.items[i]);
        if (lines.count && strlen(lines.items[lines.count - 1]) < LINE_BYTES)
            lines.items[lines.count - 1] =
                arena_format("%s %s", lines.items[lines.count - 1], call);
        else
            *LIST_ADD(lines) = call;
        if (map_find(&of_spec, hidden.items[i]) != NOT_FOUND)
            *LIST_ADD(needed) = hidden.items[i];
    }
    scope_set_strings(scope, "own_names", hidden);
    scope_set_strings(scope, "own_name_lines", lines);
    scope_set_strings(scope, "names_of_spec", needed);
}
