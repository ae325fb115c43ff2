/* The processes and libraries of os.h for Windows. */
#include "base/diag.h"
#include "base/text.h"
#include "base/windows/system.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>

/* ---- This process ---- */

void os_init(void) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); /* a build shows no dialog */
    for (int stream = 0; stream < 3; stream++)
        _setmode(stream, _O_BINARY);
}

void os_require_linux(const char *feature) {
    diag_fatal(NOWHERE, "%s works on Linux only", feature);
}

static const char *module_path(HMODULE module) {
    char path[1 << 15];
    return GetModuleFileNameA(module, path, sizeof path) ? os_resolve(path) : NULL;
}

const char *os_self_path(void) {
    return module_path(NULL);
}

long os_process_id(void) {
    return (long)GetCurrentProcessId();
}

bool os_process_exists(long id) {
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)id);
    if (!process)
        return GetLastError() == ERROR_ACCESS_DENIED;
    bool runs = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
    CloseHandle(process);
    return runs;
}

void os_set_variable(const char *name, const char *value) {
    _putenv_s(name, value);
}

bool os_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

size_t os_cores(void) {
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

double os_clock(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

double os_cpu_seconds(void) {
    FILETIME start, end, kernel = {0}, user = {0};
    GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user);
    return (double)(windows_ticks(kernel) + windows_ticks(user)) / 1e7;
}

double os_children_usage(double *peak_mib) {
    (void)peak_mib;
    diag_fatal(NOWHERE, "measuring a compiler works on Linux only");
}

/* ---- Other programs ---- */

const char os_path_separator[] = ";", os_program_suffix[] = ".exe";

bool os_is_program(const char *path) {
    DWORD type;
    return GetBinaryTypeA(path, &type);
}

/* Quotes a word for the C runtime's parser, in which backslashes escape only before a quote. */
static void add_word(Buffer *line, const char *word) {
    buffer_add(line, line->length ? " \"" : "\"");
    for (const char *c = word; *c; c++) {
        char after_backslashes = c[strspn(c, "\\")];
        if (after_backslashes == '"' || !after_backslashes)
            buffer_add(line, "\\");
        buffer_add_bytes(line, c, 1);
    }
    buffer_add(line, "\"");
}

bool os_split_command(const char *command, Strings *words) {
    bool is_quoted = false;
    for (const char *c = command; *(c += strspn(c, " \t"));) {
        Buffer word = {0};
        while (*c && (is_quoted || !strchr(" \t", *c))) {
            size_t backslashes = strspn(c, "\\");
            if (c[backslashes] != '"') {
                buffer_add_char(&word, *c++);
                continue;
            }
            buffer_add_bytes(&word, c, backslashes / 2);
            if (backslashes % 2)
                buffer_add_char(&word, '"');
            else
                is_quoted = !is_quoted;
            c += backslashes + 1;
        }
        *LIST_ADD(*words) = buffer_text(&word);
    }
    return !is_quoted;
}

/* This process's environment with `variables`. Of two with one name, the later stays. */
static WCHAR *environment_with(Strings variables) {
    Strings all = {0};
    for (char **variable = _environ; *variable; variable++)
        *LIST_ADD(all) = *variable;
    text_append(&all, variables);
    Buffer block = {0};
    for (size_t i = 0; i < all.count; i++) {
        size_t name = strcspn(all.items[i], "=") + 1, later = i + 1;
        while (later < all.count && _strnicmp(all.items[later], all.items[i], name) != 0)
            later++;
        if (later == all.count)
            buffer_add_bytes(&block, all.items[i], strlen(all.items[i]) + 1);
    }
    WCHAR *wide = NEW(WCHAR, block.length + 2);
    MultiByteToWideChar(CP_ACP, 0, block.text, (int)block.length, wide, (int)block.length);
    return wide;
}

/* A file for a child's stream. Unlike a pipe, it need not be read while the child runs. */
static HANDLE open_for_child(const char *path) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileA(path ? path : "", GENERIC_READ | GENERIC_WRITE,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                       OPEN_EXISTING, 0, NULL);
}

static void collect(HANDLE file, Buffer *bytes) {
    char block[1 << 16];
    SetFilePointer(file, 0, NULL, FILE_BEGIN);
    buffer_add(bytes, "");
    for (DWORD got; ReadFile(file, block, sizeof block, &got, NULL) && got;)
        buffer_add_bytes(bytes, block, got);
}

static OsExit run(const OsCommand *command, STARTUPINFOA *streams) {
    Buffer line = {0};
    for (size_t i = 0; i < command->words.count; i++)
        add_word(&line, command->words.items[i]);
    PROCESS_INFORMATION child;
    fflush(NULL); /* what this process printed comes first */
    int error = windows_error_of(
        CreateProcessA(NULL, line.text, NULL, NULL, TRUE, CREATE_UNICODE_ENVIRONMENT,
                       environment_with(command->variables), NULL, streams, &child));
    if (error)
        return (OsExit){.status = 127, .error = error};
    DWORD status = 127;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    /* A crash ends a program with the code of its exception, whose high bit is set. */
    return status > INT32_MAX ? (OsExit){.status = 128, .killed = true}
                              : (OsExit){.status = (int)status};
}

OsExit os_spawn(const OsCommand *command) {
    Buffer *const collected[] = {NULL, command->output, command->errors};
    OsTemporary files[3] = {0};
    HANDLE handles[3] = {GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE),
                         GetStdHandle(STD_ERROR_HANDLE)};
    bool is_own[3] = {command->no_input, collected[1],
                      collected[2] && collected[2] != collected[1]};
    int error = 0;
    for (size_t i = 0; i < 3; i++) {
        if (is_own[i] && i)
            files[i] = os_temporary_new("", 0);
        if (is_own[i] && (handles[i] = open_for_child(i ? files[i].path : os_null_device)) ==
                             INVALID_HANDLE_VALUE)
            error = windows_error_of(FALSE);
    }
    STARTUPINFOA streams = {.cb = sizeof streams,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = handles[0],
                            .hStdOutput = handles[1],
                            .hStdError = handles[collected[2] && !is_own[2] ? 1 : 2]};
    OsExit ended = error ? (OsExit){.status = 127, .error = error} : run(command, &streams);
    for (size_t i = 0; i < 3; i++) {
        if (is_own[i] && i)
            collect(handles[i], collected[i]);
        if (is_own[i])
            CloseHandle(handles[i]);
        os_temporary_close(files[i]);
    }
    return ended;
}

/* ---- Parallel work ---- */

struct OsFork {
    Buffer result;
};

OsFork *os_fork(void (*work)(void *context, Buffer *result), void *context) {
    OsFork *done = NEW(OsFork, 1);
    buffer_add(&done->result, "");
    work(context, &done->result);
    return done;
}

size_t os_wait_for_fork(OsFork *const *forks, size_t count, const Buffer **result) {
    (void)count;
    *result = &forks[0]->result;
    return 0;
}

/* ---- Shared libraries ---- */

static const char *library_error = "no reason is known";

/* As dlerror says it, by which callers tell an absent library from a broken one. */
OsLibrary *os_library_open(const char *file) {
    char path[1 << 15];
    const char *folders = os_is_absolute(file) || strpbrk(file, "/\\") ? "." : getenv("PATH");
    if (!SearchPathA(folders, file, NULL, sizeof path, path, NULL)) {
        library_error = arena_format("%s: %s", file, strerror(ENOENT));
        return NULL;
    }
    HMODULE library = LoadLibraryExA(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!library)
        library_error = arena_format("%s: Windows error %lu", path, GetLastError());
    return (OsLibrary *)library;
}

OsFunction os_symbol(OsLibrary *library, const char *name) {
    OsFunction function = (OsFunction)GetProcAddress((HMODULE)library, name);
    if (!function)
        library_error = arena_format("there is no function %s", name);
    return function;
}

const char *os_library_error(void) {
    return library_error;
}

const char *os_library_path(OsFunction function) {
    HMODULE module;
    return GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                              (const char *)(uintptr_t)function, &module)
               ? module_path(module)
               : NULL;
}
