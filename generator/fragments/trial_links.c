#include "fragments/trial_links.h"

#include "base/hash.h"
#include "base/process.h"
#include "base/text.h"
#include "formats/deferred_unit.h"
#include "runtime/fragments/maker.h"
#include "spec/row.h"

#define PASSED "passed"

typedef struct {
    size_t row; /* in Fragments.rows */
    const char *key, *error;
} TrialLink;

typedef struct {
    const Fragments *fragments;
    instgen_unit **units;
    instgen_toolkit toolkit;
    instgen_nvjitlink linker;
    LIST(TrialLink) open;
} Trials;

/* What a row would test: each of its fragments, in the company of the parts that it has. */
static Strings tests_of(const Fragments *fragments, size_t row) {
    const uint32_t *parts = &fragments->parts.items[row * fragments->width];
    char *company = NEW(char, fragments->width + 1);
    for (size_t p = 0; p < fragments->width; p++)
        company[p] = parts[p] == NONE ? '0' : '1';
    Strings tests = {0};
    for (size_t p = 0; p < fragments->width; p++)
        if (parts[p] != NONE)
            *LIST_ADD(tests) = arena_format("%u %s", parts[p], company);
    return tests;
}

/* NULL if a row links with this skeleton, for each of its architectures. */
static const char *link_fault(const Trials *trials, const uint32_t *parts, instgen_unit skeleton) {
    const instgen_unit **units = NEW(const instgen_unit *, trials->fragments->width);
    size_t count = 0;
    for (size_t p = 1; p < trials->fragments->width; p++)
        if (parts[p] != NONE)
            units[count++] = trials->units[parts[p]];
    const char *fault = NULL;
    for (uint32_t i = 0; i < skeleton.image_count && !fault; i++) {
        const instgen_ir *ir = &skeleton.images[i];
        instgen_binary binary = {0};
        char *error = NULL;
        if ((!i || ir->fatbin != ir[-1].fatbin) &&
            instgen_link_row(&trials->linker, &skeleton, units, count, (instgen_binary){0},
                             ir->code.number, &binary, &error) != INSTGEN_OK)
            fault = arena_format("for sm_%s: %s", ir->ir_name, error ? error : "out of memory");
        free(binary.bytes);
        free(error);
    }
    return fault;
}

/* Appends nothing if the row links. A link without optimization is several times quicker, and needs
 * at least the same functions and memory, so only its failures are tried again in full. */
static void link_row(void *context, size_t task, Buffer *result) {
    const Trials *trials = context;
    const Fragments *fragments = trials->fragments;
    const uint32_t *parts =
        &fragments->parts.items[trials->open.items[task].row * fragments->width];
    instgen_unit skeleton = *trials->units[*parts], quick = skeleton;
    quick.options = arena_format("%s\n-O0", skeleton.options);
    const char *fault =
        link_fault(trials, parts, quick) ? link_fault(trials, parts, skeleton) : NULL;
    buffer_add(result, fault ? fault : "");
}

static void keep_answer(void *context, size_t task, const Buffer *result) {
    TrialLink *trial = &((Trials *)context)->open.items[task];
    trial->error = !result          ? "since nvJitLink crashed"
                   : result->length ? text_trim(result->text)
                                    : NULL;
}

static void list_open_trials(const FragmentTools *tools, Trials *trials,
                             const CompiledFragment *compiled) {
    const Fragments *fragments = trials->fragments;
    const bool *chosen = fragments_sample(fragments, tests_of);
    for (size_t row = 0; row < fragments->rows.count; row++) {
        if (!chosen[row])
            continue;
        Buffer key = {0};
        buffer_format(&key, "trial link %s", trials->toolkit.stamp);
        for (size_t p = 0; p < fragments->width; p++) {
            uint32_t part = fragments->parts.items[(row * fragments->width) + p];
            if (part != NONE)
                buffer_add_item(&key, " ",
                                hash_hex(compiled[part].stored.text, compiled[part].stored.length));
        }
        size_t size;
        char *answer = instgen_cache_get(&tools->cache, key.text, &size);
        if (!answer)
            *LIST_ADD(trials->open) = (TrialLink){row, key.text, NULL};
        free(answer);
    }
}

void trial_links_run(const FragmentTools *tools, const Fragments *fragments,
                     const CompiledFragment *compiled) {
    Trials *trials = NEW(Trials, 1);
    trials->fragments = fragments;
    trials->units = NEW(instgen_unit *, fragments->list.count);
    for (size_t i = 0; i < fragments->list.count; i++)
        trials->units[i] =
            deferred_unit_read(memcpy(arena_alloc(compiled[i].stored.length / 8 + 1, 8),
                                      compiled[i].stored.text, compiled[i].stored.length));
    instgen_find_toolkit(&trials->toolkit, &instgen_nvjitlink_tool, tools->major, tools->minor, "",
                         tools->toolkit);
    list_open_trials(tools, trials, compiled);
    char *error = NULL;
    if (trials->open.count && !*trials->toolkit.library)
        error = instgen_say_tool_is_missing(&trials->toolkit);
    else if (trials->open.count)
        instgen_open_nvjitlink(&trials->linker, trials->toolkit.library, tools->major, tools->minor,
                               &error);
    const char *fault = error ? arena_format("%s", error) : NULL;
    free(error);
    if (fault)
        diag_fatal(tools->spec->links.items->at, "the fragments cannot be checked: %s", fault);
    process_run_tasks(&(Tasks){trials->open.count, link_row, keep_answer, trials});
    for (size_t i = 0; i < trials->open.count; i++) {
        const TrialLink *trial = &trials->open.items[i];
        if (trial->error)
            diag_fatal(tools->spec->links.items->at, "the row %s does not link %s",
                       row_name(tools->spec, fragments->rows.items[trial->row]->row), trial->error);
        instgen_cache_put(&tools->cache, trial->key, PASSED, strlen(PASSED));
    }
}
