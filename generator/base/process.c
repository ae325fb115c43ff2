#include "base/process.h"

#include "base/map.h"
#include "base/os.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *program_at(const char *path) {
    const char *suffixed = arena_format("%s%s", path, os_program_suffix);
    return os_is_program(suffixed)                     ? suffixed
           : *os_program_suffix && os_is_program(path) ? path
                                                       : NULL;
}

const char *process_find(const char *program) {
    if (strchr(os_with_slashes(program), '/'))
        return program_at(program);
    const char *path = getenv("PATH");
    Strings folders = text_split(path ? path : "", os_path_separator);
    for (size_t i = 0; i < folders.count; i++) {
        const char *candidate =
            program_at(arena_format("%s/%s", os_with_slashes(folders.items[i]), program));
        if (candidate)
            return candidate;
    }
    return NULL;
}

int process_run(Strings command, Buffer *output) {
    OsExit ended = os_spawn(&(OsCommand){.words = command,
                                         .variables = text_split("LC_ALL=C", " "),
                                         .no_input = true,
                                         .output = output,
                                         .errors = output});
    return ended.error || ended.killed ? -1 : ended.status;
}

const char *process_ask(const char *program, Strings arguments) {
    Strings command = {0};
    *LIST_ADD(command) = program;
    text_append(&command, arguments);
    Buffer output = {0};
    return process_run(command, &output) == 0 ? buffer_text(&output) : NULL;
}

const char *process_ask_once(const char *program, Strings arguments) {
    static Map questions;
    static Strings answers;
    size_t index =
        map_intern(&questions, arena_format("%s\n%s", program, text_join(arguments, "\n")));
    if (index == answers.count)
        *LIST_ADD(answers) = process_ask(program, arguments);
    return answers.items[index];
}

/* The task that a fork is started for. */
typedef struct {
    const Tasks *tasks;
    size_t number;
} Task;

static void run_task(void *context, Buffer *result) {
    const Task *task = context;
    task->tasks->work(task->tasks->context, task->number, result);
}

void process_run_tasks(const Tasks *tasks) {
    process_run_some_tasks(tasks, os_cores());
}

void process_run_some_tasks(const Tasks *tasks, size_t width) {
    size_t running = 0, next = 0, *numbers = NEW(size_t, width);
    OsFork **forks = NEW(OsFork *, width);
    while (running || next < tasks->count) {
        for (; running < width && next < tasks->count; running++, next++) {
            numbers[running] = next;
            forks[running] = os_fork(run_task, &(Task){tasks, next});
        }
        const Buffer *result;
        size_t ended = os_wait_for_fork(forks, running, &result), number = numbers[ended];
        running--;
        forks[ended] = forks[running];
        numbers[ended] = numbers[running];
        tasks->done(tasks->context, number, result);
    }
}
