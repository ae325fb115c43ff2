#include "emit/assertions.h"

#include "base/text.h"
#include "emit/signature.h"
#include "plan/facts/known_types.h"
#include "plan/facts/row_facts.h"
#include "spec/instance.h"
#include "spec/row.h"
#include "toolchain/flags.h"

#include <inttypes.h>

/* Compilers limit the arguments of a call, so one assertion names at most this many instances. */
#define LARGEST_GROUP 128

/* Instances with one signature. */
typedef struct {
    const Signature *signature;
    Strings addresses;
} Group;

/* What is known of a unit while facts are given to it. */
typedef struct {
    Row row;        /* any row with the unit's headers and flags */
    bool *asserted; /* per shared question */
} Host;

typedef struct {
    const Plan *plan;
    LIST(Assertions) files; /* the units, and then the files of checks */
    Host *hosts;            /* per unit */
    bool *placed;           /* per question: whether the best unit for it has been looked for */
    bool has_gaps;
} Collector;

static Host *hosts_of(const Plan *plan) {
    uint32_t *rows = NEW(uint32_t, plan->contexts.list.count);
    for (size_t i = 0; i < plan->instances.count; i++)
        rows[plan->instances.items[i].context] = plan->instances.items[i].row;
    Host *hosts = NEW(Host, plan->units.count);
    for (size_t u = 0; u < plan->units.count; u++)
        hosts[u] = (Host){row_at(plan->spec, rows[plan->units.items[u].context]),
                          NEW(bool, plan->facts->shared_count)};
    return hosts;
}

static void assert_answer(Assertions *assertions, const Question *answer) {
    if (answer->kind == ASK_INTEGER)
        map_add(&assertions->facts,
                arena_format("%s == %s", answer->text, instance_integer(answer->value)));
    else
        *LIST_ADD(assertions->macros) = answer;
}

/* Returns false if this unit cannot assert the answer: it has another, or lacks the headers. */
static bool add_answer(Collector *collector, uint32_t unit, const Question *shared,
                       const Question *answer) {
    const Facts *facts = collector->plan->facts;
    Host *host = &collector->hosts[unit];
    const Question *own = row_facts_as_compiled(facts, shared, &host->row);
    if (own->error || own->value != answer->value)
        return false;
    bool *asserted = &host->asserted[shared - facts->questions.items];
    if (*asserted)
        return true;
    if (!context_covers(collector->files.items[unit].context, own->context))
        return false;
    *asserted = true;
    assert_answer(&collector->files.items[unit], own);
    return true;
}

/* Only the real compiler knows all that a flag outside the table does to the reserved macros. */
static bool needs_own_flags(const Question *answer) {
    Flags flags = flags_parse(flags_driver(answer->context->is_cuda), answer->context->flags);
    return answer->kind != ASK_INTEGER && answer->text[0] == '_' &&
           flags_find(flags, FLAG_IS_UNKNOWN);
}

/* This costs a compile of the headers, which a fact about built-in types is not worth. */
static void add_check(Collector *collector, const Question *answer) {
    if (answer->kind == ASK_INTEGER && row_facts_has_fixed_words(answer->text))
        return;
    size_t file = collector->plan->units.count;
    while (file < collector->files.count && collector->files.items[file].context != answer->context)
        file++;
    if (file == collector->files.count)
        LIST_ADD(collector->files)->context = answer->context;
    assert_answer(&collector->files.items[file], answer);
}

/* Gives an answer to the first unit with the row context that it came from, since only that sees
 * every edit; or else to the first that can take it; or else to a file of checks. */
static void place_answer(Collector *collector, const Question *shared, const Question *answer) {
    const Plan *plan = collector->plan;
    for (uint32_t unit = 0; unit < plan->units.count; unit++)
        if (row_facts_as_compiled(plan->facts, shared, &collector->hosts[unit].row) == answer &&
            add_answer(collector, unit, shared, answer))
            return;
    collector->has_gaps = true;
    for (uint32_t unit = 0; unit < plan->units.count && !needs_own_flags(answer); unit++)
        if (add_answer(collector, unit, shared, answer))
            return;
    add_check(collector, answer);
}

/* The facts of a row go to its unit, and to another if it has none or is of another row context. */
static void add_row_facts(Collector *collector, const Row *row, uint32_t unit) {
    const Facts *facts = collector->plan->facts;
    for (uint32_t f = 0; f < facts->spec->facts.count; f++) {
        const Question *shared = facts_shared(facts, f, row),
                       *answer = row_facts_for_rules(facts, shared, row);
        size_t number = (size_t)(answer - facts->questions.items);
        if (!facts->origins.items[number].consulted)
            continue;
        if (unit != NONE && add_answer(collector, unit, shared, answer) &&
            row_facts_as_compiled(facts, shared, &collector->hosts[unit].row) == answer)
            continue;
        if (!collector->placed[number])
            place_answer(collector, shared, answer);
        collector->placed[number] = true;
    }
}

static void add_aliases(Assertions *assertions, const Spelling *spelling) {
    for (size_t i = 0; i < spelling->aliases.count; i++)
        map_add(&assertions->aliases, spelling->aliases.items[i]);
}

static void add_same(Assertions *assertions, const char *a, const char *b, bool are_types) {
    assertions->needs_identity |= !are_types;
    map_add(&assertions->facts, are_types
                                    ? arena_format("std::is_same<%s, %s>{}", a, b)
                                    : arena_format("std::is_same<decltype(instgen_identity<%s>()), "
                                                   "decltype(instgen_identity<%s>())>{}",
                                                   a, b));
}

static void add_same_entity(const Plan *plan, Assertions *assertions, uint32_t twin) {
    Spelling a = instance_spell(plan->spec, twin), b = instance_spell(plan->spec, plan->next[twin]);
    if (plan->spec->kind == KIND_TEXT || text_equal(a.text, b.text))
        return;
    add_aliases(assertions, &a);
    add_aliases(assertions, &b);
    if (plan->spec->kind == KIND_CLASS)
        add_same(assertions, a.text, b.text, true);
    else
        map_add(&assertions->facts,
                arena_format("std::is_same<std::integral_constant<decltype(%s), %s>, "
                             "std::integral_constant<decltype(%s), %s>>{}",
                             a.address, a.address, b.address, b.address));
}

/* Returns whether the twin's own context could part the two rows unseen. */
static bool add_same_holes(const Plan *plan, Assertions *assertions, uint32_t twin) {
    bool has_gaps = false;
    const Facts *facts = plan->facts;
    Row row = row_at(plan->spec, twin), first = row_at(plan->spec, plan->next[twin]);
    for (size_t v = 0; v < plan->spec->variables.count; v++) {
        const Variable *variable = plan->spec->variables.items[v];
        const Question *a =
            row_facts_as_compiled(facts, facts_identity(facts, variable, &row), &first);
        const Question *b =
            row_facts_as_compiled(facts, facts_identity(facts, variable, &first), &first);
        has_gaps |= a != row_facts_as_compiled(facts, facts_identity(facts, variable, &row), &row);
        if (a != b && a->identity && b->identity && text_equal(a->identity, b->identity) &&
            context_covers(assertions->context, a->context)) {
            add_same(assertions, a->text, b->text, variable->kind == VALUE_TYPE);
            if (!a->is_type && (a->names_variable || b->names_variable)) /* it is no reference */
                add_same_entity(plan, assertions, twin);
        }
    }
    return has_gaps;
}

static bool add_merge(const Plan *plan, Assertions *assertions, uint32_t row) {
    Cause cause = plan->reason_list.items[plan->reasons[row]].cause;
    if (cause == CAUSE_SAME_ENTITY)
        add_same_entity(plan, assertions, row);
    return cause == CAUSE_SAME_HOLES && add_same_holes(plan, assertions, row);
}

static uint32_t unit_of(const Plan *plan, uint32_t row) {
    const Instance *instance = plan_instance(plan, plan_outcome(plan, row).target);
    return instance ? instance->unit : NONE;
}

/* Callers pass arguments as the signatures were, and a specialization can change that of one row
 * alone, so every instance is asserted. */
static void add_signatures(const Plan *plan, const Unit *unit, Assertions *assertions) {
    LIST(Group) groups = {0};
    for (size_t i = 0; plan->spec->kind != KIND_TEXT && i < unit->instances.count; i++) {
        const Instance *instance = &plan->instances.items[unit->instances.items[i]];
        const Signature *signature = instance->signature;
        if (!signature || !signature_suits_c(signature))
            continue;
        size_t place = groups.count;
        while (place && groups.items[place - 1].signature != signature)
            place--;
        if (!place || groups.items[place - 1].addresses.count == LARGEST_GROUP) {
            *LIST_ADD(groups) = (Group){.signature = signature};
            place = groups.count;
        }
        *LIST_ADD(groups.items[place - 1].addresses) = instance->spelling->address;
    }
    for (size_t g = 0; g < groups.count; g++)
        *LIST_ADD(assertions->signatures) = signature_fact(
            text_join(groups.items[g].addresses, ",\n    "), groups.items[g].signature);
}

Assertions *assertions_collect(const Plan *plan, bool *has_gaps) {
    const Spec *spec = plan->spec;
    Collector collector = {plan, .hosts = hosts_of(plan),
                           .placed = NEW(bool, plan->facts->questions.count)};
    for (size_t u = 0; u < plan->units.count; u++)
        LIST_ADD(collector.files)->context =
            plan->contexts.list.items[plan->units.items[u].context];
    Row row = {{0}};
    for (uint32_t number = 0; number < spec->row_count; number++, row_step(spec, &row, ~0U)) {
        uint32_t unit = unit_of(plan, number);
        add_row_facts(&collector, &row, unit);
        if (unit < collector.files.count)
            collector.has_gaps |= add_merge(plan, &collector.files.items[unit], number);
    }
    LIST_ADD(collector.files);
    Assertions *files = collector.files.items;
    for (size_t i = 0; i < plan->same_calls.count; i++) {
        const SameCall *call = &plan->same_calls.items[i];
        uint32_t unit = unit_of(plan, call->row);
        if (unit == NONE)
            continue;
        *LIST_ADD(files[unit].calls) = call;
        Spelling requested = instance_spell(spec, call->row);
        add_aliases(&files[unit], &requested);
    }
    for (size_t u = 0; u < plan->units.count; u++)
        add_signatures(plan, &plan->units.items[u], &files[u]);
    *has_gaps = collector.has_gaps;
    return files;
}

Merges assertions_of_jit_merges(const Plan *plan) {
    Merges merges = {0};
    Assertions *of_context = NEW(Assertions, plan->contexts.list.count);
    for (uint32_t row = 0; plan->facts->have_clang && row < plan->spec->row_count; row++) {
        Outcome outcome = plan_outcome(plan, row);
        if (outcome.state != ROW_JIT || outcome.target == row)
            continue;
        uint32_t context = plan_instance(plan, outcome.target)->context;
        Assertions *assertions = &of_context[context];
        assertions->context = plan->contexts.list.items[context];
        size_t known = assertions->facts.keys.count;
        if (assertions->context->architectures.count > 1)
            add_merge(plan, assertions, row);
        for (size_t i = known; i < assertions->facts.keys.count; i++) {
            const char *condition = assertions->facts.keys.items[i];
            if (row_facts_has_fixed_words(condition))
                continue;
            *LIST_ADD(merges.twins) = row;
            *LIST_ADD(merges.questions) =
                (Question){.kind = ASK_INTEGER,
                           .context = assertions->context,
                           .text = condition,
                           .prologue = text_join(assertions->aliases.keys, "\n")};
        }
    }
    return merges;
}

void assertions_fill_scope(const Plan *plan, const Assertions *assertions, Scope *scope) {
    scope_set_flag(scope, "asserts", assertions->facts.keys.count || assertions->macros.count);
    scope_set_strings(scope, "signatures", assertions->signatures);
    scope_set_strings(scope, "facts", assertions->facts.keys);
    scope_set_strings(scope, "fact_headers",
                      plan->facts->have_clang ? (Strings){0}
                                              : known_types_headers(assertions->facts.keys));
    scope_set(scope, "macros", NULL);
    for (size_t i = 0; i < assertions->macros.count; i++) {
        const Question *question = assertions->macros.items[i];
        Scope *macro = scope_add(scope, "macros");
        scope_set(macro, "macro", question->text);
        scope_set_flag(macro, "on_device",
                       (plan->spec->is_cuda || plan->spec->is_hip) &&
                           (!question->context->on_host || question->device_only));
        scope_set_flag(macro, "defined", question->kind == ASK_MACRO || question->value);
        scope_set(macro, "value",
                  question->kind == ASK_MACRO ? instance_integer(question->value) : NULL);
    }
    scope_set(scope, "calls", NULL);
    for (size_t i = 0; i < assertions->calls.count; i++) {
        const SameCall *same = assertions->calls.items[i];
        Scope *call = scope_add(scope, "calls");
        scope_set(call, "loose", arena_format("0x%" PRIx64, same->loose));
        scope_set(call, "requested", instance_spell(plan->spec, same->row).address);
        scope_set(call, "target",
                  plan_instance(plan, plan_outcome(plan, same->row).target)->spelling->address);
        scope_set(call, "message",
                  arena_format("instgen: a use rule of %s changes the signature of the row %s",
                               plan->spec->name, row_name(plan->spec, same->row)));
    }
}
