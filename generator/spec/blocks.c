#include "spec/blocks.h"

#include "base/text.h"
#include "spec/expr_bind.h"
#include "spec/row.h"
#include "spec/scalar.h"

#define MAX_BLOCKS 1024

/* Marks the values of a variable's axis that an item names: by spelling, or else by label. */
static void admit(const Spec *spec, const Variable *variable, const Node *item, bool *admits) {
    const Axis *axis = &spec->axes[variable->axis];
    Expr *text = bind_node(OP_TEXT, item->at);
    text->text = scalar_spelling(item);
    Expr *name = bind_variable(bind_node(OP_TEXT, item->at), variable);
    const bool *truth = bind_equal(spec, name, text, item->at)->truth;
    for (uint32_t cell = 0; cell < variable->cell_count; cell++) {
        uint32_t value = cell % axis->count;
        if (truth[cell] != truth[value])
            diag_fatal(
                item->at,
                "with %s=%s, other axes decide whether %s is '%s', and a block is a product; "
                "list the labels of %s, or use a rule",
                axis->name, axis_label(axis, value), variable->name, text->text, axis->name);
        admits[value] |= truth[cell];
    }
}

static void read_member(const Spec *spec, Block *block, const Node *member) {
    const Variable *variable = variable_require(spec, member->key, member->key_at);
    if (variable->derivation)
        diag_fatal(member->key_at, "a block lists the values of axes, and %s is a let; use a rule",
                   member->key);
    const Axis *axis = &spec->axes[variable->axis];
    uint32_t bit = UINT32_C(1) << variable->axis;
    bool *before = block->admits[variable->axis];
    if ((block->ignored & bit) || (before && member->kind == NODE_NULL))
        diag_fatal(member->key_at, "this block both lists and ignores values of %s", axis->name);
    if (member->kind == NODE_NULL) {
        block->ignored |= bit;
        return;
    }
    bool *admits = block->admits[variable->axis] = NEW(bool, axis->count), any = false;
    Node list = scalar_list(member);
    for (size_t i = 0; i < list.count; i++)
        admit(spec, variable, &list.items[i], admits);
    for (uint32_t value = 0; value < axis->count; value++) {
        admits[value] &= !before || before[value];
        any |= admits[value];
    }
    if (!any)
        diag_fatal(member->at, "the block '%s' is left with no value of %s", block->name,
                   axis->name);
}

static bool overlap(const Spec *spec, const Block *first, const Block *second) {
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        bool shared = !first->admits[a] || !second->admits[a];
        for (uint32_t value = 0; !shared && value < spec->axes[a].count; value++)
            shared = first->admits[a][value] && second->admits[a][value];
        if (!shared)
            return false;
    }
    return true;
}

static void add_block(Spec *spec, const Node *node) {
    Block block = {.name = node->key};
    for (size_t i = 0; i < node_expect(node, NODE_OBJECT)->count; i++)
        read_member(spec, &block, &node->items[i]);
    for (size_t b = 0; b < spec->blocks.count; b++) {
        const Block *other = &spec->blocks.items[b];
        if (other->ignored != block.ignored && overlap(spec, other, &block))
            diag_fatal(node->key_at,
                       "the blocks '%s' and '%s' share rows, and %s applies to only one of them",
                       other->name, block.name,
                       spec->axes[__builtin_ctz(other->ignored ^ block.ignored)].name);
    }
    spec->ignored_axes |= block.ignored;
    *LIST_ADD(spec->blocks) = block;
}

void blocks_load(Spec *spec, const Node *members) {
    if (!members->count || members->count > MAX_BLOCKS)
        diag_fatal(members->at, "a spec has 1 to %s blocks, or no 'blocks'",
                   text_count(MAX_BLOCKS));
    Expr *require = bind_node(OP_IN_BLOCK, members->key_at);
    Strings names = {0};
    for (size_t b = 0; b < members->count; b++) {
        add_block(spec, &members->items[b]);
        *LIST_ADD(names) = members->items[b].key;
        for (uint32_t a = 0; a < spec->axis_count; a++)
            require->number |= (int64_t)(spec->blocks.items[b].admits[a] != NULL) << a;
    }
    *LIST_ADD(spec->rules) =
        (Rule){.name = "blocks",
               .condition = arena_format("requires one of %s", text_list(names)),
               .at = members->key_at,
               .kind = RULE_REQUIRE,
               .may_be_idle = true,
               .require = require};
}

const Block *blocks_find(const Spec *spec, const Row *row) {
    for (size_t b = 0; b < spec->blocks.count; b++) {
        const Block *block = &spec->blocks.items[b];
        uint32_t a = 0;
        while (a < spec->axis_count && (!block->admits[a] || block->admits[a][row->at[a]]))
            a++;
        if (a == spec->axis_count)
            return block;
    }
    return NULL;
}

uint32_t blocks_ignored(const Spec *spec, const Row *row) {
    const Block *block = spec->ignored_axes ? blocks_find(spec, row) : NULL;
    return block ? block->ignored : 0;
}

void blocks_normalize(const Spec *spec, Row *row) {
    for (uint32_t axes = blocks_ignored(spec, row); axes; axes &= axes - 1)
        row->at[__builtin_ctz(axes)] = 0;
}
