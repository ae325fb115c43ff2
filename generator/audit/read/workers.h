/* Independent tasks on threads. What the tasks allocate lasts as long as the command. */
#ifndef INSTGEN_AUDIT_READ_WORKERS_H
#define INSTGEN_AUDIT_READ_WORKERS_H

#include "base/buffer.h"

/* One task. `scratch` belongs to the thread, and goes when that ends. */
typedef void (*Work)(void *context, size_t task, Buffer *scratch);

/* Runs the tasks 0 to count - 1, on stacks deep enough for the demangler. Of their fatal errors,
 * that of the lowest task is raised, so the message does not depend on timing. */
void workers_run(Work work, void *context, size_t count);
/* As workers_run, on at most `width` threads. */
void workers_run_some(Work work, void *context, size_t count, size_t width);
/* Raises again an error that diag_catch returned. */
_Noreturn void workers_raise(const char *error);

#endif
