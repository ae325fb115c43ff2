/* Stands in for probe/clang/ in a build without libclang's headers. */
#include "probe/clang/answer.h"
#include "probe/clang/included.h"
#include "probe/clang/instantiate.h"
#include "probe/clang/library.h"
#include "probe/outline.h"
#include "probe/weigh.h"

#ifndef INSTGEN_HAVE_LIBCLANG

const char *library_open(void) {
    diag_fatal(NOWHERE, "this instgen was built without libclang's headers; install them (Debian: "
                        "libclang-22-dev) and build it again, or do without it with --no-clang");
}

Strings library_spell(Strings arguments) {
    return arguments;
}

void answer_questions(const Session *session, const Question *const *questions, size_t count,
                      Buffer *result) {
    (void)session, (void)questions, (void)count, (void)result;
    library_open();
}

void instantiate_headers(const Session *session, const Trial *const *trials, size_t count,
                         Buffer *result) {
    (void)session, (void)trials, (void)count, (void)result;
    library_open();
}

void instantiate_rows(const Session *session, const char *precompiled, const Trial *const *trials,
                      size_t count, Buffer *result) {
    (void)session, (void)precompiled, (void)trials, (void)count, (void)result;
    library_open();
}

void included_list(const Session *session, const char *text, Buffer *result) {
    (void)session, (void)text, (void)result;
    library_open();
}

Outlines outline_find(const ProbeOptions *options, const Context *context, const char *name) {
    (void)options, (void)context, (void)name;
    return (Outlines){.errors = library_open()};
}

IncludeGraph weigh_headers(const ProbeOptions *options, const Context *context) {
    (void)options, (void)context;
    return (IncludeGraph){.errors = library_open()};
}

#endif
