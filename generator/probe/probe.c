#include "probe/probe.h"

#include "base/os.h"
#include "base/process.h"
#include "base/text.h"
#include "base/tokens.h"
#include "probe/clang/answer.h"
#include "probe/session.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Questions in one parse: enough to hide the cost of the headers. */
#define BATCH 8192
/* The cache's key for Question.header_mib. */
#define HEADER_MIB "header MiB"

/* A way of parsing, and the questions that its cache cannot answer. */
typedef struct {
    Session *session;
    Map missing_keys;
    LIST(const Question *) missing;
    const char *header_errors; /* or NULL */
} Lane;

typedef struct {
    size_t lane, first, count;
} Batch;

typedef struct {
    const ProbeOptions *options; /* of the questions at hand */
    Map session_names;
    LIST(Session *) sessions;
    Map caches; /* numbers the lanes: contexts that clang cannot tell apart have one cache */
    LIST(Lane) lanes;
    LIST(Batch) batches;
    Map signature_texts;
    LIST(Signature *) signatures;
} Probe;

static const char *cache_key(const Question *question, const char *part) {
    return arena_format("%d%s\n%s\n%s", (int)question->kind, part, question->text,
                        question->prologue ? question->prologue : "");
}

/* The architectures that a question is asked on: all for a number, else the newest. */
static Archs architectures_of(const Question *question) {
    Archs archs = session_architectures(question->context);
    if (question->kind >= ASK_IDENTITY) {
        archs.items += archs.count - 1;
        archs.count = 1;
    }
    return archs;
}

static bool is_for_host_side(const Context *context) {
    return (context->is_cuda || context->is_hip) && context->on_host;
}

/* Whether a number is asked on the host side too, after the architectures. */
static bool has_host_pass(const Question *question) {
    return question->kind < ASK_IDENTITY && is_for_host_side(question->context);
}

static Lane *lane_of(Probe *probe, const Question *question, Archs archs, size_t pass) {
    const Context *context = question->context;
    Arch arch = archs.items[pass < archs.count ? pass : archs.count - 1];
    bool on_host =
        pass == archs.count || (question->kind >= ASK_IDENTITY && is_for_host_side(context));
    size_t index = map_intern(&probe->session_names, arena_format("%p %s %d", (const void *)context,
                                                                  arch_name(arch), on_host));
    if (index == probe->sessions.count)
        *LIST_ADD(probe->sessions) =
            session_open(probe->options, context, arch, on_host, "questions");
    Session *session = probe->sessions.items[index];
    index = map_intern(&probe->caches, arena_format("%p", (void *)session->cache));
    if (index == probe->lanes.count)
        LIST_ADD(probe->lanes)->session = session;
    return &probe->lanes.items[index];
}

/* Whether the text leaves no bracket, literal or comment open, and is no statement or directive.
 * Any other text would break the questions after it in the same parse. */
static bool is_self_contained(const char *text) {
    int depth = 0;
    for (const char *at = text; *at && depth >= 0;) {
        if (tokens_take(&at, "/*")) {
            at = strstr(at, "*/");
            if (!at)
                return false;
            at += strlen("*/");
            continue;
        }
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (strchr(";#", *at) || text_starts_with(at, "//") || !tokens_skip(&at))
            return false;
    }
    return !depth;
}

static void note_if_missing(Probe *probe, const Question *question) {
    Archs archs = architectures_of(question);
    const char *key = cache_key(question, "");
    for (size_t pass = 0; pass < archs.count + has_host_pass(question); pass++) {
        Lane *lane = lane_of(probe, question, archs, pass);
        const Cache *cache = lane->session->cache;
        bool is_worth = question->need == NEED_CERTAIN || lane->missing.count ||
                        (question->need == NEED_LIKELY && !cache_get(cache, HEADER_MIB));
        if (is_worth && !cache_get(cache, key) && map_add(&lane->missing_keys, key))
            *LIST_ADD(lane->missing) = question;
    }
}

static void parse_batch(void *context, size_t task, Buffer *result) {
    const Probe *probe = context;
    const Batch *batch = &probe->batches.items[task];
    const Lane *lane = &probe->lanes.items[batch->lane];
    answer_questions(lane->session, lane->missing.items + batch->first, batch->count, result);
}

static const char *next_field(const char **fields) {
    const char *field = *fields;
    *fields += strlen(field) + 1;
    return field;
}

static void store_batch(void *context, size_t task, const Buffer *result) {
    Probe *probe = context;
    const Batch *batch = &probe->batches.items[task];
    Lane *lane = &probe->lanes.items[batch->lane];
    const char *fields = result ? result->text : "libclang crashed";
    if (*fields) {
        lane->header_errors = fields;
        return;
    }
    next_field(&fields);
    Cache *cache = lane->session->cache;
    for (size_t i = 0; i < batch->count; i++) {
        const Question *question = lane->missing.items[batch->first + i];
        const char *answer = next_field(&fields), *signature = next_field(&fields);
        if (question->need != NEED_CERTAIN && *answer != ANSWER_VALUE)
            continue;
        cache_put(cache, cache_key(question, ""), answer);
        session_depend_on_text(lane->session, question->prologue);
        if (*signature)
            cache_put(cache, cache_key(question, "signature"), signature);
    }
    uint64_t bytes = 0;
    while (fields < result->text + result->length) {
        const char *path = next_field(&fields);
        session_depend(lane->session, path);
        bytes += os_stat(path).size;
    }
    if (!cache_get(cache, HEADER_MIB))
        cache_put(cache, HEADER_MIB, arena_format("%" PRIu64, bytes >> 20));
}

static void parse_missing(Probe *probe) {
    for (size_t l = 0; l < probe->lanes.count; l++) {
        size_t count = probe->lanes.items[l].missing.count;
        if (count)
            session_prepare(probe->lanes.items[l].session);
        for (size_t first = 0; first < count; first += BATCH)
            *LIST_ADD(probe->batches) =
                (Batch){l, first, count - first < BATCH ? count - first : BATCH};
    }
    process_run_tasks(&(Tasks){probe->batches.count, parse_batch, store_batch, probe});
    for (size_t s = 0; s < probe->sessions.count; s++)
        session_close(probe->sessions.items[s]);
}

static Parameter read_parameter(const char *line) {
    char *rest;
    Parameter parameter = {.type_class = (TypeClass)strtol(line, &rest, 10)};
    parameter.size = strtoll(rest, &rest, 10);
    size_t length = strcspn(++rest, " ");
    parameter.name = arena_copy(rest, length);
    parameter.type = rest + length + 1;
    return parameter;
}

static const Signature *read_signature(Probe *probe, const char *text) {
    size_t index = map_intern(&probe->signature_texts, text);
    if (index == probe->signatures.count) {
        Strings lines = text_split(text, "\n");
        Signature *signature = NEW(Signature, 1);
        *signature = (Signature){.is_kernel = text[0] == '1',
                                 .is_internal = text[1] == '1',
                                 .is_variadic = text[2] == '1',
                                 .result = read_parameter(lines.items[1])};
        for (size_t i = 2; i < lines.count; i++)
            *LIST_ADD(signature->parameters) = read_parameter(lines.items[i]);
        *LIST_ADD(probe->signatures) = signature;
    }
    return probe->signatures.items[index];
}

static const char *shown(const char *answer) {
    return *answer == ANSWER_VALUE ? answer + 1 : "an error";
}

/* The identity of an axis's value X is the mangled name of instgen_identity<X>: see identity.hpp.
 */
static void read_identity(Question *question, const char *identity) {
    static const char start[] = "_Z16instgen_identityI";
    const char *marks = strrchr(identity, ' ');
    question->identity = arena_copy(identity, (size_t)(marks - identity));
    question->names_variable = strchr(marks, MARK_NAMES_VARIABLE) != NULL;
    question->passes_alias = strchr(marks, MARK_PASSES_ALIAS) != NULL;
    question->is_exported = strchr(marks, MARK_IS_EXPORTED) != NULL;
    question->is_own_member = strchr(marks, MARK_IS_OWN_MEMBER) != NULL;
    const char *name = strstr(identity, start);
    question->is_type = name && strstr(identity, "12instgen_typeI");
    if (question->is_type) {
        const char *type = name + strlen(start);
        question->has_declarator = strchr("PROAFM", type[strspn(type, "rVK")]) != NULL;
    }
}

/* The device's answer stands for a macro that the host lacks, such as __CUDA_ARCH__. */
static void compare_host(Question *question, const char *on_device, const char *on_host) {
    if (text_equal(shown(on_device), shown(on_host)))
        return;
    question->device_only = question->kind == ASK_DEFINED
                                ? text_equal(shown(on_host), "0")
                                : question->kind == ASK_MACRO && *on_host != ANSWER_VALUE;
    if (!question->device_only)
        question->error =
            arena_format("it differs between the sides: %s on the host, %s on the device",
                         shown(on_host), shown(on_device));
}

static void read_answer(Probe *probe, Question *question) {
    Archs archs = architectures_of(question);
    const char *first = "", *key = cache_key(question, "");
    for (size_t a = 0; a < archs.count + has_host_pass(question); a++) {
        const Lane *lane = lane_of(probe, question, archs, a);
        const char *answer = cache_get(lane->session->cache, key);
        if (!answer) {
            question->error = lane->header_errors;
            question->headers_failed = true;
            return;
        }
        first = a ? first : answer;
        if (a == archs.count)
            compare_host(question, first, answer);
        else if (!text_equal(shown(first), shown(answer)))
            question->error = arena_format(
                "it differs between the architectures: %s on %s, %s on %s", shown(first),
                arch_full_name(archs.items[0]), shown(answer), arch_full_name(archs.items[a]));
        if (question->error)
            return;
        if (question->kind != ASK_FUNCTION || *answer != ANSWER_VALUE)
            continue;
        const Cache *cache = lane->session->cache;
        question->signature =
            read_signature(probe, cache_get(cache, cache_key(question, "signature")));
        question->header_mib = (uint32_t)strtoul(cache_get(cache, HEADER_MIB), NULL, 10);
    }
    question->is_mistake = *first == ANSWER_MISTAKE;
    if (*first == ANSWER_ERROR || question->is_mistake)
        question->error = first + 1;
    else if (question->kind >= ASK_IDENTITY)
        read_identity(question, first + 1);
    else
        question->value = strtoll(first + 1, NULL, 10);
}

void probe_ask(const ProbeOptions *options, Questions questions) {
    Probe probe = {.options = options};
    for (size_t i = 0; i < questions.count; i++) {
        Question *question = &questions.items[i];
        if (!question->answered && !is_self_contained(question->text)) {
            question->answered = true;
            question->error = "it is not one C++ type or expression";
        }
        if (!question->answered)
            note_if_missing(&probe, question);
    }
    parse_missing(&probe);
    for (size_t i = 0; i < questions.count; i++) {
        if (!questions.items[i].answered)
            read_answer(&probe, &questions.items[i]);
        questions.items[i].answered = true;
    }
}

void probe_ask_ahead(const Inquiry *inquiries, size_t count) {
    Probe probe = {0};
    for (Need need = NEED_CERTAIN; need <= NEED_POSSIBLE; need++) {
        for (const Inquiry *inquiry = inquiries; inquiry < inquiries + count; inquiry++) {
            probe.options = inquiry->options;
            for (size_t i = 0; i < inquiry->questions.count; i++) {
                const Question *question = &inquiry->questions.items[i];
                if (question->need == need && is_self_contained(question->text))
                    note_if_missing(&probe, question);
            }
        }
    }
    parse_missing(&probe);
}
