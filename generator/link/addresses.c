#include "link/addresses.h"

#include "base/text.h"

/* A local variable or a parameter that may hold an address. */
typedef struct {
    size_t owner;     /* the function that has it */
    const char *name; /* NULL for a parameter */
    size_t position;  /* of that parameter, from 0 */
    size_t held;      /* the function or constant whose address it may hold */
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

static bool is_function(const Flow *flow, size_t symbol) {
    return flow->symbols->list.items[symbol].is_function;
}

static void add_holder(Flow *flow, Holder holder) {
    if (map_add(&flow->holder_keys,
                arena_format("%d %zu %s %zu", is_function(flow, holder.held), holder.owner,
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
static Use widen(Use use, const char *prefixes) {
    const Item *item = use.item;
    for (;; use.before--) {
        if (listing_is_one_of(item, use.before, prefixes))
            continue;
        if (!listing_is_one_of(item, use.before, "(,") || !listing_is(item, use.after, ")"))
            return use;
        size_t position, open = list_opening(item, use.before, &position);
        bool follows_cast = listing_is(item, open - 1, ")") && listing_is(item, open - 2, "*");
        if (ends_operand(item, open - 1) && !follows_cast)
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
    /* These construct or destroy the elements of an array, by calling what they are given. */
    if (text_starts_with(listing_token(item, open - 1).start, "__cxa_vec_"))
        return true;
    if (callee != NOT_FOUND)
        add_holder(flow, (Holder){callee, NULL, position, use.held});
    return callee != NOT_FOUND;
}

/* Steps out over casts to pointers, as in `((const char *)USE)`. */
static Use skip_casts(Use use) {
    const Item *item = use.item;
    while (listing_is(item, use.before, ")") && listing_is_one_of(item, use.before - 1, "*)")) {
        size_t position, open = list_opening(item, use.before - 1, &position);
        if (ends_operand(item, open - 1))
            break;
        Use outer = {item, use.owner, use.held, open - 1, use.after};
        use = widen(outer, "");
    }
    return use;
}

/* Whether the operand that starts at `first` is a null pointer, which nvcc lists as `((T *)0LL)`.
 */
static bool is_null(const Item *item, size_t first) {
    size_t last = listing_is(item, first, "(") ? listing_closing(item, first) - 1 : first;
    return *listing_token(item, last).start == '0' &&
           (last == first || listing_is(item, last - 1, ")"));
}

static bool data_use_is_harmless(Flow *flow, Use use) {
    const Item *item = use.item;
    if (listing_is_one_of(item, use.after, "=!") && listing_is(item, use.after + 1, "=") &&
        !listing_is(item, use.before, "*"))
        return is_null(item, use.after + 2);
    if (listing_is(item, use.before, "=") && listing_is_one_of(item, use.before - 1, "=!"))
        return listing_is_one_of(item, use.after, "[-.");
    if (is_function(flow, use.owner) && !follow_assignment(flow, use))
        follow_argument(flow, use);
    return true;
}

static bool is_harmless(Flow *flow, Use use) {
    const Item *item = use.item;
    use = skip_casts(use);
    if (!is_function(flow, use.held))
        return data_use_is_harmless(flow, use);
    if (!is_function(flow, use.owner)) /* a table of addresses */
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

/* Looks at each address that the definition of `owner` names. */
static size_t find_in_definition(Flow *flow, size_t owner) {
    const ListingSymbol *symbols = flow->symbols->list.items;
    const Item *item = &flow->item;
    read_definition(flow, owner);
    for (size_t i = symbols[owner].name_index + 1; i < item->tokens.count; i++) {
        size_t held = listing_symbols_find(flow->symbols, item, i);
        if (held == NOT_FOUND || (!symbols[held].is_function && !symbols[held].is_constant))
            continue;
        Use use = {item, owner, held, i - 1, i + 1};
        bool is_address = symbols[held].is_function || symbols[held].is_array ||
                          listing_is(item, widen(use, "").before, "&");
        if (is_address && !is_harmless(flow, widen(use, symbols[held].is_function ? "*&" : "&")))
            return held;
    }
    return NOT_FOUND;
}

/* NULL if the function has fewer parameters, as one with `...` may. */
static const char *parameter_name(const Item *item, size_t open, size_t position) {
    size_t at = open + 1, end = listing_closing(item, open);
    for (; at < end && position; at++) {
        position -= listing_is(item, at, ",");
        if (listing_is(item, at, "("))
            at = listing_closing(item, at);
    }
    Token name = listing_token(item, at < end ? listing_declared_name(item, at) : SIZE_MAX);
    return name.length ? arena_copy(name.start, name.length) : NULL;
}

static bool holder_is_harmless(Flow *flow, Holder holder) {
    const Item *item = &flow->item;
    bool holds_data = !is_function(flow, holder.held);
    if (!read_definition(flow, holder.owner))
        return holds_data;
    size_t parameters = flow->symbols->list.items[holder.owner].name_index + 1;
    const char *name =
        holder.name ? holder.name : parameter_name(item, parameters, holder.position);
    for (size_t i = item->body; name && i < item->tokens.count; i++) {
        if (!listing_is(item, i, name))
            continue;
        bool is_declared = ends_operand(item, i - 1) && listing_is_word(item, i - 1) &&
                           listing_is_one_of(item, i + 1, ";)");
        bool is_set = listing_is(item, i + 1, "=") && !listing_is(item, i + 2, "=");
        Use use =
            widen((Use){item, holder.owner, holder.held, i - 1, i + 1}, holds_data ? "" : "*");
        if (!is_declared && !is_set && !is_harmless(flow, use))
            return false;
    }
    return name || holds_data;
}

size_t addresses_find_fault(ListingSymbols *symbols) {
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
