/* Picks the command. */
#include "base/os.h"
#include "base/text.h"
#include "cli/command.h"
#include "link/defer.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND(name) extern const Command command_##name;
#include "commands.inc"
#undef COMMAND

static const Command *const commands[] = {
#define COMMAND(name) &command_##name,
#include "commands.inc"
#undef COMMAND
};

static void print_usage(FILE *stream) {
    fputs("usage: instgen COMMAND [ARGUMENTS]\n\n"
          "Turns a JSON spec into pruned, packed template instances and their dispatch table.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExamples:\n"
          "  instgen plan scan.json\n"
          "  instgen generate scan.json -o generated --arch 90\n\n"
          "instgen COMMAND --help lists a command's options; instgen --version gives the release.\n"
          "Exit status: 0 done; 1 a check or budget failed; 2 bad input or usage.\n",
          stream);
}

static const Command *find_command(const char *name) {
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (text_equal(commands[i]->name, name))
            return commands[i];
        *LIST_ADD(names) = commands[i]->name;
    }
    const char *hint = text_suggest(name, names);
    diag_fatal(NOWHERE, "there is no command '%s'%s", name, *hint ? hint : "; see instgen --help");
}

static int run(int count, char **words) {
    if (!count) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    if (getenv(DEFER_UNDER_CCACHE))
        return defer_run(&(DeferOptions){.command = {(const char **)words, (size_t)count, 0}});
    if (text_equal(words[0], "--version")) {
        puts("instgen " INSTGEN_VERSION);
        return EXIT_DONE;
    }
    bool help = text_equal(words[0], "help") || text_equal(words[0], "--help") ||
                text_equal(words[0], "-h");
    if (help && count == 1) {
        print_usage(stdout);
        return EXIT_DONE;
    }
    const Command *command = find_command(words[help]);
    if (!command->run)
        os_require_linux(arena_format("instgen %s", command->name));
    const Arguments *arguments = help ? NULL : command_parse(command, count - 1, words + 1);
    if (arguments)
        return command->run(arguments);
    command_help(command);
    return EXIT_DONE;
}

int main(int argc, char **argv) {
    os_init();
    int status = run(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        diag_fatal(NOWHERE, "cannot write to standard output: %s", strerror(errno));
    return status;
}
