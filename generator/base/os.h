/* Everything that the generator asks of the operating system. Outside runtime/, only os_posix.c and
 * the files of windows/ include the system's headers. The latter leave out what only Linux's
 * features call.
 * A function that returns an int returns 0 or an errno. Nothing is fatal unless it says so. */
#ifndef INSTGEN_BASE_OS_H
#define INSTGEN_BASE_OS_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stdio.h>

/* ---- This process ---- */

/* Called once, by main. Makes a file size limit fail a write, as a full disk does. */
void os_init(void);
/* Fatal on Windows, with a message that names the feature. */
void os_require_linux(const char *feature);
/* The absolute path of the running program, with links resolved; or NULL. */
const char *os_self_path(void);
/* A number that no other running process has. */
long os_process_id(void);
/* Whether a process has this number. */
bool os_process_exists(long id);
/* Sets an environment variable, for this process and those that it starts. */
void os_set_variable(const char *name, const char *value);
/* Whether a stream is a terminal. */
bool os_is_terminal(FILE *stream);
/* How many processors this process may use. */
size_t os_cores(void);
/* Seconds on a clock that never steps back, and is the same in every process. */
double os_clock(void);
/* The CPU seconds that this process has used. */
double os_cpu_seconds(void);
/* The CPU seconds of all children that have ended, and the peak MiB of the largest. */
double os_children_usage(double *peak_mib);

/* ---- Files ---- */

/* Nanoseconds since 1970. */
typedef int64_t OsTime;

typedef enum { OS_ABSENT, OS_FILE, OS_FOLDER, OS_LINK, OS_DEVICE_OR_PIPE } OsKind;

/* What is at a path. */
typedef struct {
    OsKind kind;
    int error;               /* why it is OS_ABSENT; otherwise 0 */
    uint64_t device, number; /* together, the same for every name of one file */
    uint64_t names;          /* how many it has: its hard links */
    bool executable;         /* its owner may run it */
    uint64_t size;           /* in bytes */
    OsTime modified;         /* when it was written; programs can set this */
    OsTime changed;          /* when its content or attributes changed; programs cannot */
} OsStatus;

/* The file that is always empty. */
extern const char os_null_device[];

/* Whether a path starts at a root or a drive. */
bool os_is_absolute(const char *path);
/* The path with the system's separators written as slashes, and so of the same length. */
const char *os_with_slashes(const char *path);
/* What a path leads to, so never OS_LINK. */
OsStatus os_stat(const char *path);
/* As os_stat, but of a link itself. */
OsStatus os_stat_link(const char *path);
/* The present, on the clock of OsStatus. */
OsTime os_now(void);
/* The absolute path with links resolved, or NULL if there is no such file. */
const char *os_resolve(const char *path);
/* The text of a symbolic link, or NULL if the path is none. */
const char *os_read_link(const char *path);
/* Whether a name fits a pattern with the shell's `*`, `?` and `[a-z]`. `*` matches slashes too. */
bool os_name_matches(const char *pattern, const char *name);
/* Appends the names in a folder, in any order and without "." and "..". */
int os_list(const char *folder, Strings *names);
/* Makes a folder the working one. */
int os_change_folder(const char *folder);
/* Creates one folder. */
int os_make_folder(const char *folder);
/* Creates a private folder among the temporary files. Returns NULL and sets errno if it cannot. */
const char *os_make_scratch(void);
/* Waits until no other process has locked a folder, and holds the lock until this one ends.
 * ENOLCK if the folder can be used, but its file system has no locks. */
int os_lock_folder(const char *folder);
/* Renames a file, and in the same step replaces any that has the new name. */
int os_rename(const char *from, const char *to);
/* Gives a file a second name. */
int os_link(const char *from, const char *to);
/* Removes a file or a link. */
int os_remove(const char *path);
/* Removes an empty folder. */
int os_remove_folder(const char *folder);
/* Sets a file's time to the present. */
int os_touch(const char *path);
/* Gives `to` the permissions of `from`. */
int os_copy_permissions(const char *from, const char *to);

/* Maps a whole file for reading. ENODEV if it is no regular file. */
int os_map(const char *path, const unsigned char **bytes, size_t *size);
/* Ends a mapping of os_map. */
void os_unmap(const unsigned char *bytes, size_t size);
/* Gives back the memory under a part of a mapping. The bytes can still be read. */
void os_evict(const unsigned char *bytes, size_t size);

/* A file that goes away when it is closed or the process ends, however it ends. */
typedef struct {
    const char *path; /* by which this process and its forks can open it; NULL if there is none */
    intptr_t handle;  /* the system's */
} OsTemporary;

/* A temporary file with this content. */
OsTemporary os_temporary_new(const void *bytes, size_t size);
/* Makes a file temporary. It leaves its folder at once. */
OsTemporary os_temporary_adopt(const char *path);
/* Closes a temporary file, if there is one. */
void os_temporary_close(OsTemporary file);

/* Appends text in `encoding`, such as "UTF-16LE", as UTF-8, up to the first byte that is not valid.
 * `*used` counts the bytes that were read. EINVAL if the system lacks the encoding. */
int os_decode(const char *encoding, const char *bytes, size_t length, Buffer *text, size_t *used);

/* ---- Other programs ---- */

/* What separates the folders of PATH. */
extern const char os_path_separator[];
/* What the file of a program adds to its name. */
extern const char os_program_suffix[];

/* Whether `path` is a file that this process may run. */
bool os_is_program(const char *path);

/* Appends the words of a command of a build. False if it is malformed. */
bool os_split_command(const char *command, Strings *words);

/* A program to run. What is left zero is inherited from this process. */
typedef struct {
    Strings words;     /* the program, which PATH is searched for, and its arguments */
    Strings variables; /* NAME=VALUE, added to the environment or replacing what it has */
    bool no_input;     /* its standard input is empty */
    Buffer *output;    /* collects its standard output */
    Buffer *errors;    /* collects its standard error; the same as `output` keeps their order */
} OsCommand;

/* How a program ended. */
typedef struct {
    int status;  /* as a shell gives it: 128 and the signal's number if killed, 127 if not run */
    int error;   /* an errno if it could not be run; otherwise 0 */
    bool killed; /* by a signal */
} OsExit;

/* Runs a program and waits for it. */
OsExit os_spawn(const OsCommand *command);

/* ---- Parallel work ---- */

typedef struct OsFork OsFork;

/* Starts `work` in a copy of this process, which ends with it. Fatal if it cannot. Windows has
 * no such copies: there the work is done at once, in this process, and a crash ends the command. */
OsFork *os_fork(void (*work)(void *context, Buffer *result), void *context);
/* Waits until one of `count` forks ends, and returns its place among them. `*result` is what its
 * work appended, or NULL if it crashed. */
size_t os_wait_for_fork(OsFork *const *forks, size_t count, const Buffer **result);

typedef struct OsThread OsThread;

/* Starts `work` on a thread with a stack of this many bytes. */
int os_start_thread(void (*work)(void *context), void *context, size_t stack, OsThread **thread);
/* Waits until a thread ends. */
void os_wait_for_thread(OsThread *thread);

/* ---- Shared libraries ---- */

typedef struct OsLibrary OsLibrary;
/* A function to cast to its real type. */
typedef void (*OsFunction)(void);

/* Opens a library by its name or path, for good; NULL if it cannot. */
OsLibrary *os_library_open(const char *file);
/* A function of a library, or NULL. */
OsFunction os_symbol(OsLibrary *library, const char *name);
/* Why this thread's last os_library_open or os_symbol failed. */
const char *os_library_error(void);
/* The absolute path, with links resolved, of the library that holds a function; or NULL. */
const char *os_library_path(OsFunction function);

#endif
