#include "spec/enumerators.h"

#include "base/text.h"
#include "spec/row.h"
#include "spec/scalar.h"

#include <string.h>

static const char *read_line(const char *text, Position at, const char *what) {
    if (!*text_trim(text) || strpbrk(text, "@\r\n"))
        diag_fatal(at, "expected %s, on one line and with no hole", what);
    return text_trim(text);
}

/* A bare name is looked up in the enum. Anything else must convert to it as a template argument
 * does, which a constant of another enum does not. */
static uint32_t add_fact(Spec *spec, const char *type, const Enumerator *enumerator) {
    const char **text = NEW(const char *, 1);
    *text = text_is_identifier(enumerator->text)
                ? arena_format("static_cast<long long>(%s::%s)", type, enumerator->text)
                : arena_format(
                      "static_cast<long long>(static_cast<%s>(std::integral_constant<%s, (%s)>{}))",
                      type, type, enumerator->text);
    Variable *question = NEW(Variable, 1);
    *question = (Variable){
        .name = type, .kind = VALUE_TEXT, .axis = NONE, .cell_count = 1, .spellings = text};
    *LIST_ADD(spec->facts) = (Fact){.kind = FACT_INTEGER,
                                    .question = question,
                                    .text = arena_format("the enumerator %s", enumerator->text),
                                    .at = enumerator->at};
    return (uint32_t)spec->facts.count - 1;
}

static void add(Spec *spec, Axis *axis, Enumerator enumerator) {
    enumerator.text = read_line(enumerator.text, enumerator.at, "an enumerator");
    enumerator.fact = add_fact(spec, axis->enum_type, &enumerator);
    *LIST_ADD(axis->enumerators) = enumerator;
}

/* Per value, the member of `enumerators` that is about it, or NULL. */
static const Node **find_lists(const Axis *axis, const Node *lists) {
    const Node **of_value = NEW(const Node *, axis->count);
    for (size_t i = 0; lists && i < lists->count; i++) {
        const Node *list = &lists->items[i];
        uint32_t value = axis_require_value(axis, list->key, list->key_at);
        if (of_value[value])
            diag_fatal(list->key_at, "'%s' and '%s' are one value", of_value[value]->key,
                       list->key);
        if (!scalar_list(list).count)
            diag_fatal(list->at, "'%s' needs at least one enumerator", list->key);
        of_value[value] = list;
    }
    return of_value;
}

void enumerators_load(Spec *spec, Axis *axis, const Node *node, const Node *form) {
    const Node *type = node_optional(node, "enum", NODE_STRING);
    const Node *lists = node_optional(node, "enumerators", NODE_OBJECT);
    if (lists && !type)
        diag_fatal(lists->key_at, "'enumerators' needs the name of their type, in 'enum'");
    if (!type)
        return;
    if (axis->keys.count || axis->step)
        diag_fatal(type->key_at, "callers ask by the numbers of a '%s', so it has no 'enum'",
                   axis->step ? "range" : "key");
    axis->enum_type = read_line(type->string, type->at, "the name of an enum");
    const Node **values = node_ordered(form), **listed = find_lists(axis, lists);
    for (uint32_t value = 0; value < axis->count; value++) {
        const Node *own = values[value];
        Node list = listed[value] ? scalar_list(listed[value]) : (Node){0};
        for (const Node *item = list.items; list.count && item < list.items + list.count; item++)
            add(spec, axis,
                (Enumerator){node_expect(item, NODE_STRING)->string, item->at, value, false, 0, 0});
        if (list.count)
            continue;
        if (axis->self->kind == VALUE_TEXT)
            add(spec, axis, (Enumerator){own->string, own->at, value, true, 0, 0});
        else if (own->key)
            add(spec, axis, (Enumerator){own->key, own->key_at, value, false, 0, 0});
        else
            diag_fatal(own->at,
                       "no enumerator selects '%s'; write {\"ENUMERATOR\": value}, or add it to "
                       "'enumerators'",
                       axis_label(axis, value));
    }
}
