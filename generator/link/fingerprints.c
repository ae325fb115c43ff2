#include "link/fingerprints.h"

#include "base/hash.h"
#include "base/text.h"

#include <string.h>

typedef struct {
    ListingSymbols *symbols;
    const char **taken; /* per symbol */
    Map typedefs;
    Strings meanings; /* per typedef */
} Taker;

/* Whether a token is a piece of a string that is not inline PTX. */
static bool is_plain_string(const Item *item, size_t index) {
    size_t before = index;
    while (*listing_token(item, before).start == '"')
        before--;
    return before < index && listing_is_one_of(item, before, ")=");
}

static const char *take(Taker *taker, size_t number);

/* A template's instance spells its types with the typedefs of its first use, so those are resolved,
 * and `const`, which they would move, is left out. */
static void add_token(Taker *taker, const Item *item, size_t index, Buffer *code) {
    size_t used = listing_symbols_find(taker->symbols, item, index);
    const char *text = listing_text(item, index, &taker->symbols->scratch);
    size_t alias =
        listing_is(item, index - 1, "struct") ? NOT_FOUND : map_find(&taker->typedefs, text);
    if (is_plain_string(item, index))
        return; /* __FILE__ and __PRETTY_FUNCTION__ may differ between units */
    if (alias < taker->meanings.count) {
        buffer_add(code, taker->meanings.items[alias]);
    } else if (listing_has_module_id(text) ||
               (used != NOT_FOUND && text_starts_with(text, "__T"))) {
        buffer_add(code, used == NOT_FOUND ? "" : take(taker, used));
    } else if (used == NOT_FOUND && text_starts_with(text, "__")) {
        for (; *text; text++) /* nvcc numbers its temporaries, labels and local variables */
            if (!strchr("0123456789", *text))
                buffer_add_char(code, *text);
    } else if (!text_is_among(text, " const struct union enum ")) {
        buffer_add(code, text);
    }
}

static void read_typedefs(Taker *taker, const char *listing) {
    for (Item item = {0}; listing_next_item(&listing, &item);) {
        size_t name = listing_is(&item, 0, "typedef") ? listing_declared_name(&item, 0) : NOT_FOUND;
        if (name == NOT_FOUND)
            continue;
        Buffer meaning = {0};
        for (size_t i = 1; i + 1 < item.tokens.count; i++)
            if (i != name)
                add_token(taker, &item, i, &meaning);
        if (map_add(&taker->typedefs, listing_text(&item, name, &taker->symbols->scratch)))
            *LIST_ADD(taker->meanings) = buffer_text(&meaning);
    }
}

static const char *take(Taker *taker, size_t number) {
    const ListingSymbol *symbol = &taker->symbols->list.items[number];
    if (taker->taken[number])
        return taker->taken[number];
    taker->taken[number] = ""; /* ends a recursion */
    const char *at = symbol->definition;
    Item item = {0};
    Buffer code = {0};
    if (!at || !listing_next_item(&at, &item))
        return "";
    size_t first = symbol->is_function ? item.body : symbol->name_index + 1;
    for (size_t i = first; i < item.tokens.count; i++)
        add_token(taker, &item, i, &code);
    return taker->taken[number] = hash_hex(buffer_text(&code), code.length);
}

const char **fingerprints_take(ListingSymbols *symbols, const char *listing) {
    Taker taker = {symbols, .taken = NEW(const char *, symbols->list.count)};
    read_typedefs(&taker, listing);
    for (size_t i = 0; i < symbols->list.count; i++)
        take(&taker, i);
    return taker.taken;
}
