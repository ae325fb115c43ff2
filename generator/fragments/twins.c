#include "fragments/twins.h"

#include "base/process.h"
#include "base/text.h"
#include "fragments/twin_listing.h"
#include "spec/row.h"

#define PASSED "passed"
/* One run of nvcc reads the headers for so many rows. */
#define BATCH_ROWS 32

typedef struct {
    uint32_t row;
    const char *key;
    TwinText text;
} Twin;

typedef struct {
    const Context *context;
    LIST(Twin) twins;
    const char *fault;
} Batch;

typedef struct {
    const FragmentTools *tools;
    LIST(Batch) batches;
} Checker;

static void add_twin(Checker *checker, const Context *context, Twin twin) {
    Batch *batch = NULL;
    for (size_t i = 0; i < checker->batches.count; i++)
        if (checker->batches.items[i].context == context)
            batch = &checker->batches.items[i];
    if (!batch || batch->twins.count == BATCH_ROWS)
        *(batch = LIST_ADD(checker->batches)) = (Batch){.context = context};
    *LIST_ADD(batch->twins) = twin;
}

/* Appends the first fault, if there is one. */
static void check_batch(void *context, size_t task, Buffer *result) {
    const Checker *checker = context;
    const Spec *spec = checker->tools->spec;
    const Batch *batch = &checker->batches.items[task];
    Buffer text = {0};
    fragments_spell_proxies(spec, &text);
    for (size_t i = 0; i < batch->twins.count; i++)
        buffer_add(&text, batch->twins.items[i].text.text);
    Strings listings = {0};
    const char *fault = compile_listings(
        checker->tools, &(Fragment){.label = "twins", .text = text.text, .context = batch->context},
        &listings);
    if (fault)
        buffer_format(result, "the kernel with the linked values themselves %s", fault);
    for (size_t i = 0; !result->length && i < listings.count; i++) {
        TwinListing listing = twin_listing_read(listings.items[i]);
        for (size_t t = 0; !result->length && t < batch->twins.count; t++) {
            const Twin *twin = &batch->twins.items[t];
            const char *place =
                twin_listing_compare(&listing, twin->text.of_skeleton, twin->text.of_twin);
            if (place)
                buffer_format(
                    result,
                    "the row %s has other code%s when it is linked, since a kernel sees "
                    "only the linked members of a value. If an overload, a trait or a "
                    "test tells the value's type from others, make the difference a "
                    "member; if a member is constexpr, drop that; or do not link the axis",
                    row_name(spec, twin->row), place);
        }
    }
}

static void keep_fault(void *context, size_t task, const Buffer *result) {
    ((Checker *)context)->batches.items[task].fault =
        !result          ? "the linked rows could not be compared with whole ones"
        : result->length ? text_trim(result->text)
                         : NULL;
}

/* What a row would test: each of its linked types with its skeleton. */
static Strings tests_of(const Fragments *fragments, size_t row) {
    const uint32_t *parts = &fragments->parts.items[row * fragments->width];
    Strings tests = {0};
    for (size_t p = 1; p < fragments->width; p++)
        if (parts[p] != NONE && fragments->list.items[parts[p]].link->members.count)
            *LIST_ADD(tests) = arena_format("%u %u", parts[p], *parts);
    return tests;
}

void twins_check(const FragmentTools *tools, const Fragments *fragments,
                 const CompiledFragment *compiled) {
    Checker checker = {.tools = tools};
    const bool *chosen = fragments_sample(fragments, tests_of);
    Map keys = {0};
    for (size_t i = 0; i < fragments->rows.count; i++) {
        if (!chosen[i])
            continue;
        uint32_t skeleton = fragments->parts.items[i * fragments->width];
        Twin twin = {.row = fragments->rows.items[i]->row};
        twin.text = fragments_spell_twins(tools->spec, twin.row);
        twin.key = arena_format("twins %s\n%s", compiled[skeleton].digest, twin.text.text);
        size_t size;
        char *answer = instgen_cache_get(&tools->cache, twin.key, &size);
        if (!answer && map_add(&keys, twin.key))
            add_twin(&checker, fragments->list.items[skeleton].context, twin);
        free(answer);
    }
    process_run_tasks(&(Tasks){checker.batches.count, check_batch, keep_fault, &checker});
    for (size_t i = 0; i < checker.batches.count; i++) {
        const Batch *batch = &checker.batches.items[i];
        if (batch->fault)
            diag_fatal(tools->spec->links.items->at, "%s", batch->fault);
        for (size_t t = 0; t < batch->twins.count; t++)
            instgen_cache_put(&tools->cache, batch->twins.items[t].key, PASSED, strlen(PASSED));
    }
}
