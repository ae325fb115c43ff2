#include "link/listing.h"

#include "base/text.h"
#include "link/addresses.h"
#include "link/fingerprints.h"

#include <stdlib.h>
#include <string.h>

#define STATIC_PREFIX "__nv_static_"

typedef struct {
    DeviceCode *code;
    ListingSymbols symbols;
    Item item;
    const char *start; /* of the item, in the text */
    Buffer scratch;
} Listing;

/* The symbol of something `static` is "__nv_static_N_", a module ID of N bytes, "_" and its own. */
static const char *own_symbol(const char *symbol) {
    if (!text_starts_with(symbol, STATIC_PREFIX))
        return symbol;
    char *rest;
    size_t length = strtoul(symbol + strlen(STATIC_PREFIX), &rest, 10) + 2;
    return length < strlen(rest) ? rest + length : symbol;
}

static const char *replace_all(const char *text, const char *old, const char *new) {
    Buffer result = {0};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old)) {
        buffer_add_bytes(&result, text, (size_t)(found - text));
        buffer_add(&result, new);
    }
    buffer_add(&result, text);
    return buffer_text(&result);
}

const char *listing_stable_name(const char *symbol, const char *module) {
    static const char *const spaces[][2] = {{"_GLOBAL__N_", "12_GLOBAL__N_1"},
                                            {"_INTERNAL", "9_INTERNAL"}};
    const char *name = own_symbol(symbol);
    for (size_t i = 0; i < COUNT_OF(spaces) && strstr(name, module); i++)
        name = replace_all(
            name,
            arena_format("%zu%s%s", strlen(spaces[i][0]) + strlen(module), spaces[i][0], module),
            spaces[i][1]);
    return name;
}

static bool has_word(const Item *item, size_t first, size_t end, const char *word) {
    for (size_t i = first; i < end; i++)
        if (listing_is(item, i, word))
            return true;
    return false;
}

/* Whether the variable itself is const, and not just what it points to. nvcc drops the const of a
 * type with a mutable member. */
static bool is_constant(const Item *item, size_t first, size_t name) {
    for (size_t i = first; i < name; i++)
        if (listing_is(item, i, "*"))
            first = i;
    return has_word(item, first, name, "const") && !has_word(item, first, name, "volatile");
}

static const char *say_variable(Listing *listing, size_t name, const char *kind) {
    const char *symbol = listing_text(&listing->item, name, &listing->scratch);
    return arena_format("its kernels share the %s %s%s", kind, own_symbol(symbol),
                        listing_place(listing->item.marker));
}

/* Notes a function or variable of the item, and what its definition, from `first` on, names. */
static ListingSymbol *note_symbol(Listing *listing, size_t name, bool is_function, size_t first) {
    const Item *item = &listing->item;
    size_t number = listing_symbols_declare(&listing->symbols, item, name);
    ListingSymbol *symbol = &listing->symbols.list.items[number];
    symbol->is_function = is_function;
    symbol->marker = item->marker;
    if (first < item->tokens.count) {
        symbol->definition = listing->start;
        symbol->name_index = name;
        listing_symbols_scan(&listing->symbols, number, item, first);
    }
    return symbol;
}

/* These headers hold only precomputed tables, which cuRAND reads and does not declare const. */
static bool is_curand_table(const Item *item) {
    return text_starts_with_any(listing_place(item->marker) +
                                    strspn(listing_place(item->marker), " ("),
                                "curand_precalc.h: curand_mrg32k3a.h: curand_poisson.h:");
}

/* The host can reach a variable at namespace scope by its symbol, from any file, so one that can be
 * written is a fault by itself. It cannot name a function's own, and only it writes __constant__
 * memory. A static variable that has kept its bare name is none of the user's: nvcc lists some
 * parameter packs so. */
static const char *read_variable(Listing *listing, size_t name) {
    const Item *item = &listing->item;
    bool is_pack = listing_is(item, 0, "static") &&
                   text_starts_with(listing_text(item, name - 1, &listing->scratch), "__T");
    const char *text = listing_text(item, name, &listing->scratch);
    if (is_pack && !text_starts_with_any(text, "_Z " STATIC_PREFIX))
        return NULL;
    map_add(&listing->code->variables, text);
    ListingSymbol *symbol = note_symbol(
        listing, name, false, has_word(item, name, item->tokens.count, "=") ? name + 1 : SIZE_MAX);
    symbol->is_array = listing_is(item, name + 1, "[");
    symbol->is_constant = !has_word(item, 0, name, "__shared__");
    if (has_word(item, 0, name, "__managed__"))
        return say_variable(listing, name, "managed variable");
    if (has_word(item, 0, name, "__shared__") || is_constant(item, 0, name) ||
        is_curand_table(item))
        return NULL;
    if (listing->code->is_fragment) { /* no host code can name it, so it matters only if used */
        symbol->fault = say_variable(listing, name, "writable variable");
        return NULL;
    }
    if (!text_starts_with(own_symbol(text), "_ZZ"))
        return say_variable(listing, name, "writable variable");
    if (!has_word(item, 0, name, "__constant__"))
        symbol->fault = say_variable(listing, name, "writable variable");
    return NULL;
}

/* Whether inline PTX declares storage or a function of its own: ".global .u32 n;". */
static bool declares_in_ptx(const char *literal) {
    static const char *const spaces[] = {".global", ".const", ".extern"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        for (const char *at = literal; (at = strstr(at, spaces[i]));) {
            bool is_escape = at - literal >= 2 && at[-2] == '\\';
            bool starts = is_escape || !text_is_word_char(at[-1]);
            at += strlen(spaces[i]);
            if (starts && !text_is_word_char(*at))
                return true;
        }
    return false;
}

/* nvcc moves a function's static variables to file scope. What is left should be its own
 * temporaries, which it names __T1, __T2... and only reads. */
static const char *read_statements(Listing *listing, size_t first) {
    const Item *item = &listing->item;
    for (size_t i = first; i < item->tokens.count; i++) {
        char initial = *listing_token(item, i).start;
        if (initial == '"' && listing_is(item, i - 1, "(") &&
            declares_in_ptx(listing_text(item, i, &listing->scratch)))
            return arena_format("its inline PTX%s declares a variable or function",
                                listing_place(item->marker));
        if (initial != 's' || !listing_is(item, i, "static"))
            continue;
        size_t name = listing_declared_name(item, i);
        if (name != NOT_FOUND && !is_constant(item, i, name) &&
            !has_word(item, i, name, "__shared__") &&
            !text_starts_with(listing_text(item, name, &listing->scratch), "__T"))
            return say_variable(listing, name, "writable variable");
    }
    return NULL;
}

static void read_function(Listing *listing, size_t name) {
    const Item *item = &listing->item;
    ListingSymbol *symbol = note_symbol(listing, name, true, item->body);
    symbol->is_builtin |= has_word(item, 0, name, "__device_builtin__");
    if (item->body == item->tokens.count)
        return;
    symbol->is_kernel = has_word(item, 0, name, "__global__");
    if (symbol->is_kernel)
        map_add(&listing->code->kernels, listing_text(item, name, &listing->scratch));
    symbol->fault = read_statements(listing, item->body);
}

static const char *read_item(Listing *listing) {
    const Item *item = &listing->item;
    if (listing_is(item, 0, "__asm__") || listing_is(item, 0, "asm"))
        return read_statements(listing, 0);
    size_t name = listing_declared_name(item, 0);
    if (name == NOT_FOUND || has_word(item, 0, name, "typedef"))
        return item->body < item->tokens.count
                   ? "instgen cannot read nvcc's listing of its device code"
                   : NULL;
    if (listing_is(item, name + 1, "(") && !listing_is_attribute(item, name + 1)) {
        read_function(listing, name);
        return NULL;
    }
    static const char *const tags[] = {"struct", "union", "enum"};
    size_t keyword = name;
    for (size_t i = 0; i < name;
         i = listing_is_attribute(item, i) ? listing_closing(item, i + 1) + 1 : i + 1)
        keyword = i;
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (listing_is(item, name, tags[i]) || listing_is(item, keyword, tags[i]))
            return NULL;
    return read_variable(listing, name);
}

/* An ordinary build reports an undefined function at once; a deferred one would at a launch. */
static const char *fault_of(const ListingSymbol *symbol, const char *name) {
    bool is_supplied = text_is_among(name, " malloc free ") || symbol->is_builtin ||
                       (text_starts_with_any(name, "__ _Znw _Zna _Zdl _Zda") &&
                        !text_starts_with_any(name, "__cudaCDP " STATIC_PREFIX));
    if (symbol->is_function && !symbol->definition && !is_supplied)
        return arena_format("it calls the device function %s%s, which it does not define",
                            own_symbol(name), listing_place(symbol->marker));
    return symbol->fault;
}

/* Another unit may supply each function that a fragment only declares. It may call each that the
 * fragment must emit even if unused, so those count as kernels. */
static void open_to_other_units(DeviceCode *code, ListingSymbols *symbols, const char *text) {
    const char **fingerprints = fingerprints_take(symbols, text);
    size_t marker = map_find(&symbols->names, "instgen_skeleton");
    if (marker != NOT_FOUND) { /* no row calls it */
        ListingSymbol *symbol = &symbols->list.items[marker];
        for (size_t i = 0; i < symbol->uses.count; i++)
            map_add(&code->entries, symbols->names.keys.items[symbol->uses.items[i]]);
        *symbol = (ListingSymbol){0};
    }
    for (size_t i = 0; i < symbols->list.count; i++) {
        ListingSymbol *symbol = &symbols->list.items[i];
        if (symbol->is_function && !symbol->definition && symbol->last_user)
            *LIST_ADD(code->definitions) =
                arena_format(LISTING_WANTED "%s", symbols->names.keys.items[i]);
        symbol->is_builtin |= symbol->is_function && !symbol->definition;
        if (!symbol->is_function || !symbol->definition)
            continue;
        symbol->is_kernel |= !strstr(
            arena_copy(symbol->definition, strcspn(symbol->definition, "{")), "nv_linkonce_odr");
        *LIST_ADD(code->definitions) = arena_format("%s %s%s", symbols->names.keys.items[i],
                                                    fingerprints[i], listing_place(symbol->marker));
    }
}

const char *listing_read(DeviceCode *code, const char *text) {
    Listing listing = {.code = code, .start = text};
    ListingSymbols *symbols = &listing.symbols;
    const char *fault = NULL;
    for (const char *at = text; !fault && listing_next_item(&at, &listing.item); listing.start = at)
        fault = read_item(&listing);
    if (code->is_fragment)
        open_to_other_units(code, symbols, text);
    listing_symbols_reach(symbols);
    for (size_t i = 0; !fault && i < symbols->list.count; i++)
        if (symbols->list.items[i].is_reached)
            fault = fault_of(&symbols->list.items[i], symbols->names.keys.items[i]);
    size_t escape = fault ? NOT_FOUND : addresses_find_fault(symbols);
    if (escape == NOT_FOUND)
        return fault;
    if (!symbols->list.items[escape].is_function)
        return arena_format("it compares the address of the constant %s%s, of which each kernel "
                            "would have its own copy",
                            own_symbol(symbols->names.keys.items[escape]),
                            listing_place(symbols->list.items[escape].marker));
    return arena_format("the address of the function %s%s may pass between kernels, as a function "
                        "pointer or a virtual call does",
                        own_symbol(symbols->names.keys.items[escape]),
                        listing_place(symbols->list.items[escape].marker));
}
