#include "bundle/inclusions.h"

#include "base/process.h"
#include "base/text.h"
#include "probe/clang/included.h"

#include <stdlib.h>
#include <string.h>

#define FIELDS 4

typedef struct {
    Session *session;
    const char *text;
    const char *answer; /* as included_list gives it; NULL if clang failed */
} Search;

static void preprocess(void *context, size_t task, Buffer *result) {
    const Search *search = (const Search *)context + task;
    included_list(search->session, search->text, result);
}

static void keep_answer(void *context, size_t task, const Buffer *result) {
    Search *search = (Search *)context + task;
    search->answer = result && result->length ? arena_copy(result->text, result->length) : NULL;
}

static void ask_clang(Search *search) {
    Session *session = search->session;
    session_prepare(session);
    *LIST_ADD(session->arguments) = "-nocudainc";
    *LIST_ADD(session->arguments) = "-D__CUDACC__";
    *LIST_ADD(session->arguments) = "-D__CUDACC_RTC__";
    *LIST_ADD(session->arguments) = arena_format("-isystem%s/include", session->toolkit);
    process_run_tasks(&(Tasks){1, preprocess, keep_answer, search});
    if (!search->answer)
        diag_fatal(NOWHERE, "libclang could not list the headers for --jit; --no-clang finds them "
                            "without it");
    cache_put(session->cache, search->text, search->answer);
}

static void add_inclusions(Search *search, Inclusions *inclusions) {
    search->answer = cache_get(search->session->cache, search->text);
    bool is_new = !search->answer;
    if (is_new)
        ask_clang(search);
    Strings lines = text_split(search->answer, "\n");
    Map files = {0};
    for (size_t i = 1; i < lines.count; i++) {
        Strings fields = text_split(lines.items[i], "\t");
        if (fields.count != FIELDS)
            continue;
        *LIST_ADD(*inclusions) =
            (Inclusion){fields.items[0] + 1, (unsigned)strtoul(fields.items[1], NULL, 10),
                        fields.items[2], fields.items[3]};
        if (is_new && map_add(&files, fields.items[3]))
            session_depend(search->session, fields.items[3]);
    }
    session_close(search->session);
}

Inclusions inclusions_find(const ProbeOptions *options, const Context *context, const char *text) {
    Archs archs = session_architectures(context);
    Inclusions inclusions = {0};
    for (size_t i = 0; i < archs.count; i++)
        if (i == 0 || i + 1 == archs.count)
            add_inclusions(
                &(Search){session_open(options, context, archs.items[i], false, "inclusions"), text,
                          NULL},
                &inclusions);
    return inclusions;
}
