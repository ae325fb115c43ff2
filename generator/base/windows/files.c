/* The files of os.h for Windows. The program's manifest makes UTF-8 the encoding of paths. */
#include "base/text.h"
#include "base/windows/system.h"

enum { LONGEST_PATH = 1 << 15 };

const char os_null_device[] = "NUL";

int windows_error_of(BOOL succeeded) {
    switch (succeeded ? ERROR_SUCCESS : GetLastError()) {
    case ERROR_SUCCESS:
        return succeeded ? 0 : EIO;
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_DIR_NOT_EMPTY:
        return ENOTEMPTY;
    case ERROR_DISK_FULL:
        return ENOSPC;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_BAD_EXE_FORMAT:
        return ENOEXEC;
    default:
        return EIO;
    }
}

int64_t windows_ticks(FILETIME time) {
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

OsTime windows_time(int64_t ticks) {
    const int64_t most = INT64_MAX / 100, since_1970 = ticks - INT64_C(116444736000000000);
    return 100 * (since_1970 > most ? most : since_1970 < -most ? -most : since_1970);
}

bool os_is_absolute(const char *path) {
    return *path == '/' || *path == '\\' || (*path && path[1] == ':');
}

const char *os_with_slashes(const char *path) {
    char *copy = arena_format("%s", path);
    for (char *c = copy; (c = strchr(c, '\\'));)
        *c = '/';
    return copy;
}

/* Opens a file or a folder, and leaves others free to use it. */
static HANDLE open_shared(const char *path, DWORD access, DWORD flags) {
    return CreateFileA(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static OsStatus read_status(const char *path, DWORD flags) {
    HANDLE file = open_shared(path, FILE_READ_ATTRIBUTES, flags);
    if (file == INVALID_HANDLE_VALUE)
        return (OsStatus){.kind = OS_ABSENT, .error = windows_error_of(FALSE)};
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    FILE_ATTRIBUTE_TAG_INFO tag = {0};
    bool is_on_disk = GetFileType(file) == FILE_TYPE_DISK &&
                      GetFileInformationByHandle(file, &about) &&
                      GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    if (flags)
        GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag);
    CloseHandle(file);
    if (!is_on_disk)
        return (OsStatus){.kind = OS_DEVICE_OR_PIPE};
    return (OsStatus){.kind = IsReparseTagNameSurrogate(tag.ReparseTag)           ? OS_LINK
                              : about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER
                                                                                  : OS_FILE,
                      .device = about.dwVolumeSerialNumber,
                      .number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
                      .names = about.nNumberOfLinks,
                      .size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
                      .modified = windows_time(times.LastWriteTime.QuadPart),
                      .changed = windows_time(times.ChangeTime.QuadPart)};
}

OsStatus os_stat(const char *path) {
    return read_status(path, 0);
}

OsStatus os_stat_link(const char *path) {
    return read_status(path, FILE_FLAG_OPEN_REPARSE_POINT);
}

OsTime os_now(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return windows_time(windows_ticks(now));
}

const char *os_resolve(const char *path) {
    HANDLE file = open_shared(path, FILE_READ_ATTRIBUTES, 0);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    char resolved[LONGEST_PATH];
    DWORD length = GetFinalPathNameByHandleA(file, resolved, sizeof resolved, 0);
    CloseHandle(file);
    if (!length || length >= sizeof resolved)
        return NULL;
    const char *plain = os_with_slashes(resolved) + strlen("//?/");
    return text_starts_with(plain, "UNC/") ? arena_format("/%s", plain + strlen("UNC")) : plain;
}

const char *os_read_link(const char *path) {
    return os_stat_link(path).kind == OS_LINK ? os_resolve(path) : NULL;
}

int os_list(const char *folder, Strings *names) {
    WIN32_FIND_DATAA entry;
    HANDLE search = FindFirstFileA(arena_format("%s/*", folder), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return windows_error_of(FALSE);
    do
        if (!text_equal(entry.cFileName, ".") && !text_equal(entry.cFileName, ".."))
            *LIST_ADD(*names) = arena_format("%s", entry.cFileName);
    while (FindNextFileA(search, &entry));
    FindClose(search);
    return 0;
}

int os_make_folder(const char *folder) {
    /* For a drive, creating it is "denied". */
    return os_stat(folder).kind == OS_FOLDER ? EEXIST
                                             : windows_error_of(CreateDirectoryA(folder, NULL));
}

/* A new name among the user's temporary files. */
static const char *temporary_name(void) {
    static unsigned count;
    char folder[MAX_PATH + 1] = "";
    GetTempPathA(sizeof folder, folder);
    return arena_format("%sinstgen-%ld-%llx-%u", os_with_slashes(folder), os_process_id(),
                        (unsigned long long)os_now(), count++);
}

const char *os_make_scratch(void) {
    const char *folder = temporary_name();
    return (errno = os_make_folder(folder)) ? NULL : folder;
}

int os_lock_folder(const char *folder) {
    OsStatus status = os_stat(folder);
    if (status.kind != OS_FOLDER)
        return status.error ? status.error : ENOTDIR;
    HANDLE mutex =
        CreateMutexA(NULL, FALSE,
                     arena_format("Global\\instgen-%llx-%llx", (unsigned long long)status.device,
                                  (unsigned long long)status.number));
    return mutex && WaitForSingleObject(mutex, INFINITE) != WAIT_FAILED ? 0 : ENOLCK;
}

int os_rename(const char *from, const char *to) {
    return windows_error_of(MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING));
}

int os_link(const char *from, const char *to) {
    return windows_error_of(CreateHardLinkA(to, from, NULL));
}

int os_remove(const char *path) {
    return windows_error_of(DeleteFileA(path));
}

int os_remove_folder(const char *folder) {
    return windows_error_of(RemoveDirectoryA(folder));
}

int os_change_folder(const char *folder) {
    return windows_error_of(SetCurrentDirectoryA(folder));
}

int os_touch(const char *path) {
    HANDLE file = open_shared(path, FILE_WRITE_ATTRIBUTES, 0);
    if (file == INVALID_HANDLE_VALUE)
        return windows_error_of(FALSE);
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    int error = windows_error_of(SetFileTime(file, NULL, NULL, &now));
    CloseHandle(file);
    return error;
}

int os_copy_permissions(const char *from, const char *to) {
    (void)from; /* no file is marked as executable here, and the rest comes from the folder */
    return os_stat(to).error;
}

/* Takes over a file that has a temporary name. */
static OsTemporary hold(const char *path) {
    HANDLE file = open_shared(path, DELETE, FILE_FLAG_DELETE_ON_CLOSE);
    return file == INVALID_HANDLE_VALUE ? (OsTemporary){0} : (OsTemporary){path, (intptr_t)file};
}

OsTemporary os_temporary_new(const void *bytes, size_t size) {
    const char *path = temporary_name();
    FILE *stream = fopen(path, "wb");
    bool is_whole = stream && fwrite(bytes, 1, size, stream) == size;
    if (stream && fclose(stream) == 0 && is_whole)
        return hold(path);
    os_remove(path);
    return (OsTemporary){0};
}

OsTemporary os_temporary_adopt(const char *path) {
    const char *moved = temporary_name();
    if (os_rename(path, moved) == 0)
        return hold(moved);
    os_remove(path);
    return (OsTemporary){0};
}

void os_temporary_close(OsTemporary file) {
    if (file.path)
        CloseHandle((HANDLE)file.handle);
}
