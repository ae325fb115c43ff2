#include "fragments/hazards.h"

#include "base/file.h"
#include "base/text.h"
#include "base/tokens.h"
#include "link/listing.h"
#include "spec/row.h"
#include "toolchain/toolkit.h"

/* A template's name that is followed by arguments which tell types apart. */
#define TYPE_TESTS " is_same is_same_v same_as is_base_of is_base_of_v derived_from "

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
        if (twin == NOT_FOUND || (text_equal(a->places.items[twin], b->places.items[i]) &&
                                  !text_starts_with(place_of(b, i), " (" FRAGMENT_FILE ":")))
            continue;
        diag_fatal(spec->links.items->at,
                   "%s is defined for %s%s and again for %s%s, and the linker would keep either; "
                   "rename one, or make both static",
                   b->functions.keys.items[i], fragments->list.items[pair[0]].label,
                   place_of(a, twin), fragments->list.items[pair[1]].label, place_of(b, i));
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
                        const CompiledFragment *compiled) {
    Map wanted = {0};
    for (size_t i = 0; i < fragments->list.count; i++)
        for (size_t f = 0; f < compiled[i].functions.keys.count; f++)
            if (text_starts_with(compiled[i].functions.keys.items[f], LISTING_WANTED))
                map_add(&wanted, compiled[i].functions.keys.items[f] + strlen(LISTING_WANTED));
    for (const Link *link = spec->links.items; link < spec->links.items + spec->links.count;
         link++) {
        bool has_functions = false, is_called = false;
        for (size_t i = 0; !link->members.count && i < fragments->list.count; i++) {
            if (fragments->list.items[i].link != link)
                continue;
            has_functions |= compiled[i].functions.keys.count > 0;
            is_called = is_called || defines_one_of(&compiled[i], &wanted);
        }
        if (has_functions && !is_called)
            diag_warn(link->at,
                      "no row calls a function that this link of %s defines; the kernel must call "
                      "one that the headers only declare",
                      spec->axes[link->axis].name);
    }
}

/* The last names of the values of the axes that link members: l2, of ivf::l2<float>. */
static Map linked_names(const Spec *spec) {
    Map names = {0};
    for (size_t i = 0; i < spec->links.count; i++) {
        const Variable *values = spec->axes[spec->links.items[i].axis].self;
        for (uint32_t c = 0; spec->links.items[i].members.count && c < values->cell_count; c++) {
            const char *spelling = variable_spelling(values, c);
            Strings words = text_split(arena_copy(spelling, strcspn(spelling, "<")), ": ");
            map_add(&names, words.count ? words.items[words.count - 1] : spelling);
        }
    }
    return names;
}

/* The first of `names` among the arguments of a type test or of a specialization; or NULL. */
static const char *find_type_test(const char *text, const Map *names, Buffer *word) {
    int depth = 0;         /* of angle brackets, within such arguments */
    bool is_armed = false; /* the next '<' opens them */
    int class_words = 0;   /* 2 at `struct`, 1 at the name after it */
    for (const char *at = text; tokens_skip_blanks(&at), *at;) {
        const char *start = at;
        if (!tokens_skip(&at) || at == start)
            at = start + 1;
        buffer_clear(word);
        buffer_add_bytes(word, start, (size_t)(at - start));
        if (depth && map_find(names, word->text) != NOT_FOUND)
            return start;
        depth += (*start == '<' && (depth || is_armed)) - (*start == '>' && depth);
        depth = strchr(";{}", *start) ? 0 : depth;
        class_words = text_is_among(word->text, " struct class ") ? 2 : class_words - !!class_words;
        is_armed = class_words == 1 || text_is_among(word->text, TYPE_TESTS);
    }
    return NULL;
}

/* A skeleton sees a proxy in place of the value, so a test for the value's type is always false. */
static void check_type_tests(const FragmentTools *tools, const Map *names, const char *header) {
    Buffer text = {0}, word = {0};
    if (!names->keys.count || toolkit_header_name(tools->toolkit, header) ||
        text_starts_with(header, "/usr/") || file_read(header, MAX_SPEC_BYTES, &text))
        return;
    const char *found = find_type_test(buffer_text(&text), names, &word);
    size_t line = 1;
    for (const char *c = buffer_text(&text); found && c < found; c++)
        line += *c == '\n';
    if (found)
        diag_fatal(tools->spec->links.items->at,
                   "%s:%zu tells %s from other types, but a kernel sees only the linked members of "
                   "such a value; make the difference a member, or do not link the axis",
                   header, line, word.text);
}

void hazards_check(const FragmentTools *tools, const Fragments *fragments,
                   const CompiledFragment *compiled) {
    Map names = linked_names(tools->spec), headers = {0}, pairs = {0};
    for (size_t i = 0; i < fragments->list.count; i++)
        for (size_t h = 0; !fragments->list.items[i].link && h < compiled[i].headers.count; h++)
            if (map_add(&headers, compiled[i].headers.items[h]))
                check_type_tests(tools, &names, compiled[i].headers.items[h]);
    const uint32_t *parts = fragments->parts.items;
    for (size_t i = 0; i < fragments->parts.count; i++)
        for (size_t j = i + 1; parts[i] != NONE && j % fragments->width; j++)
            if (parts[j] != NONE && map_add(&pairs, arena_format("%u %u", parts[i], parts[j])))
                check_namesakes(tools->spec, fragments, compiled, (uint32_t[]){parts[i], parts[j]});
    check_calls(tools->spec, fragments, compiled);
}
