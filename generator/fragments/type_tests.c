#include "fragments/type_tests.h"

#include "base/file.h"
#include "base/text.h"
#include "base/tokens.h"
#include "fragments/headers.h"
#include "spec/row.h"

/* A template's name that is followed by arguments which tell types apart. */
#define TYPE_TESTS " is_same is_same_v same_as is_base_of is_base_of_v derived_from "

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

static void check_header(const FragmentTools *tools, const Map *names, const char *header) {
    Buffer text = {0}, word = {0};
    if (!names->keys.count || fragment_header_is_installed(tools->toolkit, header) ||
        file_read(header, MAX_SPEC_BYTES, &text))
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

void type_tests_check(const FragmentTools *tools, Strings headers) {
    Map names = linked_names(tools->spec);
    for (size_t i = 0; i < headers.count; i++)
        check_header(tools, &names, headers.items[i]);
}
