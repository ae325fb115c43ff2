#include "plan/rows/callers.h"

#include "base/text.h"
#include "plan/rows/select.h"
#include "spec/row.h"

/* Each costs every caller a little time. */
#define MOST_UNBUILT_ROWS 4096

typedef struct {
    const Spec *spec;
    uint32_t row;
    Spelling spelling;
} Attempt;

static void spell(void *context) {
    Attempt *attempt = context;
    attempt->spelling = instance_spell(attempt->spec, attempt->row);
}

static Question question_of(const Context *context, QuestionKind kind, const char *text,
                            const Spelling *spelling) {
    return (Question){.kind = kind,
                      .context = context,
                      .text = text,
                      .prologue = text_join(spelling->aliases, "\n")};
}

/* Declaring a class's instantiation completes the class. */
Question callers_question(const Spec *spec, const Context *context, uint32_t row) {
    Attempt attempt = {spec, row, {0}};
    if (diag_catch(spell, &attempt)) /* a `let` may have no value on an invalid row */
        return (Question){0};
    const Spelling *spelling = &attempt.spelling;
    return spec->kind == KIND_CLASS
               ? question_of(context, ASK_IDENTITY,
                             arena_format("char[sizeof(%s)]", spelling->text), spelling)
               : question_of(context, ASK_FUNCTION, spelling->address, spelling);
}

/* The context that is most like a caller's, who has the headers of all and the flags of none. */
static const Context *context_of_callers(const Plan *plan) {
    const Context *best = NULL;
    for (size_t i = 0; i < plan->instances.count; i++) {
        const Context *own = plan->contexts.list.items[plan->instances.items[i].context];
        if (!best || own->flags.count < best->flags.count ||
            (own->flags.count == best->flags.count && own->headers.count > best->headers.count))
            best = own;
    }
    return best;
}

/* A row that fails a static_assert needs no declaration, and a merged one has its twin's. */
static bool wants_declaration(const Plan *plan, uint32_t row, RowState state) {
    Cause cause = plan->reason_list.items[plan->reasons[row]].cause;
    return plan_outcome(plan, row).state == state && cause != CAUSE_STATIC_ASSERT &&
           cause != CAUSE_SAME_HOLES && cause != CAUSE_IGNORED;
}

static void ask(Callers *callers, uint32_t row, Question question) {
    if (!question.text)
        return;
    *LIST_ADD(callers->questions) = question;
    *LIST_ADD(callers->rows) = row;
}

/* An invalid row may not even be C++, so it is declared only on the compiler's word. */
static void list_unbuilt(Plan *plan, const Context *context, Callers *callers) {
    static const RowState states[] = {ROW_OMITTED, ROW_INVALID};
    const Spec *spec = plan->spec;
    bool can_ask = plan->facts->have_clang && spec->kind != KIND_TEXT;
    size_t count = 0;
    for (size_t s = 0; s < (can_ask ? COUNT_OF(states) : 1); s++) {
        for (uint32_t row = 0; row < spec->row_count; row++) {
            if (!wants_declaration(plan, row, states[s]))
                continue;
            plan->has_more_unbuilt = ++count > MOST_UNBUILT_ROWS;
            if (plan->has_more_unbuilt)
                return;
            if (can_ask) {
                ask(callers, row, callers_question(spec, context, row));
                continue;
            }
            Context own = select_own_context(plan, row);
            if (context_covers(context, &own) && !own.flags.count)
                *LIST_ADD(plan->unbuilt) = row;
        }
    }
}

/* Callers have all of the build's architectures, and CUB, for one, puts those into its names. */
static void list_narrowed(const Plan *plan, Callers *callers) {
    Context **widened = NEW(Context *, plan->contexts.list.count);
    bool is_class = plan->spec->kind == KIND_CLASS;
    for (size_t i = 0; i < plan->instances.count; i++) {
        const Instance *instance = &plan->instances.items[i];
        const Context *own = plan->contexts.list.items[instance->context];
        if (!instance->identity || own->architectures.count == plan->architectures.count)
            continue;
        Context **wide = &widened[instance->context];
        if (!*wide) {
            *wide = NEW(Context, 1);
            **wide = *own;
            (*wide)->architectures = plan->architectures;
        }
        const Spelling *spelling = instance->spelling;
        ask(callers, instance->row,
            question_of(*wide, is_class ? ASK_IDENTITY : ASK_FUNCTION,
                        is_class ? spelling->text : spelling->address, spelling));
    }
}

Callers callers_prepare(Plan *plan) {
    const Spec *spec = plan->spec;
    Callers callers = {0};
    if (!spec_has_extern_header(spec) || !plan->instances.count)
        return callers;
    if (!spec->declarations.count)
        list_unbuilt(plan, context_of_callers(plan), &callers);
    list_narrowed(plan, &callers);
    return callers;
}

void callers_apply(Plan *plan, const Callers *callers) {
    const Spec *spec = plan->spec;
    bool has_warned = false;
    for (size_t i = 0; i < callers->rows.count; i++) {
        uint32_t row = callers->rows.items[i];
        const Question *question = &callers->questions.items[i];
        const Instance *instance = plan_instance(plan, row);
        if (question->error || (question->signature && question->signature->is_internal))
            continue;
        if (!instance) {
            *LIST_ADD(plan->unbuilt) = row;
        } else if (!has_warned && !text_equal(question->identity, instance->identity)) {
            has_warned = true;
            diag_warn(spec->instance.at,
                      "the name of %s depends on __CUDA_ARCH_LIST__, and a rule gives the row %s "
                      "fewer architectures than its callers have, so a call through %s_extern.hpp "
                      "does not link; call it through %s.h or %s.hpp",
                      instance->spelling->text, row_name(spec, row), spec->name, spec->name,
                      spec->name);
        }
    }
}
