#include "spec/rules.h"

#include "base/text.h"
#include "spec/expr.h"
#include "spec/imports.h"
#include "spec/pattern.h"
#include "spec/replacement.h"
#include "spec/scalar.h"
#include "toolchain/arch_patterns.h"

#include <string.h>

/* In the order of RuleKind. */
#define EFFECTS "require use architectures include flags"

#define KEYS "name when why description unused force from " EFFECTS

/* A list, or one string as a list of one. */
static Node as_list(const Node *member) {
    return scalar_list(member->kind == NODE_STRING ? member : node_expect(member, NODE_ARRAY));
}

Patterns rules_read_patterns(const Spec *spec, const Node *member) {
    Patterns patterns = {0};
    Node list = as_list(member);
    for (const Node *item = list.items; item < list.items + list.count; item++) {
        const char *text = node_expect(item, NODE_STRING)->string;
        if (!*text || strpbrk(text, "\r\n"))
            diag_fatal(item->at, "each item of '%s' must be one line of text", member->key);
        *LIST_ADD(patterns) = pattern_parse(spec, text, node_text_start(item));
        pattern_check_early(&patterns.items[patterns.count - 1]);
    }
    return patterns;
}

static const Expr *read_expression(Spec *spec, const Node *member) {
    return expr_parse(spec, node_expect(member, NODE_STRING)->string, node_text_start(member));
}

/* Returns the replacements in words. */
static const char *read_use(Spec *spec, Rule *rule, const Node *node, const Node *use) {
    if (!node_expect(use, NODE_OBJECT)->count)
        diag_fatal(use->at, "'use' names no axis to replace");
    Buffer all = {0};
    for (const Node *item = use->items; item < use->items + use->count; item++) {
        const char *words;
        Replacement replacement = replacement_read(spec, item, &words);
        *LIST_ADD(rule->uses) = replacement;
        buffer_add_item(&all, ", ", arena_format("%s=%s", item->key, words));
    }
    rule->force = node_flag(node, "force");
    const Node *unused = node_optional(node, "unused", NODE_ARRAY);
    rule->unused_at = unused ? unused->at : rule->at;
    for (size_t i = 0; unused && i < unused->count; i++)
        *LIST_ADD(rule->unused) = node_expect(&unused->items[i], NODE_STRING)->string;
    return all.text;
}

/* Returns the patterns that decide, in words. */
static const char *read_architectures(const Spec *spec, Rule *rule, const Node *member) {
    if (!spec->is_cuda && !spec->is_hip)
        diag_fatal(member->key_at, "'architectures' needs the language \"cuda\" or \"hip\"");
    Node list = as_list(member);
    if (!list.count)
        diag_fatal(member->at, "'architectures' is empty; to remove rows, use 'require'");
    Strings foreign = {0};
    bool lists_foreign = false;
    for (const Node *item = list.items; item < list.items + list.count; item++) {
        const char *text = scalar_spelling(item), *fault = arch_pattern_fault(text);
        if (fault)
            diag_fatal(item->at, "%s", fault);
        bool is_own = arch_pattern_is_gfx(text) == spec->is_hip;
        Strings *patterns = is_own ? &rule->architectures : &foreign;
        *LIST_ADD(*patterns) = text;
        lists_foreign |= !is_own && *text != '!';
    }
    rule->is_foreign = lists_foreign && !rule->architectures.count;
    return text_list(rule->architectures.count ? rule->architectures : foreign);
}

/* A rule that tests a macro guards a build setting, and an imported one serves other specs too. */
static bool may_be_idle(const Rule *rule, const Node *written) {
    return (rule->when && expr_needs_macro(rule->when)) ||
           (rule->require && expr_needs_macro(rule->require)) || node_get(written, "from");
}

static Rule read_rule(Spec *spec, const Node *written) {
    static const ImportKind kind = {"rules", "rule", "a rule", EFFECTS " from", KEYS};
    node_check_keys(written, KEYS);
    const Node *name = node_require(written, "name", NODE_STRING);
    const Node flat = imports_flatten(spec, &kind, written, name->string), *node = &flat;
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
        const char *uses = read_use(spec, &rule, node, effect);
        rule.condition = when ? arena_format("when %s, uses %s", when->string, uses)
                              : arena_format("uses %s", uses);
    } else if (rule.kind == RULE_ARCHITECTURES) {
        rule.condition = arena_format("only for %s", read_architectures(spec, &rule, effect));
    } else {
        rule.texts = rules_read_patterns(spec, effect);
    }
    rule.may_be_idle = may_be_idle(&rule, written);
    return rule;
}

void rules_load(Spec *spec, const Node *list) {
    Map names = {0};
    if (spec->blocks.count)
        map_add(&names, spec->rules.items[0].name);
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
