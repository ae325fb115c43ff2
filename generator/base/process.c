#include "base/process.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* A running child, and what it has written so far. */
typedef struct {
    pid_t pid;
    int pipe; /* in the parent the reading end, in the child the writing end */
    size_t task;
    Buffer output;
} Child;

const char *process_find(const char *program) {
    if (strchr(program, '/'))
        return access(program, X_OK) == 0 ? program : NULL;
    const char *path = getenv("PATH");
    Strings folders = text_split(path ? path : "", ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *candidate = arena_format("%s/%s", folders.items[i], program);
        if (access(candidate, X_OK) == 0)
            return candidate;
    }
    return NULL;
}

static Child fork_child(void) {
    int ends[2];
    fflush(NULL);
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0)
        diag_fatal(NOWHERE, "cannot start a process: %s", strerror(errno));
    close(ends[pid ? 1 : 0]);
    return (Child){.pid = pid, .pipe = ends[pid ? 0 : 1]};
}

/* Reads once from the child; false at the end of its output. */
static bool read_child(Child *child) {
    char block[1 << 16];
    ssize_t got = read(child->pipe, block, sizeof block);
    buffer_add_bytes(&child->output, block, got > 0 ? (size_t)got : 0);
    return got > 0 || (got < 0 && errno == EINTR);
}

static int wait_child(const Child *child) {
    int status = 0;
    close(child->pipe);
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int process_run(Strings command, Buffer *output) {
    enum { NOT_RUN = 127 };
    char **arguments = NEW(char *, command.count + 1);
    memcpy((void *)arguments, (const void *)command.items, command.count * sizeof *arguments);
    Child child = fork_child();
    if (!child.pid) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(child.pipe, STDOUT_FILENO);
        dup2(child.pipe, STDERR_FILENO);
        setenv("LC_ALL", "C", 1);
        execvp(command.items[0], arguments);
        _exit(NOT_RUN);
    }
    while (read_child(&child))
        continue;
    buffer_add_bytes(output, child.output.text, child.output.length);
    int status = wait_child(&child);
    return status == NOT_RUN ? -1 : status;
}

const char *process_ask(const char *program, Strings arguments) {
    Strings command = {0};
    *LIST_ADD(command) = program;
    text_append(&command, arguments);
    Buffer output = {0};
    return process_run(command, &output) == 0 ? buffer_text(&output) : NULL;
}

double process_clock(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

double process_children_usage(double *peak_mib) {
    struct rusage usage = {0};
    getrusage(RUSAGE_CHILDREN, &usage);
    *peak_mib = (double)usage.ru_maxrss / 1024;
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           ((double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
}

size_t process_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

static Child start_task(const Tasks *tasks, size_t task) {
    Child child = fork_child();
    child.task = task;
    if (child.pid)
        return child;
    tasks->work(tasks->context, task, &child.output);
    FILE *stream = fdopen(child.pipe, "wb");
    size_t length = child.output.length;
    _exit(!stream || fwrite(buffer_text(&child.output), 1, length, stream) != length ||
          fclose(stream) != 0);
}

void process_run_tasks(const Tasks *tasks) {
    process_run_some_tasks(tasks, process_cores());
}

void process_run_some_tasks(const Tasks *tasks, size_t width) {
    size_t running = 0, next = 0;
    Child *children = NEW(Child, width);
    struct pollfd *pipes = NEW(struct pollfd, width);
    while (running || next < tasks->count) {
        while (running < width && next < tasks->count)
            children[running++] = start_task(tasks, next++);
        for (size_t i = 0; i < running; i++)
            pipes[i] = (struct pollfd){.fd = children[i].pipe, .events = POLLIN};
        poll(pipes, running, -1);
        for (size_t i = running; i-- > 0;) {
            if (!pipes[i].revents || read_child(&children[i]))
                continue;
            Child ended = children[i];
            children[i] = children[--running];
            tasks->done(tasks->context, ended.task, wait_child(&ended) ? NULL : &ended.output);
        }
    }
}
