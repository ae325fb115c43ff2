/* Stands in for probe/clang/ in a build without libclang's headers. */
#include "probe/clang/answer.h"
#include "probe/clang/library.h"

#ifndef INSTGEN_HAVE_LIBCLANG

const char *library_open(void) {
    diag_fatal(NOWHERE, "this instgen was built without libclang's headers; install them (Debian: "
                        "libclang-22-dev) and build it again, or do without facts with --no-clang");
}

void answer_questions(const Session *session, const Question *const *questions, size_t count,
                      Buffer *result) {
    (void)session, (void)questions, (void)count, (void)result;
    library_open();
}

#endif
