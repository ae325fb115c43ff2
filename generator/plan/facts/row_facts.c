#include "plan/facts/row_facts.h"

#include "base/text.h"
#include "spec/row.h"

/* Words that no header and no flag of a rule gives another meaning. Plain char has no fixed sign.
 */
#define FIXED_WORDS                                                                                \
    " sizeof alignof std is_same is_integral is_signed is_floating_point is_class value const "    \
    "bool "                                                                                        \
    "short int long signed unsigned float double size_t int8_t int16_t int32_t int64_t uint8_t "   \
    "uint16_t uint32_t uint64_t __half __nv_bfloat16 __nv_fp8_e4m3 __nv_fp8_e5m2 "

/* Such a question is not worth a parse in each setting. */
static bool is_fixed(const Facts *facts, const Question *question) {
    if (question->error || question->context != &facts->base || question->kind == ASK_DEFINED ||
        question->kind == ASK_MACRO)
        return false;
    for (const char *c = question->text; *c;) {
        size_t length = text_word_length(c);
        if (length && !text_is_among(arena_copy(c, length), FIXED_WORDS))
            return false;
        c += length ? length : 1;
    }
    return true;
}

static void make_local(Facts *facts, uint32_t number) {
    if (facts->origins.items[number].local || is_fixed(facts, &facts->questions.items[number]))
        return;
    *LIST_ADD(facts->locals) = number;
    facts->origins.items[number].local = (uint32_t)facts->locals.count;
}

/* Two values that name one thing make rows merge, so they must do that in those rows' settings. */
static void make_twins_local(Facts *facts, const Variable *variable) {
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
            make_local(facts, firsts.items[first]);
            make_local(facts, numbers[cell]);
        }
    }
}

/* Adds the local questions of the settings that have none yet. */
static void ask_in_settings(Facts *facts) {
    size_t count = facts->locals.count;
    for (size_t i = facts->questions.count - facts->shared_count;
         i < facts->settings.list.count * count; i++) {
        Question shared = facts->questions.items[facts->locals.items[i % count]];
        *LIST_ADD(facts->questions) = (Question){.kind = shared.kind,
                                                 .context = facts->settings.list.items[i / count],
                                                 .text = shared.text};
        LIST_ADD(facts->origins);
    }
}

void locals_open_early(Facts *facts) {
    const Spec *spec = facts->spec;
    facts->shared_count = facts->questions.count;
    if (!settings_differ_from_base(spec))
        return;
    for (uint32_t number = 0; number < facts->shared_count; number++)
        if (facts->questions.items[number].kind != ASK_IDENTITY)
            make_local(facts, number);
    for (size_t v = 0; v < spec->variables.count; v++)
        make_twins_local(facts, spec->variables.items[v]);
    if (facts->locals.count)
        facts->early = facts->late = settings_find((Environment){.spec = spec}, 0,
                                                   facts->base.architectures, &facts->settings);
    ask_in_settings(facts);
}

void locals_open_late(Facts *facts) {
    if (!facts->locals.count || !settings_need_facts(facts->spec))
        return;
    facts->late =
        settings_find((Environment){facts->spec, NULL, facts_value, facts},
                      facts->early.layout.axes, facts->base.architectures, &facts->settings);
    ask_in_settings(facts);
}

void locals_compare(Facts *facts) {
    for (size_t i = facts->shared_count; i < facts->questions.count; i++) {
        const Question *local = &facts->questions.items[i];
        uint32_t number = facts->locals.items[(i - facts->shared_count) % facts->locals.count];
        facts->origins.items[number].varies |=
            !local->error && local->value != facts->questions.items[number].value;
    }
}

/* A shared question as it was asked in a row's setting. */
static const Question *in_setting(const Facts *facts, const Partition *partition, size_t number,
                                  const Row *row) {
    uint32_t local = facts->origins.items[number].local;
    if (local)
        number = facts->shared_count + (settings_of_row(partition, row) * facts->locals.count) +
                 local - 1;
    return &facts->questions.items[number];
}

const Question *locals_as_compiled(const Facts *facts, const Question *shared, const Row *row) {
    if (!shared)
        return NULL;
    const Question *own =
        in_setting(facts, &facts->late, (size_t)(shared - facts->questions.items), row);
    return own->headers_failed ? shared : own;
}

uint32_t locals_axes(const Facts *facts, const Variable *variable) {
    const uint32_t *numbers = facts->of_variable[variable->index];
    for (uint32_t cell = 0; numbers && cell < variable->cell_count; cell++)
        if (facts->origins.items[numbers[cell]].local)
            return facts->late.layout.axes;
    return 0;
}

/* The answer of the headers without holes stands in where the row's setting does not parse, as an
 * invalid row's may not. So does that of a type which only other rows declare, if they agree. */
const Question *locals_answer(const Facts *facts, const Question *shared, const Row *row) {
    size_t number = (size_t)(shared - facts->questions.items);
    if (!facts->locals.count)
        return shared;
    const Question *own = in_setting(facts, &facts->early, number, row);
    if (own->is_mistake && own->kind == ASK_INTEGER)
        own = in_setting(facts, &facts->late, number, row);
    bool is_borrowed =
        own->is_mistake && shared->context != &facts->base && !facts->origins.items[number].varies;
    bool stands_in = own->headers_failed ? shared->context == &facts->base : is_borrowed;
    return stands_in && !shared->error ? shared : own;
}
