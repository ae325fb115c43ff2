/* Limits on a report's totals, for CI. */
#ifndef INSTGEN_AUDIT_REPORT_BUDGETS_H
#define INSTGEN_AUDIT_REPORT_BUDGETS_H

#include "audit/report/document.h"

typedef enum {
    BUDGET_KERNELS,
    BUDGET_BYTES,
    BUDGET_CODE_BYTES,
    BUDGET_HOST_BYTES,
    BUDGET_DUPLICATES,
    BUDGET_GROWTH,
    BUDGET_TOTAL_BYTES,
    BUDGET_TOTAL_GROWTH,
    BUDGET_KINDS
} BudgetKind;

typedef struct {
    BudgetKind kind;
    uint64_t limit;
    double percent; /* of the baseline's bytes, which growth may have on top of `limit` */
} Budget;

typedef LIST(Budget) Budgets;

/* The option that sets a budget: "--max-kernels". */
const char *budget_option(BudgetKind kind);
/* Whether a budget limits the change from a baseline. */
bool budget_is_growth(BudgetKind kind);
/* Reads an option's value. A bad one is fatal. */
Budget budget_parse(BudgetKind kind, const char *text);
/* Adds "budgets". One that is exceeded has a "message". */
void budgets_report(json_t *report, Budgets budgets);

#endif
