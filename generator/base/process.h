/* Other programs, and work spread over child processes. */
#ifndef INSTGEN_BASE_PROCESS_H
#define INSTGEN_BASE_PROCESS_H

#include "base/buffer.h"

#include <stdbool.h>

/* The path of a program on PATH, or NULL. A name with a slash is taken as it is. */
const char *process_find(const char *program);
/* Runs a command in the C locale with no input, collects both of its outputs, and returns its
 * exit status, or -1 if it could not run or was killed. */
int process_run(Strings command, Buffer *output);
/* What a program prints; NULL if it fails. */
const char *process_ask(const char *program, Strings arguments);
/* As process_ask, but a question that was put before gets the same answer. */
const char *process_ask_once(const char *program, Strings arguments);

/* Work in numbered, independent tasks. */
typedef struct {
    size_t count; /* how many tasks */
    /* Runs in a child process, and appends the task's result. */
    void (*work)(void *context, size_t task, Buffer *result);
    /* Runs in this process as each task ends; `result` is NULL if its child crashed. */
    void (*done)(void *context, size_t task, const Buffer *result);
    void *context; /* for both */
} Tasks;

/* Runs each task in a forked child, as many at once as there are cores. */
void process_run_tasks(const Tasks *tasks);
/* As process_run_tasks, `width` at once. */
void process_run_some_tasks(const Tasks *tasks, size_t width);

#endif
