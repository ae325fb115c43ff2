#include "audit/report/budgets.h"

#include "audit/report/blame.h"
#include "base/text.h"

#include <stdlib.h>

static const struct {
    const char *option;
    const char *total; /* its key in "totals" */
    const char *what;
    bool is_count;
} kinds[BUDGET_KINDS] = {
    [BUDGET_KERNELS] = {"--max-kernels", "kernels", "kernels", true},
    [BUDGET_BYTES] = {"--max-bytes", "stored_bytes", "stored bytes", false},
    [BUDGET_CODE_BYTES] = {"--max-code-bytes", "code_bytes", "bytes of kernel code", false},
    [BUDGET_HOST_BYTES] = {"--max-host-bytes", "host_code_bytes", "bytes of host templates", false},
    [BUDGET_DUPLICATES] = {"--max-duplicates", "duplicates", "needless copies of kernels", true},
    [BUDGET_GROWTH] = {"--max-growth", NULL, "bytes of growth", false},
    [BUDGET_TOTAL_BYTES] = {"--max-total-bytes", "total_bytes", "bytes stored or kept as data",
                            false},
    [BUDGET_TOTAL_GROWTH] = {"--max-total-growth", NULL, "bytes of growth", false}};

const char *budget_option(BudgetKind kind) {
    return kinds[kind].option;
}

bool budget_is_growth(BudgetKind kind) {
    return !kinds[kind].total;
}

Budget budget_parse(BudgetKind kind, const char *text) {
    Budget budget = {.kind = kind};
    if (kinds[kind].is_count) {
        int64_t count;
        if (!text_to_integer(text, &count) || count < 0)
            diag_fatal(NOWHERE, "%s takes a number from 0 up, not '%s'", kinds[kind].option, text);
        budget.limit = (uint64_t)count;
    } else if (budget_is_growth(kind) && text_ends_with(text, "%")) {
        char *end;
        budget.percent = strtod(text, &end);
        if (end == text || !text_equal(end, "%") || !(budget.percent >= 0 && budget.percent <= 1e6))
            diag_fatal(NOWHERE, "%s takes a share such as 5%%, or a size, not '%s'",
                       kinds[kind].option, text);
    } else if (!text_to_size(text, &budget.limit)) {
        diag_fatal(NOWHERE, "%s takes a size such as 200M, not '%s'", kinds[kind].option, text);
    }
    return budget;
}

/* The growth of the stored device code and the host's templates together, and perhaps of data. */
static double growth_of(const json_t *report, bool with_data, double *before) {
    double growth = 0;
    bool has_data = false;
    foreach (change, json_object_get(report, "changes")) {
        bool is_data = text_equal(document_text(change, "kind"), "data");
        has_data |= is_data;
        if (is_data ? with_data : text_equal(document_text(change, "kind"), "total")) {
            growth += document_number(change, "stored_bytes_change");
            *before += document_number(change, "stored_bytes") -
                       document_number(change, "stored_bytes_change");
        }
    }
    if (with_data && !has_data)
        diag_fatal(NOWHERE, "--max-total-growth needs a baseline that has measured the code kept "
                            "as data; save it again");
    return growth > 0 ? growth : 0;
}

static const char *blame(const json_t *report, BudgetKind kind) {
    foreach (finding, json_object_get(report, "findings"))
        if (kind == BUDGET_DUPLICATES && text_equal(document_text(finding, "kind"), "duplicate"))
            return arena_format("the dearest: %s", document_text(finding, "name"));
    foreach (change, json_object_get(report, "changes"))
        if (kind >= BUDGET_TOTAL_BYTES && text_equal(document_text(change, "kind"), "data") &&
            document_number(change, "stored_bytes_change") > 0)
            return arena_format("the code kept as data grew by %s",
                                document_bytes(document_number(change, "stored_bytes_change")));
    return blame_sizes(report);
}

void budgets_report(json_t *report, Budgets budgets) {
    json_t *list = document_list(report, "budgets");
    for (size_t i = 0; i < budgets.count; i++) {
        Budget budget = budgets.items[i];
        const char *total = kinds[budget.kind].total;
        double before = 0;
        uint64_t actual =
            (uint64_t)(total ? document_number(json_object_get(report, "totals"), total)
                             : growth_of(report, budget.kind == BUDGET_TOTAL_GROWTH, &before));
        double allowed = before * budget.percent / 100;
        uint64_t limit = budget.limit + (uint64_t)(allowed < 0x1p62 ? allowed : 0x1p62);
        json_t *entry = document_add_named(list, kinds[budget.kind].option);
        document_set_count(entry, "limit", limit);
        document_set_count(entry, "actual", actual);
        document_set_text(entry, "state", actual > limit ? "exceeded" : "met");
        if (actual <= limit)
            continue;
        const char *cause = blame(report, budget.kind);
        document_set_text(entry, "message",
                          arena_format("%s %s, where %s allows %s%s%s", text_count(actual),
                                       kinds[budget.kind].what, kinds[budget.kind].option,
                                       text_count(limit), cause ? "; " : "", cause ? cause : ""));
    }
}
