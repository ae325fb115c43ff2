#include "spec/matching.h"

#include "base/text.h"
#include "spec/row.h"
#include "spec/scalar.h"

/* In the order of Match. */
#define MATCHES "exact at_least divides at_most"

static Match read_match(const Node *node) {
    Strings matches = text_split(MATCHES, " ");
    size_t index = text_index(matches, node_expect(node, NODE_STRING)->string);
    if (index == NOT_FOUND)
        diag_fatal(node->at, "expected exact, at_least, at_most or divides, saw '%s'%s",
                   node->string, text_suggest(node->string, matches));
    return (Match)index;
}

static Strings key_names(const Axis *axis, bool only_integers) {
    Strings names = {0};
    for (size_t k = 0; k < axis->keys.count; k++)
        if (!only_integers || axis->keys.items[k].variable->kind == VALUE_INTEGER)
            *LIST_ADD(names) = axis->keys.items[k].variable->name;
    return names;
}

/* An object with a word for some keys, or one word for all; beside integers, not for booleans. */
static void read_matches(Axis *axis, const Node *match) {
    bool by_key = match->kind == NODE_OBJECT, has_integers = key_names(axis, true).count;
    if (by_key)
        node_check_keys(match, text_join(key_names(axis, false), " "));
    for (size_t k = 0; k < axis->keys.count; k++) {
        AxisKey *key = &axis->keys.items[k];
        bool is_boolean = key->variable->kind == VALUE_BOOLEAN;
        const Node *own = by_key ? node_get(match, key->variable->name) : match;
        if (!own || (is_boolean && has_integers && !by_key))
            continue;
        key->match = read_match(own);
        if (is_boolean && key->match != MATCH_EXACT && key->match != MATCH_AT_MOST)
            diag_fatal(own->at,
                       "%s is a boolean, which matches exact, or at_most to let true take false",
                       key->variable->name);
    }
}

/* Whether a request may take a value that is not its own. */
static bool is_matched(const Axis *axis) {
    for (size_t k = 0; k < axis->keys.count; k++)
        if (axis->keys.items[k].match != MATCH_EXACT)
            return true;
    return axis->otherwise != NONE;
}

void matching_load(Axis *axis, const Node *node) {
    const Node *match = node_get(node, "match"), *otherwise = node_get(node, "otherwise");
    const Node *setting = otherwise ? otherwise : match;
    if (!setting && axis->skip_invalid && !axis->has_candidates)
        setting = node_get(node, "skip_invalid");
    if (setting && axis->enum_type)
        diag_fatal(
            setting->key_at,
            "an enumerator selects just its own value, so an axis with an 'enum' has no '%s'",
            setting->key);
    if (setting && !key_names(axis, !match || otherwise).count)
        diag_fatal(setting->key_at, "'%s' needs an integer axis, or cases with a 'key'",
                   setting->key);
    if (match)
        read_matches(axis, match);
    if (otherwise)
        axis->otherwise = axis_require_value(axis, scalar_spelling(otherwise), otherwise->at);
    if (axis->fallback && !is_matched(axis) && !axis->has_candidates)
        diag_fatal(node_get(node, "fallback")->key_at,
                   "a request has only one match on %s, so there is nothing to fall back to; add "
                   "'match' or 'otherwise'",
                   axis->name);
}

static bool have_same_keys(const Axis *axis, uint32_t a, uint32_t b) {
    for (size_t k = 0; k < axis->keys.count; k++)
        if (axis->keys.items[k].variable->integers[a] != axis->keys.items[k].variable->integers[b])
            return false;
    return true;
}

/* Whether some request takes `otherwise` because nothing matches it. */
static bool reaches_otherwise(const Axis *axis) {
    const AxisKey *key = axis->keys.items;
    if (axis->keys.count > 1 || axis->skip_invalid || axis->fallback)
        return true;
    for (uint32_t value = 0; value < axis->count; value++) {
        int64_t listed = key->variable->integers[value];
        if (key->match == MATCH_DIVIDES ? listed == 1 : key->match == MATCH_AT_MOST && listed <= 1)
            return false;
    }
    return true;
}

static bool key_suits(const AxisKey *key, uint32_t from, uint32_t to) {
    int64_t old = key->variable->integers[from], new = key->variable->integers[to];
    switch (key->match) {
    case MATCH_AT_LEAST:
        return new >= old;
    case MATCH_AT_MOST:
        return new <= old;
    case MATCH_DIVIDES:
        return new == old || (new > 0 && old > 0 && old % new == 0);
    case MATCH_EXACT:
        break;
    }
    return new == old;
}

bool matching_suits(const Axis *axis, uint32_t from, uint32_t to) {
    bool has_otherwise = axis->otherwise != NONE;
    if (!is_matched(axis) || (has_otherwise && have_same_keys(axis, to, axis->otherwise)))
        return true;
    if (has_otherwise && have_same_keys(axis, from, axis->otherwise) && reaches_otherwise(axis))
        return false;
    for (size_t k = 0; k < axis->keys.count; k++)
        if (!key_suits(&axis->keys.items[k], from, to))
            return false;
    return true;
}
