#include "fragments/hazards.h"

#include "base/file.h"
#include "base/text.h"
#include "fragments/headers.h"
#include "fragments/signatures.h"
#include "fragments/type_tests.h"
#include "link/listing.h"
#include "link/listing_tokens.h"
#include "spec/links.h"

static const char *place_of(const CompiledFragment *compiled, size_t function) {
    const char *place = strstr(compiled->places.items[function], " (");
    return place ? place : "";
}

/* Of two inline functions with one symbol, the linker keeps the first. That is right only if they
 * are one definition, from a header, which no macro has changed. */
static void check_namesakes(const Spec *spec, const Fragments *fragments,
                            const CompiledFragment *compiled, const uint32_t pair[2]) {
    const CompiledFragment *a = &compiled[pair[0]], *b = &compiled[pair[1]];
    for (size_t i = 0; i < b->functions.keys.count; i++) {
        size_t twin = map_find(&a->functions, b->functions.keys.items[i]);
        if (twin == NOT_FOUND || text_starts_with(b->functions.keys.items[i], SIGNATURE_MARK) ||
            (text_equal(a->places.items[twin], b->places.items[i]) &&
             !text_starts_with(place_of(b, i), " (" FRAGMENT_FILE ":")))
            continue;
        diag_fatal(spec->links.items->at,
                   "%s is defined for %s%s and again for %s%s, and the linker would keep either; "
                   "rename one, or make both static",
                   b->functions.keys.items[i], fragments->list.items[pair[0]].label,
                   place_of(a, twin), fragments->list.items[pair[1]].label, place_of(b, i));
    }
}

static void check_signatures(const Spec *spec, const Fragments *fragments,
                             const CompiledFragment *compiled, const uint32_t pair[2]) {
    const CompiledFragment *a = &compiled[pair[0]], *b = &compiled[pair[1]];
    for (size_t i = 0; i < b->functions.keys.count; i++) {
        const char *name = b->functions.keys.items[i], *digest = b->places.items[i];
        size_t twin = map_find(&a->functions, name);
        if (twin == NOT_FOUND || !text_starts_with(name, SIGNATURE_MARK) ||
            !strncmp(a->places.items[twin], digest, 1 + strcspn(digest + 1, " ")))
            continue;
        Strings words = text_split(name + strlen(SIGNATURE_MARK), ":");
        diag_fatal(spec->links.items->at,
                   "%s has another %s for %s%s than for %s%s, which the linker would not notice; "
                   "declare it in a header that both include",
                   words.items[words.count - 1], words.count > 1 ? "layout" : "type",
                   fragments->list.items[pair[0]].label, place_of(a, twin),
                   fragments->list.items[pair[1]].label, place_of(b, i));
    }
}

/* The functions that some fragment calls and does not define. */
static Map wanted_functions(const Fragments *fragments, const CompiledFragment *compiled) {
    Map wanted = {0};
    for (size_t i = 0; i < fragments->list.count; i++)
        for (size_t f = 0; f < compiled[i].functions.keys.count; f++)
            if (text_starts_with(compiled[i].functions.keys.items[f], LISTING_WANTED))
                map_add(&wanted, compiled[i].functions.keys.items[f] + strlen(LISTING_WANTED));
    return wanted;
}

static bool can_meet_users(const Spec *spec, const Fragments *fragments, const Link *link) {
    for (uint32_t a = 0; link && fragments->user_texts.keys.count && a < spec->axis_count; a++)
        if (a != link->axis && links_take_user_values(spec, a))
            return true;
    return false;
}

/* A user's source is compiled after the spec's headers, so it cannot redefine what they have. But
 * nothing could tell that a function of its own has the symbol of a fragment's helper. */
static void check_helpers(const FragmentTools *tools, const Fragments *fragments,
                          const CompiledFragment *compiled, const Map *wanted, const Map *headers) {
    for (size_t i = 0; i < fragments->list.count; i++) {
        const Fragment *fragment = &fragments->list.items[i];
        if (!can_meet_users(tools->spec, fragments, fragment->link))
            continue;
        Map own = {0}; /* the files that only this fragment has, as places start */
        map_add(&own, " (" FRAGMENT_FILE);
        for (const char **path = compiled[i].headers.items;
             path < compiled[i].headers.items + compiled[i].headers.count; path++)
            if (map_find(headers, *path) == NOT_FOUND &&
                !fragment_header_is_installed(tools->toolkit, *path) && file_exists(*path))
                map_add(&own, arena_format(" (%s", file_name(*path)));
        for (size_t f = 0; f < compiled[i].functions.keys.count; f++) {
            const char *name = compiled[i].functions.keys.items[f],
                       *place = place_of(&compiled[i], f);
            if (text_starts_with_any(name, SIGNATURE_MARK " _ZZ") || listing_has_module_id(name) ||
                map_find(wanted, name) != NOT_FOUND ||
                map_find(&own, arena_copy(place, strcspn(place, ":"))) == NOT_FOUND)
                continue;
            diag_fatal(fragment->link->at,
                       "%s%s of %s could take the place of a function in a user's source; make it "
                       "static, or move it to the spec's headers",
                       name, place, fragment->label);
        }
    }
}

static bool defines_one_of(const CompiledFragment *compiled, const Map *wanted) {
    for (size_t i = 0; i < compiled->functions.keys.count; i++)
        if (map_find(wanted, compiled->functions.keys.items[i]) != NOT_FOUND)
            return true;
    return false;
}

/* If the headers have a default for a function, a definition that misses it still links. */
static void check_calls(const Spec *spec, const Fragments *fragments,
                        const CompiledFragment *compiled, const Map *wanted) {
    for (const Link *link = spec->links.items; link < spec->links.items + spec->links.count;
         link++) {
        bool has_functions = false, is_called = false;
        for (size_t i = 0; !link->members.count && i < fragments->list.count; i++) {
            if (fragments->list.items[i].link != link)
                continue;
            has_functions |= compiled[i].functions.keys.count > 0;
            is_called = is_called || defines_one_of(&compiled[i], wanted);
        }
        if (has_functions && !is_called)
            diag_warn(link->at,
                      "no row calls a function that this link of %s defines; the kernel must call "
                      "one that the headers only declare",
                      spec->axes[link->axis].name);
    }
}

void hazards_check(const FragmentTools *tools, const Fragments *fragments,
                   const CompiledFragment *compiled) {
    Map headers = {0}; /* of the skeletons */
    for (size_t i = 0; i < fragments->list.count; i++)
        for (size_t h = 0; !fragments->list.items[i].link && h < compiled[i].headers.count; h++)
            map_add(&headers, compiled[i].headers.items[h]);
    type_tests_check(tools, headers.keys);
    Map pairs = {0};
    const uint32_t *parts = fragments->parts.items;
    for (size_t i = 0; i < fragments->parts.count; i++)
        for (size_t j = i + 1; parts[i] != NONE && j % fragments->width; j++)
            if (parts[j] != NONE && map_add(&pairs, arena_format("%u %u", parts[i], parts[j]))) {
                const uint32_t pair[] = {parts[i], parts[j]};
                check_namesakes(tools->spec, fragments, compiled, pair);
                check_signatures(tools->spec, fragments, compiled, pair);
            }
    Map wanted = wanted_functions(fragments, compiled);
    check_helpers(tools, fragments, compiled, &wanted, &headers);
    check_calls(tools->spec, fragments, compiled, &wanted);
}
