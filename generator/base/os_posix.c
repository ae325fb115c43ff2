/* os.h for POSIX systems. /proc, memfd_create and sched_getaffinity are Linux's. */
#include "base/os.h"

#include "base/diag.h"
#include "base/text.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <iconv.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* 0, or the errno of a call that returned `result`. */
static int error_of(int result) {
    return result == 0 ? 0 : errno;
}

/* ---- This process ---- */

void os_init(void) {
    signal(SIGXFSZ, SIG_IGN);
}

void os_require_linux(const char *feature) {
    (void)feature;
}

const char *os_self_path(void) {
    return os_resolve("/proc/self/exe");
}

long os_process_id(void) {
    return (long)getpid();
}

bool os_process_exists(long id) {
    return id > 0 && id <= INT_MAX && (kill((pid_t)id, 0) == 0 || errno != ESRCH);
}

void os_set_variable(const char *name, const char *value) {
    setenv(name, value, 1);
}

bool os_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

size_t os_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

static double seconds_on(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

double os_clock(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double os_cpu_seconds(void) {
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

double os_children_usage(double *peak_mib) {
    struct rusage usage = {0};
    getrusage(RUSAGE_CHILDREN, &usage);
    *peak_mib = (double)usage.ru_maxrss / 1024;
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           ((double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
}

/* ---- Files ---- */

const char os_null_device[] = "/dev/null";

bool os_is_absolute(const char *path) {
    return *path == '/';
}

const char *os_with_slashes(const char *path) {
    return path;
}

/* A time that does not fit, as after the year 2262, becomes the nearest that does. */
static OsTime time_of(struct timespec time) {
    const OsTime second = 1000000000, most = (INT64_MAX / second) - 1;
    OsTime seconds = time.tv_sec > most ? most : time.tv_sec < -most ? -most : time.tv_sec;
    return (seconds * second) + time.tv_nsec;
}

static OsStatus read_status(const char *path, int flags) {
    struct stat status;
    if (fstatat(AT_FDCWD, path, &status, flags) != 0)
        return (OsStatus){.kind = OS_ABSENT, .error = errno};
    return (OsStatus){.kind = S_ISREG(status.st_mode)   ? OS_FILE
                              : S_ISDIR(status.st_mode) ? OS_FOLDER
                              : S_ISLNK(status.st_mode) ? OS_LINK
                                                        : OS_DEVICE_OR_PIPE,
                      .device = status.st_dev,
                      .number = status.st_ino,
                      .names = status.st_nlink,
                      .executable = status.st_mode & S_IXUSR,
                      .size = (uint64_t)status.st_size,
                      .modified = time_of(status.st_mtim),
                      .changed = time_of(status.st_ctim)};
}

OsStatus os_stat(const char *path) {
    return read_status(path, 0);
}

OsStatus os_stat_link(const char *path) {
    return read_status(path, AT_SYMLINK_NOFOLLOW);
}

OsTime os_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return time_of(now);
}

const char *os_resolve(const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_copy(resolved, strlen(resolved)) : NULL;
}

const char *os_read_link(const char *path) {
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length > 0 ? arena_copy(target, (size_t)length) : NULL;
}

bool os_name_matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, 0) == 0;
}

int os_list(const char *folder, Strings *names) {
    DIR *directory = opendir(folder);
    if (!directory)
        return errno;
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            *LIST_ADD(*names) = arena_copy(entry->d_name, strlen(entry->d_name));
    closedir(directory);
    return 0;
}

int os_make_folder(const char *folder) {
    return error_of(mkdir(folder, 0777));
}

const char *os_make_scratch(void) {
    const char *parent = getenv("TMPDIR");
    return mkdtemp(arena_format("%s/instgen-XXXXXX", parent && *parent ? parent : "/tmp"));
}

int os_lock_folder(const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    return flock(descriptor, LOCK_EX) == 0 ? 0 : ENOLCK;
}

int os_rename(const char *from, const char *to) {
    return error_of(rename(from, to));
}

int os_link(const char *from, const char *to) {
    return error_of(link(from, to));
}

int os_remove(const char *path) {
    return error_of(unlink(path));
}

int os_remove_folder(const char *folder) {
    return error_of(rmdir(folder));
}

int os_change_folder(const char *folder) {
    return error_of(chdir(folder));
}

int os_touch(const char *path) {
    return error_of(utimensat(AT_FDCWD, path, NULL, 0));
}

int os_copy_permissions(const char *from, const char *to) {
    struct stat status;
    return stat(from, &status) != 0 ? errno : error_of(chmod(to, status.st_mode & ACCESSPERMS));
}

int os_map(const char *path, const unsigned char **bytes, size_t *size) {
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return errno;
    struct stat status = {0};
    int error = error_of(fstat(descriptor, &status));
    if (!error && !S_ISREG(status.st_mode))
        error = ENODEV;
    *bytes = (const unsigned char *)"";
    *size = (size_t)status.st_size;
    if (!error && *size) {
        *bytes = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (*bytes == MAP_FAILED) // NOLINT(performance-no-int-to-ptr): the system's macro
            error = errno;
    }
    close(descriptor);
    return error;
}

void os_unmap(const unsigned char *bytes, size_t size) {
    if (size)
        munmap((void *)bytes, size);
}

void os_evict(const unsigned char *bytes, size_t size) {
    size_t lead = (uintptr_t)bytes % (size_t)sysconf(_SC_PAGESIZE);
    if (size)
        madvise((void *)(bytes - lead), lead + size, MADV_DONTNEED);
}

static OsTemporary temporary_of(int descriptor) {
    if (descriptor < 0)
        return (OsTemporary){0};
    const char *path = arena_format("/proc/self/fd/%d", descriptor);
    if (access(path, F_OK) == 0)
        return (OsTemporary){path, descriptor};
    close(descriptor);
    return (OsTemporary){0};
}

OsTemporary os_temporary_new(const void *bytes, size_t size) {
    OsTemporary file = temporary_of(memfd_create("instgen", MFD_CLOEXEC));
    if (file.path && write((int)file.handle, bytes, size) == (ssize_t)size)
        return file;
    os_temporary_close(file);
    return (OsTemporary){0};
}

OsTemporary os_temporary_adopt(const char *path) {
    OsTemporary file = temporary_of(open(path, O_RDONLY | O_CLOEXEC));
    unlink(path);
    return file;
}

void os_temporary_close(OsTemporary file) {
    if (file.path)
        close((int)file.handle);
}

int os_decode(const char *encoding, const char *bytes, size_t length, Buffer *text, size_t *used) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return EINVAL;
    char block[1 << 16], *in = (char *)bytes;
    for (bool is_full = true; is_full;) {
        char *out = block;
        size_t room = sizeof block;
        is_full = iconv(converter, &in, &length, &out, &room) == (size_t)-1 && errno == E2BIG;
        buffer_add_bytes(text, block, (size_t)(out - block));
    }
    iconv_close(converter);
    *used = (size_t)(in - bytes);
    return 0;
}

/* ---- Other programs ---- */

const char os_path_separator[] = ":", os_program_suffix[] = "";

bool os_is_program(const char *path) {
    return access(path, X_OK) == 0 && os_stat(path).kind == OS_FILE;
}

/* The reading end of a pipe from a child, and where its bytes go. */
typedef struct {
    int descriptor;
    Buffer *bytes;
} Pipe;

/* Reads once; false at the end. */
static bool read_pipe(Pipe from) {
    char block[1 << 16];
    ssize_t got = read(from.descriptor, block, sizeof block);
    buffer_add_bytes(from.bytes, block, got > 0 ? (size_t)got : 0);
    return got > 0 || (got < 0 && errno == EINTR);
}

/* Reads from all the pipes until one ends. Closes that one, and returns its place. */
static size_t read_until_end(const Pipe *pipes, size_t count) {
    struct pollfd *polled = NEW(struct pollfd, count);
    for (;;) {
        for (size_t i = 0; i < count; i++)
            polled[i] = (struct pollfd){.fd = pipes[i].descriptor, .events = POLLIN};
        poll(polled, count, -1);
        for (size_t i = 0; i < count; i++) {
            if (polled[i].revents && !read_pipe(pipes[i])) {
                close(pipes[i].descriptor);
                return i;
            }
        }
    }
}

enum { STATUS_NOT_RUN = 127, STATUS_KILLED = 128 };

static OsExit wait_for(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return (OsExit){.status = STATUS_NOT_RUN, .error = errno};
    if (WIFEXITED(status))
        return (OsExit){.status = WEXITSTATUS(status)};
    return (OsExit){.status = STATUS_KILLED + WTERMSIG(status), .killed = true};
}

/* The strings as exec takes them. */
static char **terminated(Strings strings) {
    char **array = NEW(char *, strings.count + 1);
    for (size_t i = 0; i < strings.count; i++)
        array[i] = (char *)strings.items[i];
    return array;
}

/* This process's environment with `variables`. Of two with one name, the later stays. */
static char **environment_with(Strings variables) {
    Strings all = {0};
    for (char **variable = environ; *variable; variable++)
        *LIST_ADD(all) = *variable;
    for (size_t v = 0; v < variables.count; v++) {
        const char *variable = variables.items[v];
        size_t kept = 0, name = strcspn(variable, "=") + 1;
        for (size_t i = 0; i < all.count; i++)
            if (strncmp(all.items[i], variable, name) != 0)
                all.items[kept++] = all.items[i];
        all.count = kept;
        *LIST_ADD(all) = variable;
    }
    return terminated(all);
}

/* A script without a #! line goes to the shell, as it does when Make or Ninja runs it. */
static int start(pid_t *child, const OsCommand *command, const posix_spawn_file_actions_t *files) {
    char **environment = environment_with(command->variables), **words = terminated(command->words);
    int error = posix_spawnp(child, command->words.items[0], files, NULL, words, environment);
    if (error != ENOEXEC)
        return error;
    Strings shell = text_split("sh|-c|exec \"$@\"|sh", "|");
    text_append(&shell, command->words);
    return posix_spawn(child, "/bin/sh", files, NULL, terminated(shell), environment);
}

OsExit os_spawn(const OsCommand *command) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    Buffer *const collected[] = {command->output, command->errors};
    Pipe pipes[COUNT_OF(collected)];
    int writing[COUNT_OF(collected)], error = 0;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(collected) && !error; i++) {
        if (!collected[i])
            continue;
        if (!count || pipes[0].bytes != collected[i]) {
            int ends[2];
            if (pipe2(ends, O_CLOEXEC) != 0) {
                error = errno;
                break;
            }
            writing[count] = ends[1];
            pipes[count++] = (Pipe){ends[0], collected[i]};
        }
        error =
            posix_spawn_file_actions_adddup2(&files, writing[count - 1], STDOUT_FILENO + (int)i);
    }
    if (!error && command->no_input)
        error = posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    fflush(NULL); /* what this process printed comes first */
    pid_t child = 0;
    if (!error)
        error = start(&child, command, &files);
    posix_spawn_file_actions_destroy(&files);
    for (size_t i = 0; i < count; i++)
        close(writing[i]);
    while (count) {
        size_t ended = read_until_end(pipes, count);
        pipes[ended] = pipes[--count];
    }
    return error ? (OsExit){.status = STATUS_NOT_RUN, .error = error} : wait_for(child);
}

/* The shell does it, since flags may hold what only it can expand: `pkg-config --cflags x`. */
bool os_split_command(const char *command, Strings *words) {
    const char *shell[] = {"/bin/sh", "-c", arena_format("printf '%%s\\0' %s", command)};
    Buffer text = {0};
    if (os_spawn(&(OsCommand){.words = {shell, COUNT_OF(shell), 0}, .output = &text}).status)
        return false;
    for (size_t at = 0; at < text.length; at += strlen(text.text + at) + 1)
        *LIST_ADD(*words) = text.text + at;
    return true;
}

/* ---- Parallel work ---- */

struct OsFork {
    pid_t child;
    int descriptor; /* of the pipe that the result comes through */
    Buffer result;
};

OsFork *os_fork(void (*work)(void *context, Buffer *result), void *context) {
    OsFork *started = NEW(OsFork, 1);
    int ends[2];
    fflush(NULL);
    started->child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (started->child < 0)
        diag_fatal(NOWHERE, "cannot start a process: %s", strerror(errno));
    if (started->child) {
        close(ends[1]);
        started->descriptor = ends[0];
        return started;
    }
    close(ends[0]);
    work(context, &started->result);
    FILE *stream = fdopen(ends[1], "wb");
    size_t length = started->result.length;
    _exit(!stream || fwrite(buffer_text(&started->result), 1, length, stream) != length ||
          fclose(stream) != 0);
}

size_t os_wait_for_fork(OsFork *const *forks, size_t count, const Buffer **result) {
    Pipe *pipes = NEW(Pipe, count);
    for (size_t i = 0; i < count; i++)
        pipes[i] = (Pipe){forks[i]->descriptor, &forks[i]->result};
    size_t ended = read_until_end(pipes, count);
    *result = wait_for(forks[ended]->child).status ? NULL : &forks[ended]->result;
    return ended;
}

struct OsThread {
    pthread_t id;
    void (*work)(void *context);
    void *context;
};

static void *run_thread(void *context) {
    const OsThread *thread = context;
    thread->work(thread->context);
    return NULL;
}

int os_start_thread(void (*work)(void *context), void *context, size_t stack, OsThread **thread) {
    *thread = NEW(OsThread, 1);
    **thread = (OsThread){.work = work, .context = context};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack);
    int error = pthread_create(&(*thread)->id, &attributes, run_thread, *thread);
    pthread_attr_destroy(&attributes);
    return error;
}

void os_wait_for_thread(OsThread *thread) {
    pthread_join(thread->id, NULL);
}

/* ---- Shared libraries ---- */

/* ISO C has no cast between these two pointers. */
typedef union {
    void *address;
    OsFunction function;
} Symbol;

OsLibrary *os_library_open(const char *file) {
    return dlopen(file, RTLD_LAZY | RTLD_LOCAL);
}

OsFunction os_symbol(OsLibrary *library, const char *name) {
    return (Symbol){.address = dlsym(library, name)}.function;
}

const char *os_library_error(void) {
    const char *error = dlerror();
    return error ? error : "no reason is known";
}

const char *os_library_path(OsFunction function) {
    Dl_info info;
    return dladdr((Symbol){.function = function}.address, &info) ? os_resolve(info.dli_fname)
                                                                 : NULL;
}
