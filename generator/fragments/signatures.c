#include "fragments/signatures.h"

#include "base/hash.h"
#include "base/text.h"
#include "fragments/twin_listing.h"

typedef struct {
    TwinListing listing;
    Map structs; /* the names of those that the present function leads to */
} Speller;

static const Item *find_item(const Speller *speller, const char *name) {
    size_t number = map_find(&speller->listing.names, name);
    return number == NOT_FOUND ? NULL : &speller->listing.items.items[number];
}

/* Appends the item's tokens, but for its name. Typedefs are resolved, and qualifiers and names that
 * nvcc makes up for one unit are left out. */
static void spell(Speller *speller, const Item *item, size_t first, Buffer *type) {
    size_t name = listing_declared_name(item, 0);
    for (size_t i = first; i + 1 < item->tokens.count; i++) {
        const char *text = listing_text(item, i, &speller->listing.scratch);
        const Item *named = find_item(speller, text);
        bool is_tag = listing_is(item, i - 1, "struct") || listing_is(item, i - 1, "union");
        bool is_field = listing_is_one_of(item, i + 1, ";[:") && listing_is(item, name + 1, "{");
        if (i == name || text_is_among(text, " const __restrict__ struct union "))
            continue;
        if (named && named != item && !is_tag && !is_field && listing_is(named, 0, "typedef")) {
            spell(speller, named, 1, type);
        } else if (!listing_has_module_id(text) && !text_starts_with_any(text, "__T __C")) {
            if (named && !is_field && listing_is(named, listing_declared_name(named, 0) + 1, "{") &&
                !listing_is(named, 0, "enum"))
                map_add(&speller->structs, text);
            buffer_add_item(type, " ", text);
        }
    }
}

static const char *describe(Speller *speller, const char *name, const Item *item, size_t first) {
    Buffer type = {0};
    spell(speller, item, first, &type);
    return arena_format(SIGNATURE_MARK "%s %s%s", name, hash_hex(buffer_text(&type), type.length),
                        listing_place(item->marker));
}

/* Each unit that uses an inline function has its own copy. */
static bool is_inline(const Item *function) {
    for (size_t i = 0; i < function->body; i++)
        if (listing_is(function, i, "nv_linkonce_odr"))
            return true;
    return false;
}

Strings signatures_read(const char *listing) {
    Speller speller = {.listing = twin_listing_read(listing)};
    Strings lines = {0};
    for (Item item = {0}; listing_next_item(&listing, &item);) {
        size_t name = listing_declared_name(&item, 0);
        if (!listing_is(&item, 0, "___device__") || !listing_is(&item, 2, "extern") ||
            !listing_is(&item, name + 1, "(") || item.body < item.tokens.count)
            continue;
        Token token = listing_token(&item, name);
        const char *symbol = arena_copy(token.start, token.length);
        if (is_inline(find_item(&speller, symbol)))
            continue;
        size_t first = 0;
        while (listing_is_attribute(&item, first) || listing_is(&item, first, "__inline__"))
            first =
                1 + (listing_is(&item, first + 1, "(") ? listing_closing(&item, first + 1) : first);
        speller.structs = (Map){0};
        *LIST_ADD(lines) = describe(&speller, symbol, &item, first);
        for (size_t i = 0; i < speller.structs.keys.count; i++) {
            const char *tag = speller.structs.keys.items[i];
            *LIST_ADD(lines) =
                describe(&speller, arena_format("%s:%s", symbol, tag), find_item(&speller, tag), 0);
        }
    }
    return lines;
}
