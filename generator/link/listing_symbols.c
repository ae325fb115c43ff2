#include "link/listing_symbols.h"

size_t listing_symbols_declare(ListingSymbols *symbols, const Item *item, size_t index) {
    size_t number = map_intern(&symbols->names, listing_text(item, index, &symbols->scratch));
    if (number == symbols->list.count)
        (void)LIST_ADD(symbols->list);
    return number;
}

size_t listing_symbols_find(ListingSymbols *symbols, const Item *item, size_t index) {
    bool is_member = listing_is(item, index - 1, ".") ||
                     (listing_is(item, index - 1, ">") && listing_is(item, index - 2, "-"));
    return listing_is_word(item, index) && !is_member
               ? map_find(&symbols->names, listing_text(item, index, &symbols->scratch))
               : NOT_FOUND;
}

void listing_symbols_scan(ListingSymbols *symbols, size_t user, const Item *item, size_t first) {
    ListingSymbol *own = &symbols->list.items[user];
    for (size_t i = first; i < item->tokens.count; i++) {
        size_t number = listing_symbols_find(symbols, item, i);
        if (number == NOT_FOUND)
            continue;
        ListingSymbol *used = &symbols->list.items[number];
        own->names_address |= used->is_function ? !listing_is(item, i + 1, "(") : used->is_constant;
        if (used->last_user != user + 1)
            *LIST_ADD(own->uses) = number;
        used->last_user = user + 1;
    }
}

void listing_symbols_reach(ListingSymbols *symbols) {
    LIST(size_t) open = {0};
    for (size_t i = 0; i < symbols->list.count; i++)
        if (symbols->list.items[i].is_kernel)
            *LIST_ADD(open) = i;
    while (open.count) {
        ListingSymbol *symbol = &symbols->list.items[open.items[--open.count]];
        for (size_t i = 0; !symbol->is_reached && i < symbol->uses.count; i++)
            *LIST_ADD(open) = symbol->uses.items[i];
        symbol->is_reached = true;
    }
}
