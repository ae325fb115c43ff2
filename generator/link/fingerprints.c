#include "link/fingerprints.h"

#include "base/hash.h"
#include "base/text.h"

#include <string.h>

static bool has_module_id(const char *name) {
    return strstr(name, "_INTERNAL") || strstr(name, "_GLOBAL__N_") || strstr(name, "__nv_static_");
}

static const char *take(ListingSymbols *symbols, const char **taken, size_t number);

static void add_token(ListingSymbols *symbols, const char **taken, const Item *item, size_t index,
                      Buffer *code) {
    size_t used = listing_symbols_find(symbols, item, index);
    const char *text = listing_text(item, index, &symbols->scratch);
    if (*text == '"' && listing_is(item, index - 1, ")"))
        return; /* not inline PTX, and perhaps __FILE__, which depends on the way to the header */
    if (has_module_id(text)) {
        buffer_add(code, used == NOT_FOUND ? "" : take(symbols, taken, used));
    } else if (used == NOT_FOUND && text_starts_with(text, "__")) {
        for (; *text; text++) /* nvcc numbers its temporaries, labels and local variables */
            if (!strchr("0123456789", *text))
                buffer_add_char(code, *text);
    } else {
        buffer_add(code, text);
    }
    buffer_add_char(code, ' ');
}

static const char *take(ListingSymbols *symbols, const char **taken, size_t number) {
    const ListingSymbol *symbol = &symbols->list.items[number];
    if (taken[number])
        return taken[number];
    taken[number] = ""; /* ends a recursion */
    const char *at = symbol->definition;
    Item item = {0};
    Buffer code = {0};
    if (!at || !listing_next_item(&at, &item))
        return "";
    for (size_t i = symbol->is_function ? item.body : symbol->name_index + 1; i < item.tokens.count;
         i++)
        add_token(symbols, taken, &item, i, &code);
    return taken[number] = hash_hex(buffer_text(&code), code.length);
}

const char **fingerprints_take(ListingSymbols *symbols) {
    const char **taken = NEW(const char *, symbols->list.count);
    for (size_t i = 0; i < symbols->list.count; i++)
        take(symbols, taken, i);
    return taken;
}
