#include "plan/facts/row_facts.h"

#include "base/text.h"
#include "spec/row.h"

/* Words whose meaning no header or flag of a rule changes. `char` is not among them, since a flag
 * can change its sign. */
#define FIXED_WORDS                                                                                \
    " sizeof alignof std is_same is_integral is_signed is_floating_point is_class value const "    \
    "bool "                                                                                        \
    "short int long signed unsigned float double size_t int8_t int16_t int32_t int64_t uint8_t "   \
    "uint16_t uint32_t uint64_t __half __nv_bfloat16 __nv_fp8_e4m3 __nv_fp8_e5m2 "

bool row_facts_has_fixed_words(const char *text) {
    for (const char *c = text; *c;) {
        size_t length = text_word_length(c);
        if (length && !text_is_among(arena_copy(c, length), FIXED_WORDS))
            return false;
        c += length ? length : 1;
    }
    return true;
}

/* Whether every row context would answer a question alike. */
static bool is_fixed(const Facts *facts, const Question *question) {
    return !question->error && question->context == &facts->base && question->kind != ASK_DEFINED &&
           question->kind != ASK_MACRO && row_facts_has_fixed_words(question->text);
}

static void mark_repeated(Facts *facts, uint32_t number) {
    if (facts->origins.items[number].repeat || is_fixed(facts, &facts->questions.items[number]))
        return;
    *LIST_ADD(facts->repeated) = number;
    facts->origins.items[number].repeat = (uint32_t)facts->repeated.count;
}

/* Rows merge if two values name the same thing, as `long` and `int64_t` may. That must also hold in
 * the rows' own contexts, so the identities of such values are repeated. */
static void repeat_synonyms(Facts *facts, const Variable *variable) {
    const uint32_t *numbers = facts->of_variable[variable->index];
    Map identities = {0};
    LIST(uint32_t) firsts = {0};
    for (uint32_t cell = 0; numbers && cell < variable->cell_count; cell++) {
        const char *identity = facts->questions.items[numbers[cell]].identity;
        if (!identity)
            continue;
        size_t first = map_intern(&identities, identity);
        if (first >= firsts.count) {
            *LIST_ADD(firsts) = numbers[cell];
        } else {
            mark_repeated(facts, firsts.items[first]);
            mark_repeated(facts, numbers[cell]);
        }
    }
}

/* Adds a copy of the repeated questions for each row context that has none yet. */
static void repeat_in_new_contexts(Facts *facts) {
    size_t count = facts->repeated.count;
    for (size_t i = facts->questions.count - facts->shared_count;
         i < facts->row_contexts.list.count * count; i++) {
        Question shared = facts->questions.items[facts->repeated.items[i % count]];
        *LIST_ADD(facts->questions) =
            (Question){.kind = shared.kind,
                       .context = facts->row_contexts.list.items[i / count],
                       .text = shared.text};
        LIST_ADD(facts->origins);
    }
}

void row_facts_ask_early(Facts *facts) {
    const Spec *spec = facts->spec;
    if (!row_contexts_differ_from_base(spec))
        return;
    for (uint32_t number = 0; number < facts->shared_count; number++)
        if (facts->questions.items[number].kind != ASK_IDENTITY)
            mark_repeated(facts, number);
    for (size_t v = 0; v < spec->variables.count; v++)
        repeat_synonyms(facts, spec->variables.items[v]);
    if (facts->repeated.count)
        facts->early = facts->late = row_contexts_find(
            (Environment){.spec = spec}, 0, facts->base.architectures, &facts->row_contexts);
    repeat_in_new_contexts(facts);
}

void row_facts_ask_late(Facts *facts) {
    if (!facts->repeated.count || !row_contexts_need_facts(facts->spec))
        return;
    facts->late = row_contexts_find((Environment){facts->spec, NULL, facts_value, facts},
                                    facts->early.layout.axes, facts->base.architectures,
                                    &facts->row_contexts);
    repeat_in_new_contexts(facts);
}

void row_facts_compare(Facts *facts) {
    for (size_t i = facts->shared_count; i < facts->questions.count; i++) {
        const Question *own = &facts->questions.items[i];
        uint32_t number = facts->repeated.items[(i - facts->shared_count) % facts->repeated.count];
        facts->origins.items[number].varies |=
            !own->error && own->value != facts->questions.items[number].value;
    }
}

/* The copy of shared question `number` in a row's context; itself if it is not repeated. */
static const Question *in_row_context(const Facts *facts, const Partition *partition, size_t number,
                                      const Row *row) {
    uint32_t repeat = facts->origins.items[number].repeat;
    if (repeat)
        number = facts->shared_count +
                 (row_contexts_number(partition, row) * facts->repeated.count) + repeat - 1;
    return &facts->questions.items[number];
}

const Question *row_facts_as_compiled(const Facts *facts, const Question *shared, const Row *row) {
    if (!shared)
        return NULL;
    const Question *own =
        in_row_context(facts, &facts->late, (size_t)(shared - facts->questions.items), row);
    return own->headers_failed ? shared : own;
}

uint32_t row_facts_axes(const Facts *facts, const Variable *variable) {
    const uint32_t *numbers = facts->of_variable[variable->index];
    for (uint32_t cell = 0; numbers && cell < variable->cell_count; cell++)
        if (facts->origins.items[numbers[cell]].repeat)
            return facts->late.layout.axes;
    return 0;
}

/* The rules see the answer of the row's early context, or that of the late one if the question does
 * not compile in the early. The shared answer takes its place in two cases, which let the rules
 * judge a row that they are about to remove:
 * - The row's headers do not parse, and the shared question needed only the base headers.
 * - The question names something that only other rows' headers declare, and they all agree. */
const Question *row_facts_for_rules(const Facts *facts, const Question *shared, const Row *row) {
    size_t number = (size_t)(shared - facts->questions.items);
    if (!facts->repeated.count)
        return shared;
    const Question *own = in_row_context(facts, &facts->early, number, row);
    if (own->is_mistake && own->kind == ASK_INTEGER)
        own = in_row_context(facts, &facts->late, number, row);
    bool is_declared_elsewhere =
        own->is_mistake && shared->context != &facts->base && !facts->origins.items[number].varies;
    bool use_shared = own->headers_failed ? shared->context == &facts->base : is_declared_elsewhere;
    return use_shared && !shared->error ? shared : own;
}
