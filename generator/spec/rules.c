#include "spec/rules.h"

#include "base/text.h"
#include "spec/expr.h"
#include "spec/pattern.h"
#include "spec/row.h"
#include "toolchain/arch.h"

#include <inttypes.h>
#include <string.h>

/* In the order of RuleKind. */
#define EFFECTS "require use architectures include flags"

static const char *scalar_text(const Node *node) {
    if (node->kind == NODE_INTEGER)
        return arena_format("%" PRId64, node->integer);
    if (node->kind == NODE_BOOLEAN)
        return node->integer ? "true" : "false";
    return node_expect(node, NODE_STRING)->string;
}

/* A list, or one string as a list of one. */
static Node as_list(const Node *member) {
    if (member->kind == NODE_STRING)
        return (Node){.items = (Node *)member, .count = 1};
    return *node_expect(member, NODE_ARRAY);
}

Patterns rules_read_patterns(const Spec *spec, const Node *member) {
    Patterns patterns = {0};
    Node list = as_list(member);
    for (const Node *item = list.items; item < list.items + list.count; item++) {
        const char *text = node_expect(item, NODE_STRING)->string;
        if (!*text || strpbrk(text, "\r\n"))
            diag_fatal(item->at, "each item of '%s' must be one line of text", member->key);
        *LIST_ADD(patterns) = pattern_parse(spec, text, node_text_start(item));
    }
    return patterns;
}

static const Expr *read_expression(Spec *spec, const Node *member) {
    return expr_parse(spec, node_expect(member, NODE_STRING)->string, node_text_start(member));
}

static void read_use(const Spec *spec, Rule *rule, const Node *node, const Node *use) {
    if (!node_expect(use, NODE_OBJECT)->count)
        diag_fatal(use->at, "'use' names no axis to replace");
    for (const Node *item = use->items; item < use->items + use->count; item++) {
        uint32_t axis = axis_find(spec, item->key);
        if (axis == NONE)
            diag_fatal(item->key_at, "%s is tied to other variables; replace its axis, %s",
                       item->key,
                       spec->axes[variable_require(spec, item->key, item->key_at)->axis].name);
        rule->use_axes |= UINT32_C(1) << axis;
        rule->use.at[axis] = axis_require_value(&spec->axes[axis], scalar_text(item), item->at);
    }
    rule->force = node_flag(node, "force");
    const Node *unused = node_optional(node, "unused", NODE_ARRAY);
    rule->unused_at = unused ? unused->at : rule->at;
    for (size_t i = 0; unused && i < unused->count; i++)
        *LIST_ADD(rule->unused) = node_expect(&unused->items[i], NODE_STRING)->string;
}

static const char *describe_use(const Spec *spec, const Rule *rule, const Node *when) {
    Buffer labels = {0};
    for (uint32_t a = 0; a < spec->axis_count; a++)
        if (rule->use_axes >> a & 1)
            buffer_add_item(&labels, ", ",
                            arena_format("%s=%s", spec->axes[a].name,
                                         axis_label(&spec->axes[a], rule->use.at[a])));
    return when ? arena_format("when %s, uses %s", when->string, labels.text)
                : arena_format("uses %s", labels.text);
}

static void read_architectures(const Spec *spec, Rule *rule, const Node *member) {
    if (!spec->is_cuda)
        diag_fatal(member->key_at, "'architectures' needs the language \"cuda\"");
    Node list = as_list(member);
    if (!list.count)
        diag_fatal(member->at, "'architectures' is empty; to remove rows, use 'require'");
    for (const Node *item = list.items; item < list.items + list.count; item++) {
        const char *text = scalar_text(item);
        if (!arch_is_pattern(text))
            diag_fatal(item->at, "expected an architecture such as 90, 90a or 80+, saw '%s'", text);
        *LIST_ADD(rule->architectures) = text;
    }
}

static Rule read_rule(Spec *spec, const Node *node) {
    node_check_keys(node, "name when why description unused force " EFFECTS);
    const Node *name = node_require(node, "name", NODE_STRING);
    const Node *when = node_get(node, "when"), *why = node_optional(node, "why", NODE_STRING);
    const Node *effect = node_one_of(node, "a rule", EFFECTS);
    if (!*name->string)
        diag_fatal(name->at, "a rule's name may not be empty");
    Rule rule = {.name = name->string,
                 .why = why ? why->string : NULL,
                 .at = name->at,
                 .kind = (RuleKind)text_index(text_split(EFFECTS, " "), effect->key),
                 .when = when ? read_expression(spec, when) : NULL};
    const Node *extra = node_get(node, node_get(node, "unused") ? "unused" : "force");
    if (extra && rule.kind != RULE_USE)
        diag_fatal(extra->key_at, "only a 'use' rule has '%s'", extra->key);
    if (rule.kind == RULE_REQUIRE) {
        rule.require = read_expression(spec, effect);
        rule.condition = when ? arena_format("when %s, requires %s", when->string, effect->string)
                              : arena_format("requires %s", effect->string);
    } else if (rule.kind == RULE_USE) {
        read_use(spec, &rule, node, effect);
        rule.condition = describe_use(spec, &rule, when);
    } else if (rule.kind == RULE_ARCHITECTURES) {
        read_architectures(spec, &rule, effect);
        rule.condition = arena_format("only for %s", text_list(rule.architectures));
    } else {
        rule.texts = rules_read_patterns(spec, effect);
    }
    return rule;
}

void rules_load(Spec *spec, const Node *list) {
    Map names = {0};
    for (size_t i = 0; i < list->count; i++) {
        Rule rule = read_rule(spec, &list->items[i]);
        if (!map_add(&names, rule.name))
            diag_fatal(rule.at, "duplicate rule: there is already one called '%s'", rule.name);
        *LIST_ADD(spec->rules) = rule;
    }
}

const char *rules_describe(const Rule *rule) {
    Buffer text = {0};
    buffer_format(&text, "rule '%s'", rule->name);
    if (rule->condition)
        buffer_format(&text, " (%s)", rule->condition);
    if (rule->why)
        buffer_format(&text, ": %s", rule->why);
    return text.text;
}
