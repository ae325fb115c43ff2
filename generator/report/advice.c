#include "report/advice.h"

#include "base/text.h"
#include "probe/session.h"
#include "report/json_output.h"
#include "report/suggest.h"
#include "spec/row.h"
#include "toolchain/arch_patterns.h"
#include "toolchain/gfx.h"

#include <ctype.h>
#include <string.h>

#define NAME_WORDS 4
#define MOST_SIZES 256

/* The size of each type variable that has one in every cell, and more than one in all. */
static Terms ask_sizes(const Pipeline *pipeline) {
    const Plan *plan = pipeline->plan;
    Terms asked = {0}, sizes = {0};
    Questions questions = {0};
    Context context = plan->facts->base; /* one parse is enough for a suggestion */
    context.architectures.count = context.architectures.count ? 1 : 0;
    for (size_t v = 0; v < plan->spec->variables.count; v++) {
        const Variable *variable = plan->spec->variables.items[v];
        bool tied = variable->kind == VALUE_TEXT && plan->spec->axes[variable->axis].is_cases;
        if ((variable->kind != VALUE_TYPE && !tied) || variable->cell_count < 2 ||
            variable->cell_count > MOST_SIZES)
            continue;
        *LIST_ADD(asked) = (Term){arena_format("sizeof(%s)", variable->name), variable, NULL};
        for (uint32_t cell = 0; cell < variable->cell_count; cell++)
            *LIST_ADD(questions) =
                (Question){.kind = ASK_INTEGER,
                           .context = &context,
                           .text = arena_format("sizeof(%s)", variable->spellings[cell])};
    }
    probe_ask(&pipeline->options.probe, questions);
    for (size_t t = 0, next = 0; t < asked.count; t++) {
        Term term = asked.items[t];
        int64_t *values = NEW(int64_t, term.variable->cell_count);
        bool known = true, varies = false;
        for (uint32_t cell = 0; cell < term.variable->cell_count; cell++, next++) {
            values[cell] = questions.items[next].value;
            known &= !questions.items[next].error;
            varies |= values[cell] != values[0];
        }
        term.values = values;
        if (known && varies)
            *LIST_ADD(sizes) = term;
    }
    return sizes;
}

/* Without a suffix or features. */
static const char *plain_name(Arch arch) {
    return arch.gfx ? gfx_name(arch.number) : arena_format("%d", arch.number);
}

/* The architectures on which every row of the failure compiles, as a rule's list.
 * NULL unless that would mend them all. */
static json_t *good_architectures(const Failure *failure) {
    const Hit *first = &failure->items[0];
    Archs archs = session_architectures(first->context);
    for (const Hit *hit = first; hit < first + failure->count; hit++)
        if (hit->fault->on_host || hit->fault->architectures != first->fault->architectures ||
            !text_equal(text_join(arch_spellings(session_architectures(hit->context)), ","),
                        text_join(arch_spellings(archs), ",")))
            return NULL;
    uint64_t good = arch_all(archs) & ~first->fault->architectures;
    Strings list = {0};
    for (size_t a = 0; a < archs.count; a++) {
        Strings from = {0};
        *LIST_ADD(from) = arena_format("%s+", plain_name(archs.items[a]));
        if (arch_allowed(archs, from) == good)
            return json_output_texts(from);
        if (good >> a & 1)
            *LIST_ADD(list) =
                archs.items[a].gfx ? plain_name(archs.items[a]) : arch_name(archs.items[a]);
    }
    return list.count ? json_output_texts(list) : NULL;
}

/* The first words of a static_assert's message, made to differ from the names in `taken`. */
static const char *rule_name(const Fault *fault, Map *taken) {
    const char *message = fault->kind == FAULT_ASSERTION ? fault->message : "";
    message += text_starts_with(message, "static_assert") ? strlen("static_assert") : 0;
    Strings words = text_split(text_to_word(message), "_");
    words.count = words.count < NAME_WORDS ? words.count : NAME_WORDS;
    char *stem = arena_format("%s", words.count ? text_join(words, "-") : "compiles");
    for (char *c = stem; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    const char *name = stem;
    for (size_t number = 2; !map_add(taken, name); number++)
        name = arena_format("%s-%zu", stem, number);
    return name;
}

static json_t *write_rule(const Evidence *evidence, const Failure *failure, Map *names) {
    const Fault *fault = failure->items[0].fault;
    json_t *architectures = good_architectures(failure);
    Suggestion suggestion = suggest_rule(evidence);
    if (!suggestion.require && (!architectures || evidence->passing.count))
        return NULL;
    json_t *when = json_output_text(architectures ? suggestion.failing : suggestion.when);
    json_t *require = json_output_text(architectures ? NULL : suggestion.require);
    json_t *why = json_output_text(fault->kind == FAULT_ASSERTION ? fault->message : NULL);
    return json_pack("{s:s, s:o*, s:o*, s:o*, s:o*}", "name", rule_name(fault, names), "when", when,
                     "architectures", architectures, "require", require, "why", why);
}

json_t **advice_rules(const Pipeline *pipeline, const Failures *failures) {
    const Plan *plan = pipeline->plan;
    const Spec *spec = plan->spec;
    json_t **rules = NEW(json_t *, failures->list.count);
    if (!failures->list.count)
        return rules;
    /* A `require` sees rows as requested, so a served row fails or passes with its target. */
    RowNumbers doubtful = {0};
    Evidence evidence = {.spec = spec, .sizes = ask_sizes(pipeline)};
    bool *marked = NEW(bool, spec->row_count);
    for (size_t i = 0; i < failures->rows.count; i++)
        marked[failures->rows.items[i]] = failures->trials.list.items[i].faults.count != 0;
    for (uint32_t row = 0; row < spec->row_count; row++) {
        Outcome outcome = plan_outcome(plan, row);
        if (marked[outcome.target])
            *LIST_ADD(doubtful) = row;
        else if (outcome.state == ROW_BUILT || outcome.state == ROW_SERVED)
            *LIST_ADD(evidence.passing) = row_at(spec, row);
    }
    Map names = {0};
    for (size_t r = 0; r < spec->rules.count; r++)
        map_add(&names, spec->rules.items[r].name);
    for (size_t f = 0; f < failures->list.count; f++) {
        const Failure *failure = &failures->list.items[f];
        for (size_t i = 0; i < failures->rows.count; i++)
            marked[failures->rows.items[i]] = false;
        for (size_t i = 0; i < failure->count; i++)
            marked[failure->items[i].row] = true;
        evidence.failing.count = 0;
        for (size_t i = 0; i < doubtful.count; i++)
            if (marked[plan_outcome(plan, doubtful.items[i]).target])
                *LIST_ADD(evidence.failing) = row_at(spec, doubtful.items[i]);
        rules[f] = write_rule(&evidence, failure, &names);
    }
    return rules;
}
