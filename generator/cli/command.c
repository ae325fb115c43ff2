#include "cli/command.h"

#include "base/os.h"
#include "base/text.h"
#include "formats/word_file.h"
#include "toolchain/flags.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define HELP_COLUMN 24

typedef LIST(const Option *) Options;

static Options options_of(const Command *command) {
    Options options = {0};
    for (size_t i = 0; i < OPTION_LISTS; i++)
        for (const Option *option = command->options[i]; option && option->name; option++)
            *LIST_ADD(options) = option;
    return options;
}

/* Finds the option that a word names, and the value that is joined to it: -Idir, --units=4. */
static const Option *find_option(const Command *command, const char *word, const char **joined) {
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    const char *name = arena_copy(word, length);
    *joined = word[length] ? word + length + is_long : NULL;
    Options options = options_of(command);
    Strings names = {0};
    for (size_t i = 0; i < options.count; i++) {
        if (text_equal(options.items[i]->name, name))
            return options.items[i];
        *LIST_ADD(names) = options.items[i]->name;
    }
    const char *hint = text_suggest(is_long ? name : word, names);
    diag_fatal(NOWHERE, "%s has no option '%s'%s", command->name, is_long ? name : word,
               *hint ? hint : arena_format("; see instgen %s --help", command->name));
}

/* Returns false if the words ask for help. */
static bool add_words(Arguments *arguments, Strings words, bool is_file) {
    const Command *command = arguments->command;
    bool options_ended = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *value;
        if (options_ended || word[0] != '-' || !word[1]) {
            *LIST_ADD(arguments->operands) = word;
            continue;
        }
        if (text_equal(word, "--help") || text_equal(word, "-h"))
            return false;
        options_ended = text_equal(word, "--");
        if (options_ended)
            continue;
        const Option *option = find_option(command, word, &value);
        if (value && !option->value)
            diag_fatal(NOWHERE, "%s takes no value", option->name);
        if (!value && option->value && i + 1 == words.count)
            diag_fatal(NOWHERE, "%s needs a value: %s %s", word, word, option->value);
        if (!value)
            value = option->value ? words.items[++i] : "";
        *LIST_ADD(arguments->given) = (GivenOption){option->name, value};
        if (!text_equal(option->name, "--options-file"))
            continue;
        if (is_file)
            diag_fatal(NOWHERE, "a file of options cannot name another, such as %s", value);
        if (!add_words(arguments, word_file_read(value), true))
            return false;
    }
    return true;
}

const Arguments *command_parse(const Command *command, int count, char **words) {
    Arguments *arguments = NEW(Arguments, 1);
    arguments->command = command;
    if (!add_words(arguments, (Strings){(const char **)words, (size_t)count, 0}, false))
        return NULL;
    if (arguments->operands.count > command->most)
        diag_fatal(NOWHERE, "unexpected argument '%s'; usage: instgen %s %s",
                   arguments->operands.items[command->most], command->name, command->usage);
    if (arguments->operands.count < command->least)
        diag_fatal(NOWHERE, "too few arguments; usage: instgen %s %s", command->name,
                   command->usage);
    return arguments;
}

void command_help(const Command *command) {
    printf("usage: instgen %s %s\n\n%s.\n", command->name, command->usage, command->summary);
    Options options = options_of(command);
    for (size_t i = 0; i < options.count; i++) {
        const Option *option = options.items[i];
        printf("%s  %-*s %s\n", i ? "" : "\nOptions:\n", HELP_COLUMN,
               arena_format("%s %s", option->name, option->value ? option->value : ""),
               option->help);
    }
    Strings examples = text_split(command->examples, "\n");
    for (size_t i = 0; i < examples.count; i++)
        printf("%s  %s\n", i ? "" : "\nExamples:\n", examples.items[i]);
}

Strings option_list(const Arguments *arguments, const char *name) {
    Strings values = {0};
    for (size_t i = 0; i < arguments->given.count; i++)
        if (text_equal(arguments->given.items[i].name, name))
            *LIST_ADD(values) = arguments->given.items[i].value;
    return values;
}

const char *option_text(const Arguments *arguments, const char *name) {
    Strings values = option_list(arguments, name);
    return values.count ? values.items[values.count - 1] : NULL;
}

bool option_flag(const Arguments *arguments, const char *name) {
    return option_text(arguments, name) != NULL;
}

void option_needs(const Arguments *arguments, const char *name, const char *needed) {
    if (option_flag(arguments, name) && !option_flag(arguments, needed))
        diag_fatal(NOWHERE, "%s needs %s", name, needed);
}

uint32_t option_count(const Arguments *arguments, const char *name, uint32_t largest) {
    const char *text = option_text(arguments, name);
    int64_t count = 0;
    if (text && (!text_to_integer(text, &count) || count < 1 || count > largest))
        diag_fatal(NOWHERE, "%s takes a number from 1 to %" PRIu32 ", not '%s'", name, largest,
                   text);
    return (uint32_t)count;
}

uint64_t option_size(const Arguments *arguments, const char *name) {
    const char *text = option_text(arguments, name);
    uint64_t bytes = 0;
    if (text && (!text_to_size(text, &bytes) || !bytes))
        diag_fatal(NOWHERE, "%s takes a size such as 16G or 512M, not '%s'", name, text);
    return bytes;
}

const char *command_output_of(Strings compile) {
    return flags_value(flags_parse(DRIVER_NVCC, compile), "-o");
}

int command_run_compiler(Strings compile) {
    OsExit ended = os_spawn(&(OsCommand){.words = compile});
    if (ended.error)
        diag_fatal(NOWHERE, "cannot run %s: %s", compile.items[0], strerror(ended.error));
    return ended.status;
}
