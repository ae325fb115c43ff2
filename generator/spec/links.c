#include "spec/links.h"

#include "base/json.h"
#include "base/text.h"
#include "spec/expr.h"
#include "spec/pattern.h"
#include "toolchain/flags.h"

/* The flags that can neither change a type's layout nor be overruled by the link. */
#define OWN_FLAGS " -maxrregcount -Xptxas -lineinfo "

/* The first hole that depends on an axis and is not its plain value; or NULL. */
static const Piece *indirect_hole(const Spec *spec, const Pattern *pattern, uint32_t axis) {
    for (size_t i = 0; i < pattern->pieces.count; i++) {
        const Piece *piece = &pattern->pieces.items[i];
        const Variable *variable = piece->variable;
        if (variable &&
            (pattern_is_label(piece) ? variable->axis == axis : variable->axes >> axis & 1) &&
            (variable != spec->axes[axis].self || piece->form != HOLE_VALUE))
            return piece;
    }
    return NULL;
}

static void read_members(Spec *spec, uint32_t a, const Node *list) {
    const Axis *axis = &spec->axes[a];
    if (axis->self->kind != VALUE_TYPE)
        diag_fatal(list->at,
                   "only an axis of types has members to link; give %s a {\"define\": ...}",
                   axis->name);
    if (spec->kind != KIND_KERNEL)
        diag_fatal(list->at,
                   "members can be linked only in a \"kernel\", which instgen can compare with "
                   "the whole one; give %s a {\"define\": ...}",
                   axis->name);
    Map members = {0};
    for (const Node *item = list->items; item < list->items + list->count; item++)
        if (!text_is_identifier(node_expect(item, NODE_STRING)->string) ||
            !map_add(&members, item->string))
            diag_fatal(item->at, "expected the name of a further static member function, saw '%s'",
                       item->string);
    const Pattern *patterns[] = {&spec->instance, &spec->signature};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (indirect_hole(spec, patterns[i], a))
            diag_fatal(patterns[i]->at,
                       "%s is linked, so it can reach the kernel only as @%s@, and not through "
                       "this hole of %s",
                       axis->name, axis->name, indirect_hole(spec, patterns[i], a)->variable->name);
    *LIST_ADD(spec->links) = (Link){.axis = a, .at = list->at, .members = members.keys};
}

static Strings read_flags(const Node *list) {
    Strings words = {0};
    for (size_t i = 0; list && i < list->count; i++)
        *LIST_ADD(words) = node_expect(&list->items[i], NODE_STRING)->string;
    Flags flags = flags_parse(DRIVER_NVCC, words);
    for (size_t i = 0; list && i < flags.count; i++)
        if (!text_is_among(flags.items[i].kind->name, OWN_FLAGS))
            diag_fatal(list->at,
                       "%s must hold for a whole kernel, or its parts could disagree; put it in a "
                       "'flags' rule. A fragment may have -maxrregcount, -Xptxas and -lineinfo",
                       flags.items[i].words.items[0]);
    return words;
}

static void read_definition(Spec *spec, uint32_t axis, const Node *node) {
    node_check_keys(node_expect(node, NODE_OBJECT), "define when flags description");
    const Node *when = node_optional(node, "when", NODE_STRING);
    Link link = {.axis = axis,
                 .at = node->at,
                 .definition = spec_read_pattern(spec, node_one_of(node, "a link", "define"), true),
                 .when = when ? expr_parse(spec, when->string, node_text_start(when)) : NULL,
                 .flags = read_flags(node_optional(node, "flags", NODE_ARRAY))};
    *LIST_ADD(spec->links) = link;
    spec->links_definitions = true;
}

void links_load(Spec *spec) {
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        const Node *link = spec->axes[a].link;
        if (!link)
            continue;
        if (!spec->is_cuda || (spec->kind != KIND_KERNEL &&
                               (spec->kind != KIND_TEXT || !pattern_exists(&spec->entry))))
            diag_fatal(link->key_at,
                       "'link' needs a \"kernel\", or a CUDA \"text\" whose \"entry\" is a kernel");
        Node list = link->kind == NODE_ARRAY
                        ? *link
                        : (Node){NODE_ARRAY, link->at, .items = (Node *)link, .count = 1};
        if (!list.count)
            diag_fatal(link->at, "'link' names nothing to link");
        if (list.items->kind == NODE_STRING)
            read_members(spec, a, &list);
        for (size_t i = 0; list.items->kind != NODE_STRING && i < list.count; i++)
            read_definition(spec, a, &list.items[i]);
    }
}

bool links_take_user_values(const Spec *spec, uint32_t a) {
    const Axis *axis = &spec->axes[a];
    bool takes = axis->link && !axis->is_cases && !axis->keys.count && !axis->enum_type;
    uint32_t reached = spec->instance.axes | spec->signature.axes | spec->entry.axes;
    for (const Link *link = spec->links.items; link < spec->links.items + spec->links.count;
         link++) {
        if (link->axis == a && link->members.count)
            reached &= ~(UINT32_C(1) << a);
        else if (link->axis == a)
            takes = takes && !indirect_hole(spec, &link->definition, a);
        else
            takes = takes && !((link->members.count ? spec->axes[link->axis].self->axes
                                                    : link->definition.axes) >>
                                   a &
                               1);
    }
    return takes && !(reached >> a & 1);
}
