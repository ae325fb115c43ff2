/* Puts questions to libclang. */
#ifndef INSTGEN_PROBE_CLANG_ANSWER_H
#define INSTGEN_PROBE_CLANG_ANSWER_H

#include "base/buffer.h"
#include "probe/session.h"

/* An answer starts with one of these. */
#define ANSWER_VALUE '='
#define ANSWER_ERROR '!'
#define ANSWER_MISTAKE '?' /* an error in the question's own text */

/* Appends fields that end in NUL: the errors of the headers, which if there are any void the rest;
 * an answer and a signature for each question; the files that were read.
 *
 * A signature is a line of three flags (kernel, internal, variadic), then a line for the result
 * and each parameter: "TypeClass size name type". */
void answer_questions(const Session *session, const Question *const *questions, size_t count,
                      Buffer *result);

/* A mangled name is followed by a space, and by one of these for each such flag of Question. */
enum {
    MARK_NAMES_VARIABLE = 'v',
    MARK_PASSES_ALIAS = 'a',
    MARK_IS_EXPORTED = 'e',
    MARK_IS_OWN_MEMBER = 'm'
};

#endif
