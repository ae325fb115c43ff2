#include "plan/rows/enums.h"

#include "spec/row.h"

#include <inttypes.h>

const Question *enums_question(const Plan *plan, const Enumerator *enumerator) {
    return facts_shared(plan->facts, enumerator->fact, &(Row){{0}});
}

/* One table serves all rows, so the number must be the same in each row context. */
static int64_t read_number(const Plan *plan, const Axis *axis, const Enumerator *enumerator) {
    Facts *facts = plan->facts;
    const Question *question = enums_question(plan, enumerator);
    if (!facts->have_clang)
        diag_fatal(enumerator->at,
                   "the enumerator %s needs a fact from libclang, which --no-clang forbids",
                   enumerator->text);
    facts_check_headers(plan->spec, question);
    if (question->error)
        diag_fatal(enumerator->at, "'%s' is no enumerator of %s: %s", enumerator->text,
                   axis->enum_type, question->error);
    size_t number = (size_t)(question - facts->questions.items);
    Origin *origin = &facts->origins.items[number];
    if (origin->varies)
        diag_fatal(
            enumerator->at,
            "the number of %s changes with the headers or flags of a rule, so it cannot be a key",
            enumerator->text);
    origin->consulted = true;
    for (size_t copy = facts->shared_count + origin->repeat - 1;
         origin->repeat && copy < facts->questions.count; copy += facts->repeated.count)
        facts->origins.items[copy].consulted = !facts->questions.items[copy].error;
    return question->value;
}

/* Two names for one number are harmless if they select one value, or are the values themselves. */
static void read_axis(const Plan *plan, const Axis *axis) {
    Map numbers = {0};
    LIST(const Enumerator *) firsts = {0};
    for (size_t e = 0; e < axis->enumerators.count; e++) {
        Enumerator *own = &axis->enumerators.items[e];
        own->number = read_number(plan, axis, own);
        size_t place = map_intern(&numbers, arena_format("%" PRId64, own->number));
        if (place >= firsts.count)
            *LIST_ADD(firsts) = own;
        const Enumerator *first = firsts.items[place];
        if (first->value != own->value && !(first->is_value && own->is_value))
            diag_fatal(own->at,
                       "%s and %s are both %" PRId64 ", which cannot select both '%s' and '%s'",
                       first->text, own->text, own->number, axis_label(axis, first->value),
                       axis_label(axis, own->value));
    }
}

void enums_read(const Plan *plan) {
    for (uint32_t a = 0; a < plan->spec->axis_count; a++)
        read_axis(plan, &plan->spec->axes[a]);
}
