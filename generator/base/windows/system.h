/* What the files of the Windows port share. */
#ifndef INSTGEN_BASE_WINDOWS_SYSTEM_H
#define INSTGEN_BASE_WINDOWS_SYSTEM_H

#include "base/os.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* 0 if a call succeeded; otherwise the errno that is nearest to the system's last error. */
int windows_error_of(BOOL succeeded);
/* A FILETIME in its units of 100 ns. */
int64_t windows_ticks(FILETIME time);
/* Ticks since 1601 as an OsTime. */
OsTime windows_time(int64_t ticks);

#endif
