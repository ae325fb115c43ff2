/* Under the name cc.exe, c++.exe, ar.exe or ranlib.exe, runs the Clang or the archiver that is in
 * ../ziglang/zig.exe, with the headers of Linux's mingw-w64. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

int main(void) {
    static char folder[1 << 12], clang[1 << 13], command[1 << 15];
    GetModuleFileNameA(NULL, folder, sizeof folder);
    char *tool = strrchr(folder, '\\');
    *tool++ = '\0';
    tool[strcspn(tool, ".")] = '\0';
    const char *line = GetCommandLineA();
    line = *line == '"' ? strchr(line + 1, '"') + 1 : line + strcspn(line, " ");
    snprintf(
        clang, sizeof clang,
        "clang --target=x86_64-w64-mingw32 --sysroot=Z:/usr \"-resource-dir=%s/../ziglang/lib\"",
        folder);
    snprintf(command, sizeof command, "\"%s/../ziglang/zig.exe\" %s %s", folder,
             *tool == 'c' ? clang : tool, line);
    STARTUPINFOA streams = {.cb = sizeof streams};
    PROCESS_INFORMATION child;
    DWORD status = 127;
    if (CreateProcessA(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &streams, &child)) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
    }
    return (int)status;
}
