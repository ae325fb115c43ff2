#include "link/function_pointers.h"

#include "base/text.h"

/* One place where a function or a holder is named, with the brackets and the `*` or `&` that leave
 * its value as it is. `before` and `after` are the tokens around all that. */
typedef struct {
    const Item *item;
    size_t owner, held;
    size_t before, after;
} Use;

size_t function_pointers_declare(FunctionPointers *flow, const char *name) {
    size_t number = map_intern(&flow->names, name);
    if (number == flow->functions.count)
        (void)LIST_ADD(flow->functions);
    return number;
}

static void add_holder(FunctionPointers *flow, Holder holder) {
    if (map_add(&flow->holder_keys, arena_format("%zu %s %zu", holder.owner,
                                                 holder.name ? holder.name : "", holder.position)))
        *LIST_ADD(flow->holders) = holder;
}

static bool ends_operand(const Item *item, size_t index) {
    return listing_is_one_of(item, index, ")]") ||
           (listing_is_word(item, index) && !listing_is(item, index, "return"));
}

/* `prefixes` has the operators that may stand before the name. */
static Use use_at(const Item *item, size_t index, const char *prefixes) {
    Use use = {item, .before = index - 1, .after = index + 1};
    for (;; use.before--) {
        if (listing_is_one_of(item, use.before, prefixes))
            continue;
        if (!listing_is(item, use.before, "(") || !listing_is(item, use.after, ")") ||
            ends_operand(item, use.before - 1))
            return use;
        use.after++;
    }
}

/* `local = USE;`, as a statement of its own. */
static bool follow_assignment(FunctionPointers *flow, Use use) {
    const Item *item = use.item;
    if (!listing_is(item, use.before, "=") || !listing_is(item, use.after, ";") ||
        !listing_is_word(item, use.before - 1) || !listing_is_one_of(item, use.before - 2, ";{}"))
        return false;
    Token name = listing_token(item, use.before - 1);
    add_holder(flow, (Holder){use.owner, arena_copy(name.start, name.length), 0, use.held});
    return true;
}

/* `function(..., USE, ...)`. */
static bool follow_argument(FunctionPointers *flow, Use use) {
    const Item *item = use.item;
    if (!listing_is_one_of(item, use.before, "(,") || !listing_is_one_of(item, use.after, ",)"))
        return false;
    size_t position = 0, open = use.before;
    for (size_t depth = 0; open && (depth || !listing_is(item, open, "(")); open--) {
        position += !depth && listing_is(item, open, ",");
        depth += listing_is_one_of(item, open, ")]}");
        depth -= depth && listing_is_one_of(item, open, "([{");
    }
    size_t callee = map_find(&flow->names, listing_text(item, open - 1, &flow->scratch));
    if (callee != NOT_FOUND)
        add_holder(flow, (Holder){callee, NULL, position, use.held});
    return callee != NOT_FOUND;
}

static bool is_harmless(FunctionPointers *flow, Use use) {
    const Item *item = use.item;
    if (use.owner == NOT_FOUND)
        return false;
    bool is_called = listing_is(item, use.after, "(");
    bool is_compared =
        listing_is_one_of(item, use.after, "=!") && listing_is(item, use.after + 1, "=");
    bool is_discarded =
        listing_is(item, use.before, ")") && listing_is(item, use.before - 1, "void");
    return is_called || is_compared || is_discarded || follow_assignment(flow, use) ||
           follow_argument(flow, use);
}

size_t function_pointers_scan(FunctionPointers *flow, const Item *item, size_t first,
                              size_t owner) {
    for (size_t i = first; i < item->tokens.count; i++) {
        size_t function = listing_is_word(item, i) && !listing_is(item, i - 1, ".")
                              ? map_find(&flow->names, listing_text(item, i, &flow->scratch))
                              : NOT_FOUND;
        if (function == NOT_FOUND)
            continue;
        flow->functions.items[function].is_used = true;
        if (listing_is(item, i + 1, "("))
            continue;
        Use use = use_at(item, i, "*&");
        use.owner = owner;
        use.held = function;
        if (!is_harmless(flow, use))
            return function;
    }
    return NOT_FOUND;
}

/* A parameter is `T name` or `R (*name)(...)`; either way its name is the last word before the
 * first closing bracket or the comma. NULL if the function has fewer, as one with `...` may. */
static const char *parameter_name(const Item *item, size_t open, size_t position) {
    size_t at = open + 1, end = listing_closing(item, open);
    for (; at < end && position; at++) {
        position -= listing_is(item, at, ",");
        if (listing_is(item, at, "("))
            at = listing_closing(item, at);
    }
    while (at < end && !listing_is_one_of(item, at, ",)"))
        at++;
    Token name = listing_token(item, at - 1);
    return !position && listing_is_word(item, at - 1) ? arena_copy(name.start, name.length) : NULL;
}

static bool holder_is_harmless(FunctionPointers *flow, Holder holder, Item *item) {
    const DeviceFunction *owner = &flow->functions.items[holder.owner];
    const char *at = owner->definition;
    if (!at || !listing_next_item(&at, item))
        return false;
    const char *name =
        holder.name ? holder.name : parameter_name(item, owner->parameters, holder.position);
    for (size_t i = item->body; name && i < item->tokens.count; i++) {
        if (!listing_is(item, i, name))
            continue;
        bool is_declared = ends_operand(item, i - 1) && listing_is_word(item, i - 1) &&
                           listing_is_one_of(item, i + 1, ";)");
        bool is_set = listing_is(item, i + 1, "=");
        Use use = use_at(item, i, "*");
        use.owner = holder.owner;
        use.held = holder.held;
        if (!is_declared && !is_set && !is_harmless(flow, use))
            return false;
    }
    return name != NULL;
}

size_t function_pointers_follow(FunctionPointers *flow) {
    Item item = {0};
    for (size_t i = 0; i < flow->holders.count; i++)
        if (!holder_is_harmless(flow, flow->holders.items[i], &item))
            return flow->holders.items[i].held;
    return NOT_FOUND;
}
