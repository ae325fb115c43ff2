#include "plan/rows/same_call.h"

#include "base/text.h"
#include "spec/pattern.h"
#include "spec/row.h"

/* SameCall.loose has a bit for each of this many parameters. */
#define LOOSE_BITS 64

/* The `use` rules that changed a row, the last first. */
typedef LIST(const Rule *) Chain;

static Chain chain_of(const Plan *plan, uint32_t row) {
    Chain chain = {0};
    const Reason *reason = &plan->reason_list.items[plan->reasons[row]];
    for (; reason->cause == CAUSE_RULE; reason = &plan->reason_list.items[reason->earlier])
        *LIST_ADD(chain) = &plan->spec->rules.items[reason->rule];
    return chain;
}

/* A bit for each parameter that the rules list in `unused`. */
static uint64_t loose_parameters(Chain chain, const Signature *signature) {
    Strings names = {0};
    for (size_t i = 0; i < signature->parameters.count; i++)
        *LIST_ADD(names) = signature->parameters.items[i].name;
    uint64_t loose = 0;
    for (size_t r = 0; r < chain.count; r++) {
        const Rule *rule = chain.items[r];
        for (size_t i = 0; i < rule->unused.count; i++) {
            const char *name = rule->unused.items[i];
            size_t index = text_index(names, name);
            if (index == NOT_FOUND)
                diag_fatal(rule->unused_at, "no parameter is called '%s' (%s)%s", name,
                           text_list(names), text_suggest(name, names));
            loose |= index < LOOSE_BITS ? UINT64_C(1) << index : 0;
        }
    }
    return loose;
}

static bool is_pointer(const Parameter *parameter) {
    return parameter->type_class == TYPE_POINTER || parameter->type_class == TYPE_CONST_POINTER;
}

/* How two signatures differ, beyond the loose pointees; NULL if they do not. */
static const char *difference(const Signature *from, const Signature *to, uint64_t loose) {
    if (!text_equal(from->result.type, to->result.type))
        return arena_format("the result goes from '%s' to '%s'", from->result.type,
                            to->result.type);
    if (from->parameters.count != to->parameters.count)
        return arena_format("it goes from %zu to %s", from->parameters.count,
                            text_plural(to->parameters.count, "parameter"));
    for (size_t i = 0; i < from->parameters.count; i++) {
        const Parameter *a = &from->parameters.items[i], *b = &to->parameters.items[i];
        bool pointers = is_pointer(a) && is_pointer(b);
        if (text_equal(a->type, b->type) || (pointers && i < LOOSE_BITS && loose >> i & 1))
            continue;
        return arena_format("parameter %zu, '%s', goes from '%s' to '%s'; %s", i + 1, b->name,
                            a->type, b->type,
                            pointers ? "if the target never follows that pointer, list it in "
                                       "the rule's \"unused\""
                                     : "only what an unused pointer points to may change");
    }
    return NULL;
}

/* Without clang the parameters' names are unknown, so any pointee may differ if one may. */
static void leave_to_compiler(Plan *plan, uint32_t row, Chain chain) {
    uint64_t loose = 0;
    for (size_t r = 0; r < chain.count; r++)
        loose |= chain.items[r]->unused.count ? UINT64_MAX : 0;
    *LIST_ADD(plan->same_calls) = (SameCall){row, loose};
}

void same_call_check(Plan *plan, const Entities *entities) {
    const Spec *spec = plan->spec;
    if (spec->kind >= KIND_CLASS && !pattern_exists(&spec->entry))
        return;
    Map warned = {0};
    for (size_t i = 0; i < entities->subjects.count; i++) {
        const Subject *subject = &entities->subjects.items[i];
        Chain chain = chain_of(plan, subject->row);
        if (!chain.count || subject->omitted)
            continue;
        const Instance *target = plan_instance(plan, plan_outcome(plan, subject->row).target);
        const Question *requested = entities_entry(entities, subject->row);
        bool visible =
            spec->kind != KIND_TEXT && context_covers(plan->contexts.list.items[target->context],
                                                      plan->contexts.list.items[subject->context]);
        if (!requested) {
            if (visible && spec->kind != KIND_CLASS)
                leave_to_compiler(plan, subject->row, chain);
            else if (map_add(&warned, chain.items[0]->name))
                diag_warn(chain.items[0]->at,
                          "with --no-clang nothing checks that rule '%s' keeps the signature",
                          chain.items[0]->name);
            continue;
        }
        const Rule *rule = chain.items[0];
        if (!requested->signature || !target->signature) {
            Row row = row_at(spec, subject->row);
            facts_blame_value(plan->facts, &row, UINT32_MAX, requested->error);
            if (map_add(&warned, rule->name))
                diag_warn(rule->at,
                          "rule '%s' may change the signature, which is unknown on the "
                          "row %s: %s",
                          rule->name, row_name(spec, subject->row),
                          requested->error ? requested->error : "its target is no function");
            continue;
        }
        uint64_t loose = loose_parameters(chain, target->signature);
        const char *fault = difference(requested->signature, target->signature, loose);
        if (fault)
            diag_fatal(rule->at, "rule '%s' changes the signature on the row %s: %s", rule->name,
                       row_name(spec, subject->row), fault);
        if (visible && !target->signature->is_variadic)
            *LIST_ADD(plan->same_calls) = (SameCall){subject->row, loose};
    }
}
