#include "plan/facts/facts.h"

#include "base/text.h"
#include "plan/facts/known_types.h"
#include "plan/facts/row_facts.h"
#include "spec/row.h"

/* The question for each cell of a variable whose spellings are C++. */
static uint32_t *ask_cells(Facts *facts, const Variable *variable, QuestionKind kind, bool retry) {
    uint32_t *numbers = NEW(uint32_t, variable->cell_count), cell = 0;
    Row row = {{0}};
    do {
        const char *text = variable->spellings[cell];
        size_t number = map_intern(&facts->question_texts, arena_format("%d %s", (int)kind, text));
        if (number == facts->questions.count) {
            *LIST_ADD(facts->questions) =
                (Question){.kind = kind, .context = &facts->base, .text = text};
            LIST_ADD(facts->origins)->row = row_number(facts->spec, &row);
        }
        facts->origins.items[number].retry |= retry;
        numbers[cell++] = (uint32_t)number;
    } while (row_step(facts->spec, &row, variable->axes));
    return numbers;
}

/* Whether the compiler must say what the variable's values name, since two spellings of one thing
 * would give one instance. */
static bool has_meaning(const Spec *spec, const Variable *variable) {
    if (variable->kind != VALUE_TEXT || spec->kind == KIND_TEXT)
        return variable->kind == VALUE_TYPE;
    return spec_has_hole(spec, variable, FIT_WHOLE) || spec_has_hole(spec, variable, FIT_QUALIFIED);
}

Facts *facts_prepare(const Spec *spec, Archs architectures, bool have_clang) {
    Facts *facts = NEW(Facts, 1);
    *facts = (Facts){.spec = spec,
                     .have_clang = have_clang,
                     .base = context_of_row(spec, NULL, NULL, architectures),
                     .of_variable = NEW(uint32_t *, spec->variables.count),
                     .of_fact = NEW(uint32_t *, spec->facts.count),
                     .of_guard = NEW(uint32_t *, spec->facts.count)};
    for (size_t v = 0; have_clang && v < spec->variables.count; v++) {
        const Variable *variable = spec->variables.items[v];
        if (has_meaning(spec, variable))
            facts->of_variable[v] = ask_cells(facts, variable, ASK_IDENTITY, true);
    }
    for (size_t f = 0; f < spec->facts.count; f++) {
        const Fact *fact = &spec->facts.items[f];
        QuestionKind kind = fact->kind == FACT_DEFINED ? ASK_DEFINED
                            : fact->kind == FACT_MACRO ? ASK_MACRO
                                                       : ASK_INTEGER;
        facts->of_fact[f] = ask_cells(facts, fact->question, kind, kind == ASK_INTEGER);
        if (fact->guard)
            facts->of_guard[f] = ask_cells(facts, fact->guard, ASK_INTEGER, true);
    }
    for (size_t i = 0; !have_clang && i < facts->questions.count; i++)
        known_types_answer(&facts->questions.items[i]);
    facts->shared_count = facts->questions.count;
    return facts;
}

void facts_check_headers(const Spec *spec, const Question *question) {
    if (question->headers_failed)
        diag_fatal(spec->includes.count ? spec->includes.items[0].at : spec->at,
                   "clang cannot parse the headers:\n  %s\n"
                   "Add what they need with -I, -D, --std or --clang-arg. %s",
                   question->error,
                   spec->is_hip ? "Name ROCm with --rocm-path, and a libclang of about its age in "
                                  "INSTGEN_LIBCLANG; or use --no-clang."
                                : "If only nvcc can read them, use --no-clang.");
}

/* Reopens the failed questions that this round gives more headers, and says whether there were any.
 * Round 0 adds the spec's headers with holes; round r adds those of rule r - 1 as well. */
static bool retry_round(Facts *facts, size_t round) {
    const Spec *spec = facts->spec;
    if (round && spec->rules.items[round - 1].kind != RULE_INCLUDE)
        return false;
    bool *applies = NEW(bool, spec->rules.count), reopened = false;
    if (round)
        applies[round - 1] = true;
    Contexts contexts = {0};
    for (size_t i = 0; i < facts->questions.count; i++) {
        Question *question = &facts->questions.items[i];
        if (!question->error || !facts->origins.items[i].retry)
            continue;
        Row row = row_at(spec, facts->origins.items[i].row);
        Context wider = context_of_row(spec, &row, applies, facts->base.architectures);
        if (wider.headers.count == facts->base.headers.count)
            continue;
        size_t index = context_intern(&contexts, wider);
        *question = (Question){
            .kind = question->kind, .context = contexts.list.items[index], .text = question->text};
        reopened = true;
    }
    return reopened;
}

bool facts_has_headers_with_holes(const Spec *spec) {
    for (size_t i = 0; i < spec->includes.count; i++)
        if (spec->includes.items[i].axes)
            return true;
    return false;
}

bool facts_retry(Facts *facts) {
    const Spec *spec = facts->spec;
    if (!facts->have_clang)
        return false;
    bool must_parse = !facts->retries && !facts_has_headers_with_holes(spec);
    for (size_t i = 0; must_parse && i < facts->questions.count; i++)
        facts_check_headers(spec, &facts->questions.items[i]);
    while (facts->retries <= spec->rules.count)
        if (retry_round(facts, facts->retries++))
            return true;
    switch (facts->retries++ - spec->rules.count) {
    case 1:
        row_facts_ask_early(facts);
        break;
    case 2:
        row_facts_ask_late(facts);
        break;
    default:
        row_facts_compare(facts);
        return false;
    }
    return true;
}

const Question *facts_shared(const Facts *facts, uint32_t index, const Row *row) {
    uint32_t cell = variable_cell(facts->spec->facts.items[index].question, row);
    return &facts->questions.items[facts->of_fact[index][cell]];
}

const Question *facts_identity(const Facts *facts, const Variable *variable, const Row *row) {
    const uint32_t *numbers = facts->of_variable[variable->index];
    return numbers ? &facts->questions.items[numbers[variable_cell(variable, row)]] : NULL;
}

void facts_blame_value(const Facts *facts, const Row *row, uint32_t axes, const char *error) {
    for (size_t v = 0; v < facts->spec->variables.count; v++) {
        const Variable *variable = facts->spec->variables.items[v];
        const Question *question = facts_identity(facts, variable, row);
        if (!question || !question->error || (variable->axes & ~axes))
            continue;
        if (variable->kind == VALUE_TYPE || (error && text_equal(error, question->error))) {
            facts_check_headers(facts->spec, question);
            diag_fatal(variable->places[row->at[variable->axis]], "'%s' is no %s for %s: %s",
                       question->text, variable->kind == VALUE_TYPE ? "type" : "value",
                       variable->name, question->error);
        }
    }
}

void facts_warn_of_unknown_types(const Facts *facts) {
    for (size_t v = 0; v < facts->spec->variables.count; v++) {
        const Variable *variable = facts->spec->variables.items[v];
        bool plain = variable->kind == VALUE_TYPE && variable->axes == UINT32_C(1)
                                                                           << variable->axis;
        for (uint32_t i = 0; plain && facts->have_clang && i < variable->cell_count; i++) {
            const Question *question = &facts->questions.items[facts->of_variable[v][i]];
            if (question->error)
                diag_warn(variable->places[i], "'%s' is no type, though no built row needs it: %s",
                          question->text, question->error);
        }
    }
}

void facts_warn_of_device_macros(const Facts *facts) {
    Map named = {0};
    for (size_t i = 0; i < facts->questions.count; i++) {
        const Question *question = &facts->questions.items[i];
        if (question->device_only && facts->origins.items[i].consulted &&
            !text_starts_with_any(question->text, "__CUDA_ARCH __HIP_DEVICE __gfx") &&
            map_add(&named, question->text))
            diag_warn(facts->spec->at,
                      "the rules take %s as the device side defines it, but the rows are host "
                      "code, where it is not defined",
                      question->text);
    }
}

/* A size or trait that the rules consulted must keep its value once the rules that it chose have
 * added their headers and flags. A macro need not, since a rule may define it where it is
 * undefined. */
static void check_settled(const Facts *facts, const Fact *fact, const Question *answer,
                          const Question *compiled, const Row *row) {
    if (answer->kind == ASK_INTEGER && !answer->error && !compiled->error &&
        compiled->context != &facts->base && compiled->value != answer->value)
        diag_fatal(fact->at,
                   "%s changes on the row %s with the headers or flags of a rule whose 'when' "
                   "needs a fact; write that 'when' without one",
                   fact->text, row_name(facts->spec, row_number(facts->spec, row)));
}

int64_t facts_value(void *context, uint32_t index, const Row *row) {
    Facts *facts = context;
    const Fact *fact = &facts->spec->facts.items[index];
    uint32_t cell = variable_cell(fact->question, row);
    const Question *question = &facts->questions.items[facts->of_fact[index][cell]];
    const Question *guard =
        fact->guard ? &facts->questions.items[facts->of_guard[index][cell]] : NULL;
    if (facts->repeated.count) {
        const Question *compiled = row_facts_as_compiled(facts, question, row);
        question = row_facts_for_rules(facts, question, row);
        guard = guard ? row_facts_for_rules(facts, guard, row) : NULL;
        check_settled(facts, fact, question, compiled, row);
    }
    if (question->error) {
        facts_check_headers(facts->spec, question);
        facts_blame_value(facts, row, fact->question->axes, question->error);
        diag_fatal(fact->at, "%s has no value on the row %s: %s", fact->text,
                   row_name(facts->spec, row_number(facts->spec, row)), question->error);
    }
    if (guard && guard->value)
        diag_fatal(fact->at,
                   "%s is asked of a class type on the row %s, and std:: says no to every class, "
                   "even __half; test for such a type first, with == or is_same",
                   fact->text, row_name(facts->spec, row_number(facts->spec, row)));
    facts->origins.items[question - facts->questions.items].consulted = true;
    return question->value;
}
