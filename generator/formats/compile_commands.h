/* The compile_commands.json that CMake writes. */
#ifndef INSTGEN_FORMATS_COMPILE_COMMANDS_H
#define INSTGEN_FORMATS_COMPILE_COMMANDS_H

#include "base/arena.h"

typedef struct {
    const char *folder;  /* in which the command runs */
    const char *source;  /* absolute */
    const char *command; /* one simple command, for the shell */
    const char *object;  /* NULL before CMake 3.26 */
} CompileCommand;

typedef LIST(CompileCommand) CompileCommands;

/* None if the file cannot be read. */
CompileCommands compile_commands_load(const char *path);

#endif
