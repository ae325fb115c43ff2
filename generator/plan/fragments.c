#include "plan/fragments.h"

#include "base/hash.h"
#include "base/template.h"
#include "base/text.h"
#include "runtime/fragments/mark.h"
#include "spec/expr.h"
#include "spec/links.h"
#include "spec/pattern.h"
#include "spec/row.h"

#include <string.h>

typedef struct {
    const Plan *plan;
    bool has_users;
    Fragments fragments;
    Map texts;              /* in the order of the list */
    Map cells;              /* a part, a context, and the values that the part depends on */
    LIST(uint32_t) of_cell; /* its fragment */
    LIST(uint32_t) user_of_cell;
} Splitter;

/* The pattern with `text` in the plain holes of an axis. */
static Pattern fill_axis(const Spec *spec, Pattern pattern, uint32_t axis, const char *text) {
    Pattern filled = {.axes = pattern.axes, .at = pattern.at};
    for (size_t i = 0; i < pattern.pieces.count; i++) {
        Piece piece = pattern.pieces.items[i];
        if (piece.variable == spec->axes[axis].self)
            piece = (Piece){.text = arena_format("%s%s", piece.text, text)};
        *LIST_ADD(filled.pieces) = piece;
    }
    return filled;
}

static const char *value_of(const Variable *variable, const Row *row) {
    return variable_spelling(variable, variable_cell(variable, row));
}

/* The axis's first value gives the members their signatures. */
static const char *model_of(const Spec *spec, const Link *link, Row row) {
    row.at[link->axis] = 0;
    return value_of(spec->axes[link->axis].self, &row);
}

static Scope *proxy_scope(const Spec *spec, const Link *link) {
    Scope *scope = scope_new(NULL);
    scope_set(scope, "axis", spec->axes[link->axis].name);
    scope_set_strings(scope, "members", link->members);
    return scope;
}

static const char *proxy_of(const Spec *spec, const Link *link, const Row *row) {
    return arena_format("instgen_%s::proxy<%s>", spec->axes[link->axis].name,
                        model_of(spec, link, *row));
}

static Spelling spell_with_proxies(const Spec *spec, const Row *row) {
    Spec own = *spec;
    for (const Link *link = spec->links.items; link < spec->links.items + spec->links.count;
         link++) {
        if (!link->members.count)
            continue;
        const char *proxy = proxy_of(spec, link, row);
        own.instance = fill_axis(spec, own.instance, link->axis, proxy);
        own.signature = fill_axis(spec, own.signature, link->axis, proxy);
    }
    return instance_spell(&own, row_number(spec, row));
}

void fragments_spell_proxies(const Spec *spec, Buffer *text) {
    for (size_t i = 0; i < spec->links.count; i++)
        if (spec->links.items[i].members.count)
            template_render(text, "fragment_proxy.hpp", proxy_scope(spec, &spec->links.items[i]));
}

static void add_twin(Scope *scope, const char *name, Spelling spelling, Strings members) {
    Scope *twin = scope_add(scope, "twins");
    scope_set(twin, "name", name);
    scope_set_strings(twin, "aliases", spelling.aliases);
    scope_set(twin, "address", spelling.address);
    scope_set_strings(twin, "members", members);
}

TwinText fragments_spell_twins(const Spec *spec, uint32_t number) {
    Row row = row_at(spec, number);
    Strings of_proxies = {0}, of_values = {0};
    for (size_t i = 0; i < spec->links.count; i++) {
        const Link *link = &spec->links.items[i];
        for (size_t m = 0; m < link->members.count; m++) {
            const char *member = link->members.items[m];
            *LIST_ADD(of_proxies) = arena_format("%s::%s", proxy_of(spec, link, &row), member);
            *LIST_ADD(of_values) =
                arena_format("%s::%s", value_of(spec->axes[link->axis].self, &row), member);
        }
    }
    Spelling whole = instance_spell(spec, number);
    const char *name = arena_format("%s %s", whole.address, text_join(of_values, " "));
    name = hash_hex(name, strlen(name));
    TwinText twins = {.of_skeleton = arena_format("instgen_skeleton_%s", name),
                      .of_twin = arena_format("instgen_twin_%s", name)};
    Scope *scope = scope_new(NULL);
    add_twin(scope, twins.of_skeleton, spell_with_proxies(spec, &row), of_proxies);
    add_twin(scope, twins.of_twin, whole, of_values);
    Buffer text = {0};
    template_render(&text, "fragment_twins.cu", scope);
    twins.text = text.text;
    return twins;
}

static const char *spell_skeleton(const Spec *spec, const Row *row) {
    Buffer text = {0};
    Spelling spelling = spell_with_proxies(spec, row);
    fragments_spell_proxies(spec, &text);
    Scope *scope = scope_new(NULL);
    scope_set_strings(scope, "aliases", spelling.aliases);
    scope_set(scope, "text", spec->kind == KIND_TEXT ? spelling.text : NULL);
    scope_set(scope, "address", spelling.address);
    template_render(&text, "fragment_skeleton.cu", scope);
    return text.text;
}

/* A user's value can name the variables that the axis's own values have holes for, if the kernel
 * has them too. Rows that differ in any other may have been merged. */
static Strings declare_variables(const Spec *spec, const Link *link, const Row *row) {
    uint32_t axes = spec->axes[link->axis].self->axes & ~(UINT32_C(1) << link->axis);
    Strings lines = {0};
    for (size_t v = 0; v < spec->variables.count; v++) {
        const Variable *variable = spec->variables.items[v];
        if (!(variable->axes & ~axes) && spec_has_hole(spec, variable, FIT_WHOLE) &&
            (variable->kind == VALUE_TYPE || variable->integers))
            *LIST_ADD(lines) =
                arena_format(variable->integers ? "constexpr auto %s = %s;" : "using %s = %s;",
                             variable->name, value_of(variable, row));
    }
    return lines;
}

static const char *spell_link(const Spec *spec, const Link *link, const Row *row, bool for_user) {
    if (!link->members.count) {
        Pattern pattern = for_user
                              ? fill_axis(spec, link->definition, link->axis, INSTGEN_USER_MARK)
                              : link->definition;
        Map lines = {0};
        pattern_aliases(&pattern, row, &lines);
        return arena_format("%s\n%s\n", text_join(lines.keys, "\n"),
                            pattern_expand(spec, &pattern, row));
    }
    Scope *scope = proxy_scope(spec, link);
    scope_set(scope, "model", model_of(spec, link, *row));
    scope_set(scope, "value",
              for_user ? INSTGEN_USER_MARK : value_of(spec->axes[link->axis].self, row));
    scope_set_strings(scope, "variables",
                      for_user ? declare_variables(spec, link, row) : (Strings){0});
    Buffer text = {0};
    template_render(&text, "fragment_members.cu", scope);
    return text.text;
}

/* The axes that a part's text depends on. `link` is NULL for the skeleton. */
static uint32_t axes_of(const Spec *spec, const Link *link) {
    if (link)
        return link->members.count ? spec->axes[link->axis].self->axes : link->definition.axes;
    uint32_t axes = spec->instance.axes | spec->signature.axes | spec->entry.axes;
    for (size_t i = 0; spec->links.items && i < spec->links.count; i++)
        if (spec->links.items[i].members.count)
            axes &= ~(UINT32_C(1) << spec->links.items[i].axis);
    return axes;
}

static const char *name_values(const Spec *spec, const Row *row, uint32_t axes) {
    Buffer text = {0};
    for (uint32_t a = 0; a < spec->axis_count; a++)
        if (axes >> a & 1)
            buffer_add_item(
                &text, ", ",
                arena_format("%s=%s", spec->axes[a].name, axis_label(&spec->axes[a], row->at[a])));
    return buffer_text(&text);
}

static const char *label_of(const Spec *spec, const Link *link, const Row *row) {
    const char *values = name_values(spec, row, axes_of(spec, link));
    if (link)
        return *values ? values : spec->axes[link->axis].name;
    return arena_format("the skeleton%s%s", *values ? " of " : "", values);
}

static uint32_t add_fragment(Splitter *splitter, const Instance *instance, const Link *link) {
    const Spec *spec = splitter->plan->spec;
    Row row = row_at(spec, instance->row);
    Fragment fragment = {label_of(spec, link, &row),
                         link ? spell_link(spec, link, &row, false) : spell_skeleton(spec, &row),
                         splitter->plan->contexts.list.items[instance->context], link};
    Fragments *fragments = &splitter->fragments;
    size_t number = map_intern(&splitter->texts,
                               arena_format("%u %td\n%s", instance->context,
                                            link ? link - spec->links.items : -1, fragment.text));
    if (number == fragments->list.count) {
        *LIST_ADD(fragments->list) = fragment;
        fragments->skeleton_count += !link;
    }
    return (uint32_t)number;
}

static void add_part(Splitter *splitter, const Instance *instance, size_t part, Buffer *key) {
    const Spec *spec = splitter->plan->spec;
    const Link *link = part ? &spec->links.items[part - 1] : NULL;
    Fragments *fragments = &splitter->fragments;
    Row row = row_at(spec, instance->row);
    bool is_there = !link || plan_holds(splitter->plan, link->when, &row);
    uint32_t axes = axes_of(spec, link);
    buffer_clear(key);
    buffer_format(key, "%zu %u %d", part, instance->context, is_there);
    for (uint32_t a = 0; a < spec->axis_count; a++)
        buffer_format(key, " %u", axes >> a & 1 ? row.at[a] : 0);
    size_t cell = map_intern(&splitter->cells, key->text);
    if (cell == splitter->of_cell.count) {
        *LIST_ADD(splitter->of_cell) = is_there ? add_fragment(splitter, instance, link) : NONE;
        /* The axis's first value stands in for a user's, but cannot say what that one needs. */
        bool is_for_users = is_there || expr_axes(spec, link->when) >> link->axis & 1;
        *LIST_ADD(splitter->user_of_cell) =
            splitter->has_users && link && is_for_users && links_take_user_values(spec, link->axis)
                ? (uint32_t)map_intern(&fragments->user_texts, spell_link(spec, link, &row, true))
                : NONE;
    }
    *LIST_ADD(fragments->parts) = splitter->of_cell.items[cell];
    *LIST_ADD(fragments->user_parts) = splitter->user_of_cell.items[cell];
}

Fragments fragments_split(const Plan *plan, bool has_users) {
    Splitter splitter = {plan, has_users, .fragments.width = plan->spec->links.count + 1};
    Buffer key = {0};
    size_t count = plan->spec->links.count ? plan->instances.count : 0;
    for (size_t i = 0; i < (has_users ? 2 * count : count); i++) {
        const Instance *instance = &plan->instances.items[i < count ? i : i - count];
        if (plan->states[instance->row] != (i < count ? ROW_JIT : ROW_BUILT))
            continue;
        *LIST_ADD(splitter.fragments.rows) = instance;
        for (size_t part = 0; part < splitter.fragments.width; part++)
            add_part(&splitter, instance, part, &key);
    }
    return splitter.fragments;
}

/* Rows that test the most are taken first, so the sample is about as large as the longest axis. */
bool *fragments_sample(const Fragments *fragments, Strings (*tests_of)(const Fragments *, size_t)) {
    size_t count = fragments->rows.count;
    bool *chosen = NEW(bool, count);
    Strings *tests = NEW(Strings, count);
    for (size_t row = 0; row < count; row++)
        tests[row] = tests_of(fragments, row);
    Map tested = {0};
    for (size_t least = fragments->width; least; least--) {
        for (size_t row = 0; row < count; row++) {
            size_t fresh = 0;
            for (size_t i = 0; i < tests[row].count; i++)
                fresh += map_find(&tested, tests[row].items[i]) == NOT_FOUND;
            for (size_t i = 0; fresh >= least && i < tests[row].count; i++)
                chosen[row] |= map_add(&tested, tests[row].items[i]);
        }
    }
    return chosen;
}

const char *fragments_count(const Fragments *fragments) {
    return arena_format("%s and %s", text_plural(fragments->skeleton_count, "skeleton"),
                        text_plural(fragments->list.count - fragments->skeleton_count, "fragment"));
}

Strings fragments_of_row(const Spec *spec, const Fragments *fragments, uint32_t number) {
    Row row = row_at(spec, number);
    Map labels = {0};
    for (size_t i = 0; i < fragments->parts.count; i++)
        if (fragments->rows.items[i / fragments->width]->row == number &&
            fragments->parts.items[i] != NONE)
            map_add(&labels,
                    label_of(spec, fragments->list.items[fragments->parts.items[i]].link, &row));
    return labels.keys;
}
