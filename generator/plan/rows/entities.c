#include "plan/rows/entities.h"

#include "base/hash.h"
#include "base/text.h"
#include "plan/rows/merge.h"
#include "plan/rows/select.h"
#include "spec/instance.h"
#include "spec/pattern.h"
#include "spec/row.h"

#include <stdlib.h>
#include <string.h>

/* Of more omitted rows than this, only a sample is put to the compiler. */
#define OMITTED_ROWS_ASKED 512

static bool is_merged(const Plan *plan, uint32_t row) {
    Cause cause = plan->reason_list.items[plan->reasons[row]].cause;
    return cause == CAUSE_SAME_HOLES || cause == CAUSE_IGNORED;
}

/* Whether the row is an instance, or a `use` rule gave it one. */
static bool is_subject(const Plan *plan, uint32_t row) {
    RowState state = plan_outcome(plan, row).state;
    return !is_merged(plan, row) && state != ROW_INVALID && state != ROW_OMITTED;
}

/* Cuts `chosen` down to a sample of at most `limit` rows and their targets. A row is taken if it is
 * the first with some value of an axis among the rows that have its reason. */
static void take_sample(const Plan *plan, bool *chosen, size_t limit) {
    const Spec *spec = plan->spec;
    size_t value_count = 0;
    for (uint32_t a = 0; a < spec->axis_count; a++)
        value_count += spec->axes[a].count;
    bool **seen = NEW(bool *, plan->reason_list.count), *sample = NEW(bool, spec->row_count);
    Row row = {{0}};
    for (uint32_t number = 0; number < spec->row_count; number++, row_step(spec, &row, ~0U)) {
        if (!chosen[number] || !limit)
            continue;
        bool **values = &seen[plan->reasons[number]], is_new = false;
        *values = *values ? *values : NEW(bool, value_count);
        for (uint32_t a = 0, first = 0; a < spec->axis_count; first += spec->axes[a++].count) {
            is_new |= !(*values)[first + row.at[a]];
            (*values)[first + row.at[a]] = true;
        }
        if (is_new) {
            sample[number] = sample[plan_outcome(plan, number).target] = true;
            limit--;
        }
    }
    memcpy(chosen, sample, spec->row_count * sizeof *chosen);
}

static uint32_t ask(Entities *entities, Question question) {
    *LIST_ADD(entities->questions) = question;
    return (uint32_t)entities->questions.count - 1;
}

static void ask_about(const Plan *plan, Entities *entities, Subject *subject, Spelling spelling,
                      bool any_served) {
    const Spec *spec = plan->spec;
    Question question = {.kind = ASK_FUNCTION,
                         .context = plan->contexts.list.items[subject->context],
                         .text = spelling.address,
                         .prologue = text_join(spelling.aliases, "\n")};
    if (spec->kind == KIND_TEXT) {
        /* The user's own text is parsed only where a signature depends on it. */
        question.prologue = arena_format("%s\n%s", question.prologue,
                                         spelling.declare ? spelling.declare : spelling.text);
        question.text = any_served ? question.text : NULL;
    }
    if (question.text)
        subject->entry = ask(entities, question);
    if (spec->kind == KIND_CLASS) {
        question.kind = ASK_IDENTITY;
        question.text = spelling.text;
        subject->identity = ask(entities, question);
    } else if (spec->kind != KIND_TEXT) {
        subject->identity = subject->entry;
    }
}

/* The omitted rows whose signatures are wanted, so that a selection does not change how the spec
 * is called; NULL for none. */
static bool *choose_omitted(const Plan *plan) {
    const Spec *spec = plan->spec;
    bool has_entry = spec->kind < KIND_CLASS || pattern_exists(&spec->entry);
    if (!plan->facts->have_clang || spec->kind == KIND_TEXT || !has_entry ||
        !memchr(plan->states, ROW_OMITTED, spec->row_count))
        return NULL;
    bool *chosen = NEW(bool, spec->row_count);
    size_t count = 0;
    for (uint32_t row = 0; row < spec->row_count; row++) {
        chosen[row] = !is_merged(plan, row) && plan_outcome(plan, row).state == ROW_OMITTED;
        count += chosen[row];
    }
    if (count > OMITTED_ROWS_ASKED)
        take_sample(plan, chosen, OMITTED_ROWS_ASKED);
    return chosen;
}

/* An omitted row is not worth a parse of its own, so it is asked only in an existing context that
 * has its headers. */
static void ask_about_omitted(const Plan *plan, Entities *entities, uint32_t row) {
    Context own = select_own_context(plan, row);
    for (uint32_t c = 0; c < plan->contexts.list.count; c++) {
        if (context_covers(plan->contexts.list.items[c], &own)) {
            Subject subject = {row, c, NONE, NONE, true};
            ask_about(plan, entities, &subject, instance_spell(plan->spec, row), false);
            *LIST_ADD(entities->subjects) = subject;
            return;
        }
    }
}

Entities entities_prepare(Plan *plan, size_t limit) {
    const Spec *spec = plan->spec;
    bool *chosen = NEW(bool, spec->row_count);
    size_t count = 0;
    for (uint32_t row = 0; row < spec->row_count; row++) {
        chosen[row] = is_subject(plan, row);
        count += chosen[row];
    }
    plan->sampled = count > limit;
    if (plan->sampled)
        take_sample(plan, chosen, limit / 8);
    Entities entities = {0};
    const bool *omitted = choose_omitted(plan);
    for (uint32_t row = 0; row < spec->row_count; row++) {
        if (omitted && omitted[row])
            ask_about_omitted(plan, &entities, row);
        if (!chosen[row])
            continue;
        Instance *instance = plan_instance(plan, row);
        Spelling *spelling = NEW(Spelling, 1);
        *spelling = instance_spell(spec, row);
        if (instance)
            instance->spelling = spelling;
        Subject subject = {row, instance ? instance->context : select_context(plan, row), NONE,
                           NONE, false};
        if (plan->facts->have_clang)
            ask_about(plan, &entities, &subject, *spelling, count > plan->instances.count);
        *LIST_ADD(entities.subjects) = subject;
    }
    return entities;
}

static const Question *question_at(const Entities *entities, uint32_t index) {
    return index == NONE ? NULL : &entities->questions.items[index];
}

static int compare_rows(const void *row, const void *subject) {
    uint32_t a = *(const uint32_t *)row, b = ((const Subject *)subject)->row;
    return (a > b) - (a < b);
}

const Question *entities_entry(const Entities *entities, uint32_t row) {
    const Subject *subject = bsearch(&row, entities->subjects.items, entities->subjects.count,
                                     sizeof *subject, compare_rows);
    return subject ? question_at(entities, subject->entry) : NULL;
}

static void check_instance(const Plan *plan, uint32_t number, const Question *question) {
    const Spec *spec = plan->spec;
    Row row = row_at(spec, number);
    if (question)
        facts_check_headers(spec, question);
    facts_blame_value(plan->facts, &row, UINT32_MAX, question ? question->error : NULL);
    if (!question)
        return;
    const char *fault = question->error;
    if (question->signature && question->signature->is_kernel != (spec->kind == KIND_KERNEL))
        fault = spec->kind == KIND_KERNEL ? "it is not __global__; use the key \"function\""
                                          : "it is __global__; use the key \"kernel\"";
    if (fault)
        diag_fatal(spec->instance.at, "%s cannot be instantiated, on the row %s: %s",
                   instance_spell(spec, number).text, row_name(spec, number), fault);
}

/* A class's entry may be any expression that compiles. An error inside a header is left to check
 * and to the build, since it may be clang's alone. */
static void check_entry(const Plan *plan, uint32_t number, const Question *entry) {
    const Spec *spec = plan->spec;
    if (spec->kind != KIND_CLASS || !entry || !entry->is_mistake)
        return;
    Row row = row_at(spec, number);
    facts_blame_value(plan->facts, &row, UINT32_MAX, entry->error);
    diag_fatal(spec->entry.at, "the entry %s does not compile, on the row %s: %s", entry->text,
               row_name(spec, number), entry->error);
}

static bool same_compilation(const Context *a, const Context *b) {
    return context_covers(a, b) && context_covers(b, a) &&
           text_equal(text_join(a->flags, "\n"), text_join(b->flags, "\n"));
}

/* A text that is equal for two instances if they would define the same symbols. */
static const char *entity_text(const Plan *plan, const Instance *instance) {
    const Spec *spec = plan->spec;
    const char *context = plan->contexts.texts.keys.items[instance->context];
    bool is_internal = instance->signature && instance->signature->is_internal;
    if (instance->identity)
        return is_internal ? arena_format("%s\n%s", instance->identity, context)
                           : instance->identity;
    Spelling spelling = *instance->spelling;
    /* Without clang, or in the user's own text, a name may mean something else in each context. */
    const char *text =
        arena_format("%s\n%s\n%s\n%s", spelling.text,
                     spelling.address && spec->kind != KIND_CLASS ? spelling.address : "",
                     spelling.declare ? spelling.declare : "", context);
    return hash_hex(text, strlen(text));
}

static bool same_entry(const Plan *plan, const Entities *entities, uint32_t a, uint32_t b) {
    const Question *first = entities_entry(entities, a), *second = entities_entry(entities, b);
    if (first && second && first->identity && second->identity)
        return text_equal(first->identity, second->identity);
    const char *address = instance_spell(plan->spec, a).address;
    return !address || text_equal(address, instance_spell(plan->spec, b).address);
}

/* Lets `first` serve `twin`, which is the same entity. */
static void merge(Plan *plan, const Entities *entities, const Instance *first,
                  const Instance *twin) {
    const Spec *spec = plan->spec;
    if (spec->links_definitions) /* one kernel, with different functions to call */
        return;
    if (!same_compilation(plan->contexts.list.items[first->context],
                          plan->contexts.list.items[twin->context]))
        diag_fatal(spec->instance.at,
                   "the rows %s and %s are one C++ entity with different headers or flags, so the "
                   "linker would keep either; give the template an argument that tells them apart",
                   row_name(spec, first->row), row_name(spec, twin->row));
    if (!same_entry(plan, entities, first->row, twin->row)) /* one class, two of its members */
        return;
    if (plan->states[twin->row] == ROW_BUILT)
        plan_set_state(plan, first->row, ROW_BUILT, 0);
    plan_redirect(plan, twin->row, first->row,
                  plan_reason(plan, 0, CAUSE_SAME_ENTITY, NONE, "it is the same C++ instance"));
    Row row = row_at(spec, twin->row);
    merge_warn(plan, twin->row, &row);
}

/* Without clang, nothing shows whether one spelling in two contexts is one entity. */
static void warn_of_namesakes(const Plan *plan) {
    const Spec *spec = plan->spec;
    if (plan->facts->have_clang || spec->kind == KIND_TEXT || plan->contexts.list.count < 2)
        return;
    Map spellings = {0};
    LIST(const Instance *) firsts = {0};
    for (size_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        const Spelling *spelling = instance->spelling;
        if (!spelling)
            continue;
        size_t first =
            map_intern(&spellings, spec->kind == KIND_CLASS ? spelling->text : spelling->address);
        if (first >= firsts.count) {
            *LIST_ADD(firsts) = instance;
        } else if (firsts.items[first]->context != instance->context) {
            diag_warn(spec->instance.at,
                      "the rows %s and %s are both %s, with different headers or flags; unless "
                      "it is static or a macro renames it, the linker keeps one for both",
                      row_name(spec, firsts.items[first]->row), row_name(spec, instance->row),
                      spelling->text);
            return;
        }
    }
}

void entities_apply(Plan *plan, const Entities *entities) {
    Map texts = {0};
    LIST(const Instance *) firsts = {0};
    for (size_t i = 0; i < entities->subjects.count; i++) {
        const Subject *subject = &entities->subjects.items[i];
        Instance *instance = plan_instance(plan, subject->row);
        const Question *identity = question_at(entities, subject->identity);
        const Question *entry = question_at(entities, subject->entry);
        if (!instance && entry && entry->signature)
            *LIST_ADD(plan->other_calls) =
                (RowCall){subject->row, entry->signature, entry->identity};
        if (!instance)
            continue;
        check_instance(plan, subject->row, identity);
        check_entry(plan, subject->row, entry);
        instance->identity = identity ? identity->identity : NULL;
        instance->signature = entry ? entry->signature : NULL;
        instance->passes_alias = identity && identity->passes_alias;
        instance->is_exported = entry && entry->is_exported;
        instance->is_own_member = entry && entry->is_own_member;
        size_t first = map_intern(&texts, entity_text(plan, instance));
        if (first >= firsts.count)
            *LIST_ADD(firsts) = instance;
        else
            merge(plan, entities, firsts.items[first], instance);
    }
    size_t kept = 0;
    for (size_t i = 0; i < plan->instances.count; i++)
        if (plan->states[plan->instances.items[i].row] != ROW_SERVED)
            plan->instances.items[kept++] = plan->instances.items[i];
    plan->instances.count = kept;
    warn_of_namesakes(plan);
}
