/* Errors and warnings: `file:line:col: error: ...`, the source line and a caret. */
#ifndef INSTGEN_BASE_DIAG_H
#define INSTGEN_BASE_DIAG_H

#include "base/arena.h"

#include <stdbool.h>

/* The exit statuses of every command. */
enum { EXIT_DONE = 0, EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2 };

/* A text that diagnostics can point into. */
typedef struct {
    const char *name; /* a path, or an option such as "--only" */
    const char *text; /* UTF-8, terminated */
    size_t length;    /* in bytes */
} Source;

/* A place in a source. */
typedef struct {
    const Source *source; /* NULL for no place */
    size_t offset;        /* in bytes */
    bool in_string;       /* inside a JSON string, whose escapes diag_advance steps over */
} Position;

#define NOWHERE ((Position){0})

/* The place `bytes` bytes of decoded text further on. */
Position diag_advance(Position at, size_t bytes);
/* Reports an error, and ends the command with EXIT_BAD_INPUT or returns to diag_catch. */
_Noreturn void diag_fatal(Position at, const char *format, ...) PRINTF_LIKE(2, 3);
/* As diag_fatal, without allocating. */
_Noreturn void diag_out_of_memory(void);
/* Reports a warning. */
void diag_warn(Position at, const char *format, ...) PRINTF_LIKE(2, 3);
/* Puts a name before each later message that points into no file; NULL ends that. */
void diag_set_subject(const char *name);
/* The text of every warning that was printed. */
const char *diag_warnings(void);
/* Runs `work`, and returns the text of its fatal error or NULL. Its warnings are not printed. */
const char *diag_catch(void (*work)(void *), void *context);

#endif
