#include "base/diag.h"

#include "base/buffer.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How many bytes of a long line are shown on each side of the caret. */
#define EXCERPT 100

static _Thread_local jmp_buf *catcher;
static _Thread_local const char *caught;
static _Thread_local Buffer warnings;
static _Thread_local const char *subject;

static bool is_continuation(char c) {
    return ((unsigned char)c & 0xC0) == 0x80;
}

/* How many bytes of UTF-8 the JSON escape \uXXXX stands for; half of four for a surrogate. */
static size_t escaped_size(const char *escape) {
    unsigned long code = strtoul(arena_copy(escape + 2, 4), NULL, 16);
    if (code < 0x80)
        return 1;
    return code < 0x800 || (code >= 0xD800 && code < 0xE000) ? 2 : 3;
}

Position diag_advance(Position at, size_t bytes) {
    for (size_t done = 0; at.source && done < bytes && at.offset < at.source->length;) {
        const char *here = at.source->text + at.offset;
        bool escape = at.in_string && here[0] == '\\';
        bool code = escape && here[1] == 'u';
        done += code ? escaped_size(here) : 1;
        at.offset += code ? 6 : 1 + (size_t)escape;
    }
    return at;
}

static void add_excerpt(Buffer *out, const char *start, const char *caret) {
    const char *end = caret + strcspn(caret, "\r\n");
    const char *from = caret - start > EXCERPT ? caret - EXCERPT : start;
    const char *to = end - caret > EXCERPT ? caret + EXCERPT : end;
    while (from < caret && is_continuation(*from))
        from++;
    while (to < end && is_continuation(*to))
        to++;
    const char *lead = from > start ? "..." : "";
    buffer_format(out, "  %s", lead);
    for (const char *c = from; c < to; c++)
        buffer_add_char(out, (char)((unsigned char)*c < ' ' ? ' ' : *c));
    buffer_format(out, "%s\n  %*s", to < end ? "..." : "", (int)strlen(lead), "");
    for (const char *c = from; c < caret; c++)
        if (!is_continuation(*c))
            buffer_add_char(out, ' ');
    buffer_add(out, "^\n");
}

static const char *render(Position at, const char *severity, const char *message) {
    if (subject && (!at.source || at.source->name[0] == '-'))
        message = arena_format("%s: %s", subject, message);
    if (!at.source)
        return arena_format("instgen: %s: %s\n", severity, message);
    const char *start = at.source->text;
    const char *caret = start + (at.offset < at.source->length ? at.offset : at.source->length);
    size_t line = 1, column = 1;
    for (const char *c = start; c < caret; c++) {
        column += !is_continuation(*c);
        if (*c == '\n' || (*c == '\r' && c[1] != '\n')) {
            line++;
            column = 1;
            start = c + 1;
        }
    }
    /* The excerpt follows the message's first line; its further lines come last. */
    int headline = (int)strcspn(message, "\n");
    Buffer out = {0};
    buffer_format(&out, "%s:%zu:%zu: %s: %.*s\n", at.source->name, line, column, severity, headline,
                  message);
    add_excerpt(&out, start, caret);
    if (message[headline])
        buffer_format(&out, "%s\n", message + headline + 1);
    return out.text;
}

static _Noreturn void stop(const char *text) {
    if (catcher) {
        caught = text;
        longjmp(*catcher, 1);
    }
    fflush(stdout);
    fputs(text, stderr);
    exit(EXIT_BAD_INPUT);
}

void diag_fatal(Position at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(format, arguments);
    va_end(arguments);
    stop(render(at, "error", message));
}

void diag_out_of_memory(void) {
    stop("instgen: error: out of memory\n");
}

void diag_warn(Position at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = render(at, "warning", arena_vformat(format, arguments));
    va_end(arguments);
    if (catcher)
        return;
    fputs(text, stderr);
    buffer_add(&warnings, text);
}

void diag_set_subject(const char *name) {
    subject = name;
}

const char *diag_warnings(void) {
    return buffer_text(&warnings);
}

const char *diag_catch(void (*work)(void *), void *context) {
    jmp_buf here;
    jmp_buf *outer = catcher;
    catcher = &here;
    if (setjmp(here)) {
        catcher = outer;
        return caught;
    }
    work(context);
    catcher = outer;
    return NULL;
}
