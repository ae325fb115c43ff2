/* A command, and its arguments. Each file of cli/commands/ defines `command_NAME`. */
#ifndef INSTGEN_CLI_COMMAND_H
#define INSTGEN_CLI_COMMAND_H

#include "base/diag.h"

#include <stdint.h>

typedef struct {
    const char *name;  /* "--units" or "-o"; NULL ends a list */
    const char *value; /* what the help calls its value; NULL for a flag */
    const char *help;
} Option;

typedef struct Command Command;

/* An option as it was given. */
typedef struct {
    const char *name;
    const char *value; /* "" for a flag */
} GivenOption;

typedef struct {
    const Command *command;
    Strings operands;
    LIST(GivenOption) given; /* in order */
} Arguments;

/* The most lists of options that a command has. */
#define OPTION_LISTS 8

struct Command {
    const char *name;
    const char *usage;    /* what follows the name */
    const char *summary;  /* one line */
    const char *examples; /* lines that end in a newline */
    size_t least, most;   /* operands */
    const Option *options[OPTION_LISTS];
    int (*run)(const Arguments *arguments); /* returns the exit status */
};

/* Reads the words after the command's name. Bad usage is fatal. NULL if they ask for help. */
const Arguments *command_parse(const Command *command, int count, char **words);
/* Prints a command's help. */
void command_help(const Command *command);

/* The last value of an option, or NULL. */
const char *option_text(const Arguments *arguments, const char *name);
/* Every value of an option. */
Strings option_list(const Arguments *arguments, const char *name);
/* Whether an option was given. */
bool option_flag(const Arguments *arguments, const char *name);
/* Ends the command if the option `name` was given without the option `needed`. */
void option_needs(const Arguments *arguments, const char *name, const char *needed);
/* An option's value, which must be from 1 to `largest`; 0 if it was not given. */
uint32_t option_count(const Arguments *arguments, const char *name, uint32_t largest);
/* An option's value as bytes, such as 16G; 0 if it was not given. */
uint64_t option_size(const Arguments *arguments, const char *name);

/* For the commands that are compiler launchers. */

/* The file after a compile command's -o, or NULL. */
const char *command_output_of(Strings compile);
/* Runs it with this program's own input and outputs, and gives its status as a shell would. */
int command_run_compiler(Strings compile);

#endif
