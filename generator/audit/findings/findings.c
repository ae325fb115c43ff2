#include "audit/findings/findings.h"

#include "audit/read/instances.h"

#include <math.h>
#include <stdlib.h>

Finding *findings_add(Findings *findings, const char *kind, const char *name) {
    Finding *finding = *LIST_ADD(findings->list) = NEW(Finding, 1);
    finding->inventory = findings->inventory;
    finding->entry = json_object();
    document_set_text(finding->entry, "name", name);
    document_set_text(finding->entry, "kind", kind);
    document_set_text(finding->entry, "message", "");
    document_list(finding->entry, "items");
    return finding;
}

void finding_say(Finding *finding, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    document_set_text(finding->entry, "message", arena_vformat(format, arguments));
    va_end(arguments);
}

void finding_add_item(Finding *finding, const char *item) {
    document_append(finding->entry, "items", item);
}

void finding_add_unit(Finding *finding, size_t unit) {
    map_add(&finding->sources, finding->inventory->units.items[unit].name);
}

void finding_claim_share(Finding *finding, size_t share) {
    do
        *LIST_ADD(finding->claims) = (Claim){share, 1};
    while ((share = finding->inventory->shares.items[share].in_ptx));
}

void finding_claim_copy(Finding *finding, const Copy *copy) {
    finding_claim_share(finding, copy->share);
    if (copy->image)
        finding_add_unit(finding, copy->image->unit);
    else
        map_add(&finding->sources, finding->inventory->objects.items[copy->object].name);
}

void finding_claim_instance(Finding *finding, size_t instance, const bool *is_left_out) {
    const AuditInstance *claimed = &finding->inventory->instances.items[instance];
    for (size_t i = 0; i < claimed->copies.count; i++) {
        const Copy *copy = instances_copy(finding->inventory, claimed, i);
        if (!is_left_out || !is_left_out[copy->object])
            finding_claim_copy(finding, copy);
    }
}

void finding_claim_image(Finding *finding, const Image *image, double part) {
    for (size_t i = 0; i < image->share_count; i++)
        *LIST_ADD(finding->claims) = (Claim){image->first_share + i, part};
    finding_add_unit(finding, image->unit);
}

/* What a finding saves of what is left. `taken` is the part of each share that has gone. */
static Cost saving_of(const Finding *finding, const double *taken) {
    Cost saving = {0};
    double bytes = 0;
    for (size_t i = 0; i < finding->claims.count; i++) {
        Claim claim = finding->claims.items[i];
        const Share *share = &finding->inventory->shares.items[claim.share];
        bytes += (double)share->bytes * (1 - taken[claim.share]) * claim.part;
        if (claim.part >= 1 && taken[claim.share] < 1)
            cost_add(&saving, (Cost){.kernels = share->is_kernel, .code_bytes = share->code_bytes});
    }
    saving.stored_bytes = (uint64_t)round(bytes);
    return saving;
}

typedef struct {
    const Finding *finding;
    size_t order;
    uint64_t bytes; /* at most what it saves: others may have taken some since this was found */
} Candidate;

/* The best comes last. */
static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? 1 : -1;
    return (a->order < b->order) - (a->order > b->order);
}

static void accept(json_t *list, const Finding *finding, Cost saving, double *taken) {
    document_set_count(finding->entry, "saving_kernels", saving.kernels);
    document_set_count(finding->entry, "saving_code_bytes", saving.code_bytes);
    document_set_count(finding->entry, "saving_bytes", saving.stored_bytes);
    document_list(finding->entry, "sources");
    for (size_t i = 0; i < finding->sources.keys.count; i++)
        document_append(finding->entry, "sources", finding->sources.keys.items[i]);
    for (size_t i = 0; i < finding->claims.count; i++) {
        Claim claim = finding->claims.items[i];
        taken[claim.share] = 1 - (1 - taken[claim.share]) * (1 - claim.part);
    }
    json_array_append(list, finding->entry);
}

void findings_report(json_t *report, const Findings *findings) {
    json_t *list = document_list(report, "findings");
    double *taken = NEW(double, findings->inventory->shares.count);
    size_t count = findings->list.count;
    Candidate *queue = NEW(Candidate, count);
    for (size_t i = 0; i < count; i++) {
        const Finding *finding = findings->list.items[i];
        queue[i] = (Candidate){finding, i, saving_of(finding, taken).stored_bytes};
        document_set_count(finding->entry, "alone_bytes", queue[i].bytes);
    }
    qsort(queue, count, sizeof *queue, compare_candidates);
    uint64_t total = 0;
    while (count) {
        size_t place = count - 1;
        Candidate best = queue[place];
        Cost saving = saving_of(best.finding, taken);
        best.bytes = saving.stored_bytes;
        for (; place && compare_candidates(&best, &queue[place - 1]) < 0; place--)
            queue[place] = queue[place - 1];
        queue[place] = best;
        if (place == count - 1) {
            accept(list, best.finding, saving, taken);
            total += saving.stored_bytes;
            count--;
        }
    }
    document_set_count(json_object_get(report, "totals"), "saving_bytes", total);
}
