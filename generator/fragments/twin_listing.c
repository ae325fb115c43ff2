#include "fragments/twin_listing.h"

#include "base/text.h"

#include <string.h>

/* The numbers of two items that must agree. */
typedef struct {
    size_t skeleton, twin;
} Pair;

typedef struct {
    TwinListing *listing;
    Map known; /* the pairs that are queued, or that may differ */
    LIST(Pair) queue;
    size_t current; /* in the queue */
    Map paired;     /* the names that can stand for only one other */
    Strings partners;
} Comparison;

static Item slice(const Item *item, size_t first, size_t end) {
    Item part = {.body = item->body - first, .marker = item->marker};
    for (size_t i = first; i < end; i++)
        *LIST_ADD(part.tokens) = item->tokens.items[i];
    return part;
}

static bool has_token(const Item *item, const char *characters) {
    for (size_t i = 0; i < item->tokens.count; i++)
        if (listing_is_one_of(item, i, characters))
            return true;
    return false;
}

static void add_item(TwinListing *listing, Item item, size_t name) {
    size_t number = map_intern(&listing->names, listing_text(&item, name, &listing->scratch));
    if (number == listing->items.count)
        *LIST_ADD(listing->items) = item;
    else if (has_token(&item, "{="))
        listing->items.items[number] = item;
}

TwinListing twin_listing_read(const char *text) {
    TwinListing listing = {0};
    for (Item item = {0}; listing_next_item(&text, &item);) {
        size_t name = listing_declared_name(&item, 0);
        if (name == NOT_FOUND)
            continue;
        add_item(&listing, slice(&item, 0, item.tokens.count), name);
        for (size_t i = name, first = 0; listing_is(&item, 0, "enum") && i < item.tokens.count;
             i++) {
            if (first && first < i && listing_is_one_of(&item, i, ",}"))
                add_item(&listing, slice(&item, first, i), 0);
            first = listing_is_one_of(&item, i, "{,") ? i + 1 : first;
        }
    }
    return listing;
}

static size_t find_item(TwinListing *listing, const Item *item, size_t index) {
    return listing_is_word(item, index)
               ? map_find(&listing->names, listing_text(item, index, &listing->scratch))
               : NOT_FOUND;
}

static bool is_function(const Item *item) {
    return !listing_is(item, 0, "typedef") &&
           listing_is(item, listing_declared_name(item, 0) + 1, "(");
}

static bool is_type(const Item *item, size_t index) {
    return listing_is(item, index, "struct") || listing_is(item, index, "union") ||
           listing_is(item, index, "enum");
}

/* A member may spell its parameters' types with typedefs and `const`, which a proxy's has lost.
 * Linkage is left out too, since a value may be in an unnamed namespace. */
static void add_plain(TwinListing *listing, const Item *item, size_t first, size_t end, Item *out) {
    for (size_t i = first; i < end; i++) {
        if (listing_is_attribute(item, i) && (listing_is(item, i + 3, "nv_linkonce_odr") ||
                                              listing_is(item, i + 3, "nv_weak_odr"))) {
            i = listing_closing(item, i + 1);
            continue;
        }
        size_t number = is_type(item, i - 1) ? NOT_FOUND : find_item(listing, item, i);
        const Item *named = number == NOT_FOUND ? NULL : &listing->items.items[number];
        if (named && named != item && listing_is(named, 0, "typedef") &&
            listing_declared_name(named, 0) == named->tokens.count - 2)
            add_plain(listing, named, 1, named->tokens.count - 2, out);
        else if (!text_is_among(listing_text(item, i, &listing->scratch), " const static extern "))
            *LIST_ADD(out->tokens) = item->tokens.items[i];
    }
}

static bool note_pair(Comparison *comparison, Pair pair) {
    return map_add(&comparison->known, arena_format("%zu %zu", pair.skeleton, pair.twin));
}

/* False if `name` has stood for another. */
static bool keeps_partner(Comparison *comparison, const char *name, Token partner) {
    const char *text = arena_copy(partner.start, partner.length);
    size_t number = map_intern(&comparison->paired, name);
    if (number == comparison->partners.count)
        *LIST_ADD(comparison->partners) = text;
    return text_equal(comparison->partners.items[number], text);
}

static bool are_equal(Token a, Token b) {
    return a.length == b.length && !memcmp(a.start, b.start, a.length);
}

/* A base class or a shared variable is not just its definition: two that look alike hold different
 * data. So the twin's has the same name, unless the proxy is in that. */
static bool places_agree(Comparison *comparison, Token a, Token b) {
    return (are_equal(a, b) || memmem(a.start, a.length, "instgen_", strlen("instgen_"))) &&
           keeps_partner(comparison, arena_copy(a.start, a.length), b);
}

static bool is_shared_variable(const Item *item) {
    size_t name = listing_declared_name(item, 0);
    for (size_t i = 0; i < name; i++)
        if (listing_is(item, i, "__shared__"))
            return true;
    return false;
}

/* Two items with other names may still have one definition, so they are queued. */
static bool tokens_agree(Comparison *comparison, const Item *skeleton, const Item *twin, size_t i) {
    Token a = listing_token(skeleton, i), b = listing_token(twin, i);
    Pair pair = {find_item(comparison->listing, skeleton, i),
                 find_item(comparison->listing, twin, i)};
    if (pair.skeleton == NOT_FOUND || pair.twin == NOT_FOUND) {
        /* nvcc's temporaries and labels, and its fields for base classes */
        if (text_starts_with(a.start, "__T") && text_starts_with(b.start, "__T"))
            return keeps_partner(
                comparison, arena_format("%zu %.*s", comparison->current, (int)a.length, a.start),
                b);
        if (text_starts_with(a.start, "__b_") && text_starts_with(b.start, "__b_"))
            return places_agree(comparison, a, b);
        return are_equal(a, b);
    }
    if (is_shared_variable(&comparison->listing->items.items[pair.skeleton]) &&
        !(places_agree(comparison, a, b) &&
          keeps_partner(comparison, arena_format("twin %zu", pair.twin), a)))
        return false;
    if (pair.skeleton != pair.twin && note_pair(comparison, pair))
        *LIST_ADD(comparison->queue) = pair;
    return true;
}

static bool items_agree(Comparison *comparison, const Item *skeleton, const Item *twin) {
    if (is_type(skeleton, 0) && is_type(twin, 0) &&
        (skeleton->tokens.count == 3 || twin->tokens.count == 3))
        return true; /* it is only declared, so its layout is not used */
    Token value = listing_token(skeleton, skeleton->tokens.count - 2);
    if (*value.start == '"' && memmem(value.start, value.length, "::proxy<", strlen("::proxy<")))
        return true; /* a function's name, as assert prints it */
    if (is_function(skeleton) && skeleton->body == skeleton->tokens.count)
        return false;
    Item a = {0}, b = {0};
    add_plain(comparison->listing, skeleton, 0, skeleton->tokens.count, &a);
    add_plain(comparison->listing, twin, 0, twin->tokens.count, &b);
    bool agree = a.tokens.count == b.tokens.count;
    for (size_t i = 0; agree && i < a.tokens.count; i++)
        agree = tokens_agree(comparison, &a, &b, i);
    return agree;
}

/* The next function that the body of `list` names, from `*at` on; or NOT_FOUND. */
static size_t next_function(TwinListing *listing, const Item *list, size_t *at) {
    while (*at < list->tokens.count) {
        size_t number = find_item(listing, list, (*at)++);
        if (number != NOT_FOUND && is_function(&listing->items.items[number]))
            return number;
    }
    return NOT_FOUND;
}

const char *twin_listing_compare(TwinListing *listing, const char *of_skeleton,
                                 const char *of_twin) {
    Pair lists = {map_find(&listing->names, of_skeleton), map_find(&listing->names, of_twin)};
    if (lists.skeleton == NOT_FOUND || lists.twin == NOT_FOUND)
        return "";
    const Item *items = listing->items.items;
    Comparison comparison = {.listing = listing};
    for (Pair at = {items[lists.skeleton].body, items[lists.twin].body};;) {
        Pair pair = {next_function(listing, &items[lists.skeleton], &at.skeleton),
                     next_function(listing, &items[lists.twin], &at.twin)};
        if (pair.skeleton == NOT_FOUND || pair.twin == NOT_FOUND)
            break;
        note_pair(&comparison, pair);
        if (!comparison.queue.count)
            *LIST_ADD(comparison.queue) = pair;
    }
    for (; comparison.current < comparison.queue.count; comparison.current++) {
        Pair pair = comparison.queue.items[comparison.current];
        if (!items_agree(&comparison, &items[pair.skeleton], &items[pair.twin]))
            return listing_place(items[pair.twin].marker);
    }
    return comparison.queue.count ? NULL : "";
}
