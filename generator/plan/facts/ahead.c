#include "plan/facts/ahead.h"

#include "base/text.h"
#include "plan/rows/callers.h"
#include "spec/instance.h"
#include "spec/row.h"

/* Beyond these, the questions that prove needless could cost more than a second parse. */
#define LARGEST_PRODUCT 65536
#define MOST_ROWS 2048

static bool has_rule(const Spec *spec, RuleKind kind) {
    for (size_t r = 0; r < spec->rules.count; r++)
        if (spec->rules.items[r].kind == kind)
            return true;
    return false;
}

/* The questions are those of plan/rows/entities.c. */
static void add_rows(const Facts *facts, Questions *questions) {
    const Spec *spec = facts->spec;
    LIST(uint32_t) rows = {0};
    Row row = {{0}};
    for (uint32_t number = 0; number < spec->row_count; number++, row_step(spec, &row, ~0U))
        if (rows.count <= MOST_ROWS && !row_contexts_is_removed(spec, &row))
            *LIST_ADD(rows) = number;
    bool may_differ = has_rule(spec, RULE_FLAGS) || has_rule(spec, RULE_ARCHITECTURES);
    for (size_t i = 0; rows.count <= MOST_ROWS && i < rows.count; i++) {
        Spelling spelling = instance_spell(spec, rows.items[i]);
        Question question = {.kind = ASK_FUNCTION,
                             .need = may_differ ? NEED_POSSIBLE : NEED_LIKELY,
                             .context = &facts->base,
                             .text = spelling.address,
                             .prologue = text_join(spelling.aliases, "\n")};
        if (question.text)
            *LIST_ADD(*questions) = question;
        question.kind = ASK_IDENTITY;
        question.text = spelling.text;
        if (spec->kind == KIND_CLASS)
            *LIST_ADD(*questions) = question;
    }
}

/* NAME_extern.hpp declares the functions that a `require` removes. */
static void add_removed_rows(const Facts *facts, Questions *questions) {
    const Spec *spec = facts->spec;
    Row row = {{0}};
    for (uint32_t number = 0; number < spec->row_count; number++, row_step(spec, &row, ~0U)) {
        if (!row_contexts_is_removed(spec, &row))
            continue;
        Question question = callers_question(spec, &facts->base, number);
        question.need = NEED_POSSIBLE;
        if (question.text)
            *LIST_ADD(*questions) = question;
    }
}

Questions ahead_questions(const Facts *facts) {
    const Spec *spec = facts->spec;
    Questions questions = {0};
    /* With holes in some headers, the others need not parse on their own. */
    if (!facts->have_clang || facts_has_headers_with_holes(spec))
        return questions;
    for (size_t i = 0; i < facts->questions.count; i++)
        *LIST_ADD(questions) = facts->questions.items[i];
    if (spec->kind != KIND_TEXT && spec->row_count <= LARGEST_PRODUCT &&
        !has_rule(spec, RULE_INCLUDE))
        add_rows(facts, &questions);
    if (spec->kind == KIND_FUNCTION && spec->row_count <= MOST_ROWS && !spec->declarations.count)
        add_removed_rows(facts, &questions);
    return questions;
}
