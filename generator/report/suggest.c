/* Lists the clues, which are conditions that hold on every failing row, and then looks for the
 * lightest few that never hold together on a passing row. */
#include "report/suggest.h"

#include "base/buffer.h"
#include "base/text.h"
#include "spec/row.h"

#include <inttypes.h>
#include <string.h>

/* A clue's weight is how much it complicates a rule. A rule weighs at most HEAVIEST. */
enum { ONE_AXIS = 2, LIST_OF_NUMBERS = 3, RELATION = 3, SIZE = 3, REMAINDER = 4, PRODUCT = 5 };
#define HEAVIEST 9
#define MOST_CLUES (HEAVIEST / ONE_AXIS)
#define MOST_TERMS 10
#define MOST_LISTED 8
/* Three of these multiply without overflow. */
#define LARGEST_FACTOR (INT64_C(1) << 20)

typedef struct {
    const char *holds, *negation;
    int weight;
    bool compound;     /* it has several variables; a simple rule has at most one such clue */
    uint64_t *passing; /* a bit for each passing row on which it holds */
} Clue;

typedef struct {
    const Evidence *evidence;
    size_t failing, count, words; /* rows are numbered with the failing ones first */
    bool *truth;                  /* per row, for the clue being made */
    int64_t *numbers;             /* likewise */
    LIST(Clue) clues;
    const Clue *chosen[MOST_CLUES];
    uint64_t *left[MOST_CLUES]; /* the passing rows on which the chosen clues all hold */
} Search;

static const Row *row_of(const Search *search, size_t i) {
    const Evidence *evidence = search->evidence;
    return i < search->failing ? &evidence->failing.items[i]
                               : &evidence->passing.items[i - search->failing];
}

static int64_t value_of(const Search *search, const Term *term, size_t i) {
    return term->values[variable_cell(term->variable, row_of(search, i))];
}

/* Keeps the clue in `truth` if it holds on every failing row, and not on some passing one. */
static void add_clue(Search *search, Clue clue) {
    if (memchr(search->truth, false, search->failing) ||
        !memchr(search->truth, false, search->count))
        return;
    clue.passing = NEW(uint64_t, search->words);
    for (size_t i = 0; i < search->count - search->failing; i++)
        clue.passing[i / 64] |= (uint64_t)search->truth[search->failing + i] << i % 64;
    *LIST_ADD(search->clues) = clue;
}

/* That an axis has one of the listed values, or none of them. */
static const char *membership(const Axis *axis, Strings listed, bool has) {
    const char *name = axis->name;
    if (axis->self->kind == VALUE_BOOLEAN && !axis->has_candidates)
        return arena_format("%s%s", has == text_equal(listed.items[0], "true") ? "" : "!", name);
    if (listed.count == 1)
        return arena_format("%s %s %s", name, has ? "==" : "!=", listed.items[0]);
    return arena_format(has ? "%s in [%s]" : "!(%s in [%s])", name, text_join(listed, ", "));
}

static void add_values(Search *search, uint32_t a) {
    const Axis *axis = &search->evidence->spec->axes[a];
    bool *fails = NEW(bool, axis->count);
    size_t failing = 0;
    for (size_t i = 0; i < search->count; i++) {
        bool *value = &fails[row_of(search, i)->at[a]];
        failing += i < search->failing && !*value;
        search->truth[i] = *value |= i < search->failing;
    }
    bool by_number = axis_is_numeric(axis) && !axis->has_candidates;
    bool list_failing = 2 * failing <= axis->count;
    Strings listed = {0};
    for (uint32_t value = 0; value < axis->count && listed.count <= MOST_LISTED; value++) {
        if (fails[value] != list_failing)
            continue;
        if (!by_number && strpbrk(axis_label(axis, value), "'\\"))
            return;
        *LIST_ADD(listed) = by_number ? variable_spelling(axis->self, value)
                                      : arena_format("'%s'", axis_label(axis, value));
    }
    if (listed.count && listed.count <= MOST_LISTED)
        add_clue(search,
                 (Clue){.holds = membership(axis, listed, list_failing),
                        .negation = membership(axis, listed, !list_failing),
                        .weight = by_number && listed.count > 1 ? LIST_OF_NUMBERS : ONE_AXIS});
}

/* That `numbers` is past the nearest passing value, upwards or downwards. */
static void add_bound(Search *search, const char *text, bool upwards, Clue clue) {
    const int64_t *numbers = search->numbers;
    int64_t edge = numbers[0], bound = 0;
    bool found = false;
    for (size_t i = 0; i < search->failing; i++)
        edge = (numbers[i] < edge) == upwards ? numbers[i] : edge;
    for (size_t i = 0; i < search->count; i++) {
        search->truth[i] = upwards ? numbers[i] >= edge : numbers[i] <= edge;
        if (!search->truth[i] && (!found || (numbers[i] > bound) == upwards))
            bound = numbers[i];
        found |= !search->truth[i];
    }
    clue.holds = arena_format("%s %s %" PRId64, text, upwards ? ">" : "<", bound);
    clue.negation = arena_format("%s %s %" PRId64, text, upwards ? "<=" : ">=", bound);
    add_clue(search, clue);
}

static void add_product(Search *search, const Term *const *factors, size_t count, int weight) {
    Buffer text = {0};
    for (size_t f = 0; f < count; f++) {
        buffer_add_item(&text, " * ", factors[f]->text);
        for (size_t i = 0; i < search->count; i++)
            search->numbers[i] = (f ? search->numbers[i] : 1) * value_of(search, factors[f], i);
    }
    add_bound(search, text.text, true, (Clue){.weight = weight, .compound = count > 1});
    add_bound(search, text.text, false, (Clue){.weight = weight, .compound = count > 1});
}

static bool is_factor(const Term *term) {
    for (uint32_t cell = 0; cell < term->variable->cell_count; cell++)
        if (term->values[cell] < 0 || term->values[cell] > LARGEST_FACTOR)
            return false;
    return true;
}

static bool can_divide(const Term *term) {
    for (uint32_t cell = 0; cell < term->variable->cell_count; cell++)
        if (term->values[cell] <= 0)
            return false;
    return true;
}

static void add_relations(Search *search, const Term *a, const Term *b) {
    static const char *const forms[][2] = {{"%s > %s", "%s <= %s"},
                                           {"%s >= %s", "%s < %s"},
                                           {"%s == %s", "%s != %s"},
                                           {"%s != %s", "%s == %s"},
                                           {"%s %% %s != 0", "%s %% %s == 0"}};
    bool divides = can_divide(b);
    for (size_t form = 0; form < COUNT_OF(forms) - !divides; form++) {
        for (size_t i = 0; i < search->count; i++) {
            int64_t x = value_of(search, a, i), y = value_of(search, b, i);
            const bool truths[] = {x > y, x >= y, x == y, x != y, divides && x % y != 0};
            search->truth[i] = truths[form];
        }
        add_clue(search, (Clue){.holds = arena_format(forms[form][0], a->text, b->text),
                                .negation = arena_format(forms[form][1], a->text, b->text),
                                .weight = form + 1 < COUNT_OF(forms) ? RELATION : REMAINDER,
                                .compound = true});
    }
}

static void add_compounds(Search *search, Terms terms) {
    const Term *end = terms.items + (terms.count < MOST_TERMS ? terms.count : MOST_TERMS);
    for (const Term *a = terms.items; a < end; a++) {
        for (const Term *b = terms.items; b < end; b++) {
            if (a != b)
                add_relations(search, a, b);
            if (b <= a || !is_factor(a) || !is_factor(b))
                continue;
            add_product(search, (const Term *[]){a, b}, 2, PRODUCT);
            for (const Term *c = b + 1; c < end; c++)
                if (is_factor(c))
                    add_product(search, (const Term *[]){a, b, c}, 3, PRODUCT + 2);
        }
    }
}

/* Among equals the earlier clue wins, and the last of a rule becomes its `require`. */
static void add_clues(Search *search) {
    const Spec *spec = search->evidence->spec;
    for (uint32_t a = 0; a < spec->axis_count; a++)
        if (spec->axes[a].self->kind != VALUE_INTEGER)
            add_values(search, a);
    Terms terms = {0};
    for (size_t v = 0; v < spec->variables.count; v++) {
        const Variable *variable = spec->variables.items[v];
        if (variable->kind == VALUE_INTEGER && variable->cell_count > 1)
            *LIST_ADD(terms) = (Term){variable->name, variable, variable->integers};
    }
    size_t integers = terms.count;
    for (size_t i = 0; i < search->evidence->sizes.count; i++)
        *LIST_ADD(terms) = search->evidence->sizes.items[i];
    for (size_t t = 0; t < terms.count; t++)
        add_product(search, (const Term *[]){&terms.items[t]}, 1, t < integers ? ONE_AXIS : SIZE);
    for (uint32_t a = 0; a < spec->axis_count; a++)
        if (spec->axes[a].self->kind == VALUE_INTEGER)
            add_values(search, a);
    if (terms.count)
        add_compounds(search, terms);
}

/* Extends the `depth` chosen clues with later ones. Returns how many make a rule, or 0. */
static size_t choose(Search *search, size_t depth, size_t from, int allowance, bool compound) {
    for (size_t c = from; c < search->clues.count; c++) {
        const Clue *clue = search->chosen[depth] = &search->clues.items[c];
        if (clue->weight > allowance || (compound && clue->compound))
            continue;
        uint64_t any = 0, *left = search->left[depth];
        for (size_t w = 0; w < search->words; w++)
            any |= left[w] = clue->passing[w] & (depth ? search->left[depth - 1][w] : UINT64_MAX);
        size_t found = any ? 0 : depth + 1;
        if (!found && depth + 1 < MOST_CLUES)
            found = choose(search, depth + 1, c + 1, allowance - clue->weight,
                           compound || clue->compound);
        if (found)
            return found;
    }
    return 0;
}

Suggestion suggest_rule(const Evidence *evidence) {
    size_t count = evidence->failing.count + evidence->passing.count, found = 0;
    if (!evidence->failing.count)
        return (Suggestion){0};
    Search search = {.evidence = evidence,
                     .failing = evidence->failing.count,
                     .count = count,
                     .words = evidence->passing.count / 64 + 1,
                     .truth = NEW(bool, count),
                     .numbers = NEW(int64_t, count)};
    for (size_t depth = 0; depth < MOST_CLUES; depth++)
        search.left[depth] = NEW(uint64_t, search.words);
    add_clues(&search);
    for (int allowance = ONE_AXIS; allowance <= HEAVIEST && !found; allowance++)
        found = choose(&search, 0, 0, allowance, false);
    if (!found)
        return (Suggestion){0};
    Buffer when = {0};
    for (size_t i = 0; i + 1 < found; i++)
        buffer_add_item(&when, " && ", search.chosen[i]->holds);
    const Clue *last = search.chosen[found - 1];
    return (Suggestion){when.text ? arena_format("%s && %s", when.text, last->holds) : last->holds,
                        when.text, last->negation};
}
