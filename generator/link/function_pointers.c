#include "link/function_pointers.h"

/* A local variable or a parameter that may hold a function's address. */
typedef struct {
    size_t owner;     /* the function that has it */
    const char *name; /* NULL for a parameter */
    size_t position;  /* of that parameter, from 0 */
    size_t held;      /* one function whose address it may hold */
} Holder;

typedef struct {
    ListingSymbols *symbols;
    LIST(Holder) holders;
    Map holder_keys;
    Item item; /* the definition that is being read */
} Flow;

/* One place where a function or a holder is named, with the brackets and the `*` or `&` that leave
 * its value as it is. `before` and `after` are the tokens around all that. */
typedef struct {
    const Item *item;
    size_t owner, held;
    size_t before, after;
} Use;

static void add_holder(Flow *flow, Holder holder) {
    if (map_add(&flow->holder_keys, arena_format("%zu %s %zu", holder.owner,
                                                 holder.name ? holder.name : "", holder.position)))
        *LIST_ADD(flow->holders) = holder;
}

static bool ends_operand(const Item *item, size_t index) {
    return listing_is_one_of(item, index, ")]") ||
           (listing_is_word(item, index) && !listing_is(item, index, "return"));
}

/* The bracket that opens the list in which `before` is the comma or bracket before an element, and
 * that element's place in it. */
static size_t list_opening(const Item *item, size_t before, size_t *position) {
    size_t open = before;
    *position = 0;
    for (size_t depth = 0; open && (depth || !listing_is_one_of(item, open, "([{")); open--) {
        *position += !depth && listing_is(item, open, ",");
        depth += listing_is_one_of(item, open, ")]}");
        depth -= depth && listing_is_one_of(item, open, "([{");
    }
    return open;
}

/* `prefixes` has the operators that may stand before the name. `(x, name)` has its value too. */
static Use use_at(const Item *item, size_t index, const char *prefixes) {
    Use use = {item, .before = index - 1, .after = index + 1};
    for (;; use.before--) {
        if (listing_is_one_of(item, use.before, prefixes))
            continue;
        if (!listing_is_one_of(item, use.before, "(,") || !listing_is(item, use.after, ")"))
            return use;
        size_t position, open = list_opening(item, use.before, &position);
        if (ends_operand(item, open - 1))
            return use;
        use.before = open;
        use.after++;
    }
}

/* `local = USE;`, as a statement of its own. */
static bool follow_assignment(Flow *flow, Use use) {
    const Item *item = use.item;
    if (!listing_is(item, use.before, "=") || !listing_is(item, use.after, ";") ||
        !listing_is_word(item, use.before - 1) || !listing_is_one_of(item, use.before - 2, ";{}") ||
        listing_symbols_find(flow->symbols, item, use.before - 1) != NOT_FOUND)
        return false;
    Token name = listing_token(item, use.before - 1);
    add_holder(flow, (Holder){use.owner, arena_copy(name.start, name.length), 0, use.held});
    return true;
}

/* `function(..., USE, ...)`. */
static bool follow_argument(Flow *flow, Use use) {
    const Item *item = use.item;
    if (!listing_is_one_of(item, use.before, "(,") || !listing_is_one_of(item, use.after, ",)"))
        return false;
    size_t position, open = list_opening(item, use.before, &position);
    size_t callee = listing_is(item, open, "(")
                        ? listing_symbols_find(flow->symbols, item, open - 1)
                        : NOT_FOUND;
    if (callee != NOT_FOUND)
        add_holder(flow, (Holder){callee, NULL, position, use.held});
    return callee != NOT_FOUND;
}

static bool is_harmless(Flow *flow, Use use) {
    const Item *item = use.item;
    if (!flow->symbols->list.items[use.owner].is_function) /* a table of addresses */
        return false;
    bool is_called = listing_is(item, use.after, "(");
    bool is_compared =
        listing_is_one_of(item, use.after, "=!") && listing_is(item, use.after + 1, "=");
    bool is_discarded =
        listing_is(item, use.before, ")") && listing_is(item, use.before - 1, "void");
    bool is_tested = listing_is(item, use.after, "?") || listing_is(item, use.before, "!") ||
                     (listing_is(item, use.before - 1, "if") && listing_is(item, use.after, ")"));
    return is_called || is_tested || is_compared || is_discarded || follow_assignment(flow, use) ||
           follow_argument(flow, use);
}

static bool read_definition(Flow *flow, size_t symbol) {
    const char *at = flow->symbols->list.items[symbol].definition;
    return at && listing_next_item(&at, &flow->item);
}

/* Looks at each function that the definition of `owner` names. */
static size_t find_in_definition(Flow *flow, size_t owner) {
    const ListingSymbol *symbols = flow->symbols->list.items;
    const Item *item = &flow->item;
    read_definition(flow, owner);
    for (size_t i = symbols[owner].name_index + 1; i < item->tokens.count; i++) {
        size_t function = listing_symbols_find(flow->symbols, item, i);
        if (function == NOT_FOUND || !symbols[function].is_function)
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

static bool holder_is_harmless(Flow *flow, Holder holder) {
    const Item *item = &flow->item;
    if (!read_definition(flow, holder.owner))
        return false;
    size_t parameters = flow->symbols->list.items[holder.owner].name_index + 1;
    const char *name =
        holder.name ? holder.name : parameter_name(item, parameters, holder.position);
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

size_t function_pointers_find_escape(ListingSymbols *symbols) {
    Flow flow = {.symbols = symbols};
    for (size_t i = 0; i < symbols->list.count; i++) {
        const ListingSymbol *symbol = &symbols->list.items[i];
        size_t escape =
            symbol->is_reached && symbol->names_address ? find_in_definition(&flow, i) : NOT_FOUND;
        if (escape != NOT_FOUND)
            return escape;
    }
    for (size_t i = 0; i < flow.holders.count; i++)
        if (!holder_is_harmless(&flow, flow.holders.items[i]))
            return flow.holders.items[i].held;
    return NOT_FOUND;
}
