#include "plan/rows/merge.h"

#include "base/hash.h"
#include "base/text.h"
#include "plan/facts/row_facts.h"
#include "spec/pattern.h"
#include "spec/row.h"

#include <string.h>

/* A variable that fills holes. Two of its cells are interchangeable if their classes are equal. */
typedef struct {
    const Variable *variable; /* or just a layout of cells */
    uint32_t *classes;        /* per cell; NULL if no two are equal */
} Hole;

typedef LIST(Hole) Holes;

static const Question *identity_on(const Facts *facts, const Variable *variable, HoleFit fit,
                                   const Row *row) {
    return fit == FIT_TEXT
               ? NULL
               : row_facts_as_compiled(facts, facts_identity(facts, variable, row), row);
}

/* What the values name that no reference could bind to. A hole that takes one takes a copy. */
static Map copied_values(const Plan *plan, const Variable *variable, HoleFit fit, uint32_t axes) {
    Map identities = {0};
    Row row = {{0}};
    do {
        const Question *question = identity_on(plan->facts, variable, fit, &row);
        if (question && question->identity && !question->names_variable)
            map_add(&identities, question->identity);
    } while (variable->kind == VALUE_TEXT && row_step(plan->spec, &row, axes));
    return identities;
}

/* What a value names on a row, or else how it is spelt. */
static const char *class_name(const Facts *facts, const Variable *variable, HoleFit fit,
                              const Map *copied, const Row *row) {
    const char *spelling = variable_spelling(variable, variable_cell(variable, row));
    const Question *question = identity_on(facts, variable, fit, row);
    /* In `const @T@`, `float *` and an alias of it give different types, so they must not merge. */
    bool by_meaning = question && question->identity &&
                      (fit == FIT_WHOLE || (fit == FIT_QUALIFIED && !question->has_declarator &&
                                            !strpbrk(spelling, "*&[(")));
    if (!by_meaning)
        return arena_format("'%s", spelling);
    /* Two equal constants are two arguments for a reference, so only their instances can tell. */
    bool may_be_bound = question->names_variable && !question->is_type &&
                        map_find(copied, question->identity) == NOT_FOUND;
    return may_be_bound ? arena_format("%s %s", question->identity, spelling) : question->identity;
}

/* `fit` is that of the hole which depends most on spelling. */
static Hole classify(const Plan *plan, const Variable *variable, HoleFit fit) {
    const Axis *axis = variable->derivation ? NULL : &plan->spec->axes[variable->axis];
    if (axis && variable == axis->self && variable->integers && !axis->has_candidates)
        return (Hole){variable, NULL};
    Variable *layout = NEW(Variable, 1);
    layout->axes = variable->axes | (fit == FIT_TEXT ? 0 : row_facts_axes(plan->facts, variable));
    variable_lay_out(plan->spec, layout);
    uint32_t *classes = NEW(uint32_t, layout->cell_count), cell = 0;
    Map names = {0}, copied = copied_values(plan, variable, fit, layout->axes);
    Row row = {{0}};
    do {
        classes[cell++] =
            (uint32_t)map_intern(&names, class_name(plan->facts, variable, fit, &copied, &row));
    } while (row_step(plan->spec, &row, layout->axes));
    return (Hole){layout, names.keys.count < layout->cell_count ? classes : NULL};
}

static Holes find_holes(const Plan *plan) {
    const Spec *spec = plan->spec;
    bool *fills = NEW(bool, spec->variables.count);
    HoleFit *fits = NEW(HoleFit, spec->variables.count);
    Holes holes = {0};
    uint32_t labelled = 0;
    Map lets = {0};
    Patterns patterns = spec_patterns(spec);
    for (size_t i = 0; i < patterns.count; i++) {
        for (size_t p = 0; p < patterns.items[i].pieces.count; p++) {
            const Piece *piece = &patterns.items[i].pieces.items[p];
            if (pattern_is_label(piece)) {
                labelled |= UINT32_C(1) << piece->variable->axis;
            } else if (piece->variable && piece->variable->derivation) {
                if (map_add(&lets, piece->variable->name))
                    *LIST_ADD(holes) = classify(plan, piece->variable, FIT_TEXT);
            } else if (piece->variable) {
                uint32_t v = piece->variable->index;
                fills[v] = true;
                fits[v] = piece->fit > fits[v] ? piece->fit : fits[v];
            }
        }
    }
    for (size_t v = 0; v < spec->variables.count; v++)
        if (fills[v])
            *LIST_ADD(holes) = classify(plan, spec->variables.items[v],
                                        spec->kind == KIND_TEXT ? FIT_TEXT : fits[v]);
    for (uint32_t a = 0; a < spec->axis_count; a++) {
        if (labelled >> a & 1) {
            Variable *label = NEW(Variable, 1);
            label->axes = UINT32_C(1) << a;
            variable_lay_out(spec, label);
            LIST_ADD(holes)->variable = label;
        }
    }
    return holes;
}

/* Whether the holes tell all rows apart, as they do in most specs. */
static bool all_differ(const Spec *spec, Holes holes) {
    uint32_t told = 0;
    for (size_t h = 0; h < holes.count; h++)
        told |= holes.items[h].classes ? 0 : holes.items[h].variable->axes;
    for (uint32_t a = 0; a < spec->axis_count; a++)
        if (spec->axes[a].count > 1 && !(told >> a & 1))
            return false;
    return true;
}

static void read_classes(Holes holes, const Row *row, uint32_t *classes) {
    for (size_t h = 0; h < holes.count; h++) {
        uint32_t cell = variable_cell(holes.items[h].variable, row);
        classes[h] = holes.items[h].classes ? holes.items[h].classes[cell] : cell;
    }
}

/* A merged row is compiled as the first one is, so a rule that applies to just one of them has no
 * effect. An `include` rule is exempt if the rows are spelt differently, since its header may only
 * declare one of the spellings. */
static void warn_of_overruled(Plan *plan, uint32_t twin, const Row *row) {
    bool *warned = plan->overruled;
    const Spec *spec = plan->spec;
    for (size_t r = 0; r < spec->rules.count; r++) {
        const Rule *rule = &spec->rules.items[r];
        if (warned[r] || !rule->when || rule->kind == RULE_REQUIRE || rule->kind == RULE_USE)
            continue;
        Row first = row_at(spec, plan->next[twin]);
        bool applies = plan_holds(plan, rule->when, row);
        if (applies == plan_holds(plan, rule->when, &first) ||
            (rule->kind == RULE_INCLUDE &&
             !text_equal(pattern_expand(spec, &spec->instance, row),
                         pattern_expand(spec, &spec->instance, &first))))
            continue;
        warned[r] = true;
        diag_warn(rule->at,
                  "the row %s runs code compiled %s rule '%s', because it is the same C++ instance "
                  "as the row %s; give the template an argument that tells them apart",
                  row_name(spec, twin), applies ? "without" : "with", rule->name,
                  row_name(spec, plan->next[twin]));
    }
}

/* NAME_resolve gives the first row's tied integers, by which a caller may size its launch. */
static void warn_of_lost_integers(Plan *plan, uint32_t twin, const Row *row) {
    bool *warned = plan->lost;
    const Spec *spec = plan->spec;
    for (size_t v = 0; v < spec->variables.count; v++) {
        const Variable *variable = spec->variables.items[v];
        const Axis *axis = &spec->axes[variable->axis];
        if (warned[v] || !variable->integers || !variable->places || !axis->is_cases ||
            axis->unused)
            continue;
        uint32_t own = row->at[variable->axis],
                 first = plan->next[twin] / axis->stride % axis->count;
        warned[v] = variable->integers[own] != variable->integers[first];
        if (warned[v])
            diag_warn(variable->places[own],
                      "%s does not change the instance, so the row %s merges with the row %s, and "
                      "%s_resolve "
                      "gives %s=%s for it; if that is meant, mark the axis \"unused\": true",
                      variable->name, row_name(spec, twin), row_name(spec, plan->next[twin]),
                      spec->name, variable->name, variable_spelling(variable, first));
    }
}

void merge_warn(Plan *plan, uint32_t twin, const Row *row) {
    warn_of_overruled(plan, twin, row);
    warn_of_lost_integers(plan, twin, row);
}

void merge_rows(Plan *plan) {
    const Spec *spec = plan->spec;
    Holes holes = find_holes(plan);
    if (all_differ(spec, holes))
        return;
    /* An open hash table of the first rows. A slot holds the row's number + 1, and above that
     * some bits of its hash, which spare most comparisons. */
    enum { ROW_BITS = 25 };
    size_t slot_count = (size_t)spec->row_count * 2, size = holes.count * sizeof(uint32_t);
    uint32_t *slots = NEW(uint32_t, slot_count), row_mask = (UINT32_C(1) << ROW_BITS) - 1;
    uint32_t *own = NEW(uint32_t, holes.count), *other = NEW(uint32_t, holes.count);
    uint32_t reason = plan_reason(plan, 0, CAUSE_SAME_HOLES, NONE, "it is the same C++ instance");
    Row row = {{0}};
    for (uint32_t number = 0; number < spec->row_count; number++, row_step(spec, &row, ~0U)) {
        if (plan->states[number] != ROW_BUILT)
            continue;
        read_classes(holes, &row, own);
        uint64_t hash = hash_bytes(own, size);
        uint32_t tag = (uint32_t)(hash >> 32) & ~row_mask;
        size_t slot = (size_t)((hash & UINT32_MAX) * slot_count >> 32);
        for (; slots[slot]; slot = slot + 1 < slot_count ? slot + 1 : 0) {
            if ((slots[slot] & ~row_mask) != tag)
                continue;
            Row first = row_at(spec, (slots[slot] & row_mask) - 1);
            read_classes(holes, &first, other);
            if (memcmp(own, other, size) == 0)
                break;
        }
        if (slots[slot]) {
            plan_redirect(plan, number, (slots[slot] & row_mask) - 1, reason);
            merge_warn(plan, number, &row);
        } else {
            slots[slot] = tag | (number + 1);
        }
    }
}
