#include "base/template.h"

#include "base/diag.h"
#include "base/embedded.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

typedef struct Binding {
    const char *name;
    const char *text;
    Scope *first, *last; /* a list's items */
    struct Binding *next;
} Binding;

struct Scope {
    const Scope *outer;
    const Binding *list; /* the list that this is an item of, or NULL */
    Scope *next;         /* the next item */
    Binding *bindings;
};

/* A tag in a template. */
typedef struct {
    const char *start, *end; /* with its line, if the tag leaves none behind */
    char sigil;              /* or 0 for a plain value */
    const char *name;        /* not terminated */
    size_t length;
} Tag;

Scope *scope_new(const Scope *outer) {
    Scope *scope = NEW(Scope, 1);
    scope->outer = outer;
    return scope;
}

static Binding *find(const Scope *scope, const char *name, size_t length) {
    Binding *binding = scope->bindings;
    while (binding && (strncmp(binding->name, name, length) != 0 || binding->name[length]))
        binding = binding->next;
    return binding;
}

static Binding *bind(Scope *scope, const char *name) {
    Binding *binding = find(scope, name, strlen(name));
    if (!binding) {
        binding = NEW(Binding, 1);
        *binding = (Binding){.name = name, .text = "", .next = scope->bindings};
        scope->bindings = binding;
    }
    return binding;
}

void scope_set(Scope *scope, const char *name, const char *text) {
    bind(scope, name)->text = text ? text : "";
}

void scope_set_number(Scope *scope, const char *name, int64_t number) {
    scope_set(scope, name, arena_format("%" PRId64, number));
}

void scope_set_flag(Scope *scope, const char *name, bool flag) {
    scope_set(scope, name, flag ? "1" : "");
}

void scope_set_strings(Scope *scope, const char *name, Strings strings) {
    scope_set(scope, name, NULL);
    for (size_t i = 0; i < strings.count; i++)
        scope_set(scope_add(scope, name), "text", strings.items[i]);
}

Scope *scope_add(Scope *scope, const char *list) {
    Binding *binding = bind(scope, list);
    Scope *item = scope_new(scope);
    item->list = binding;
    *(binding->last ? &binding->last->next : &binding->first) = item;
    binding->last = item;
    return item;
}

const char *template_text(const char *file) {
    for (const Embedded *embedded = embedded_files; embedded->name; embedded++)
        if (text_equal(embedded->name, file))
            return (const char *)embedded->text;
    diag_fatal(NOWHERE, "internal: there is no template %s", file);
}

/* Finds the first tag from `from` on. `text` is the start of the template. */
static bool next_tag(const char *text, const char *from, Tag *tag) {
    const char *open = strstr(from, "{{");
    if (!open)
        return false;
    while (open[2] == '{')
        open++;
    const char *close = strstr(open, "}}");
    if (!close)
        diag_fatal(NOWHERE, "internal: a template's tag is not closed");
    char sigil = (char)(strchr("#^/>\"*", open[2]) ? open[2] : 0);
    const char *name = open + (sigil ? 3 : 2);
    *tag = (Tag){open, close + 2, sigil, name, (size_t)(close - name)};
    if (sigil && strchr("#^/>", sigil) && (open == text || open[-1] == '\n') && *tag->end == '\n')
        tag->end++;
    return true;
}

static Binding look_up(const Scope *scope, const Tag *tag) {
    for (; scope; scope = scope->outer) {
        const Binding *binding = find(scope, tag->name, tag->length);
        if (binding)
            return *binding;
        if (scope->list && text_starts_with(tag->name, "first}}"))
            return (Binding){.text = scope == scope->list->first ? "1" : ""};
        if (scope->list && text_starts_with(tag->name, "last}}"))
            return (Binding){.text = scope->next ? "" : "1"};
    }
    diag_fatal(NOWHERE, "internal: a template wants '%.*s'", (int)tag->length, tag->name);
}

/* Renders up to the end of the current section, and returns the place after it. With no scope,
 * only skips there. */
static const char *render(Buffer *out, const char *text, const char *from, const Scope *scope) {
    Tag tag;
    while (next_tag(text, from, &tag)) {
        if (scope)
            buffer_add_bytes(out, from, (size_t)(tag.start - from));
        from = tag.end;
        if (tag.sigil == '/')
            return from;
        bool is_section = tag.sigil == '#' || tag.sigil == '^';
        if (!scope) {
            from = is_section ? render(out, text, from, NULL) : from;
            continue;
        }
        if (tag.sigil == '>') {
            template_render(out, arena_copy(tag.name, tag.length), scope);
            continue;
        }
        Binding value = look_up(scope, &tag);
        if (tag.sigil == '#' && value.first) {
            for (const Scope *item = value.first; item; item = item->next)
                from = render(out, text, tag.end, item);
        } else if (is_section) {
            bool present = value.first || *value.text;
            from = render(out, text, from, present == (tag.sigil == '#') ? scope : NULL);
        } else if (tag.sigil == '"') {
            buffer_add_c_string(out, value.text);
        } else if (tag.sigil == '*') {
            buffer_add_comment(out, value.text);
        } else {
            buffer_add(out, value.text);
        }
    }
    if (scope)
        buffer_add(out, from);
    return from + strlen(from);
}

void template_render(Buffer *out, const char *file, const Scope *scope) {
    const char *text = template_text(file);
    render(out, text, text, scope);
}
