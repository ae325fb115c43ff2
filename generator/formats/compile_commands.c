/* CMake writes paths and flags as they are, in any encoding, which a JSON parser would refuse. Its
 * entries hold nothing but strings. */
#include "formats/compile_commands.h"

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"

#include <string.h>

#define LARGEST_FILE ((size_t)2 << 30)

/* Decodes the string at `*at` where it lies, and steps over it. */
static char *take_string(char **at) {
    char *start = *at + 1, *from = start, *to = start;
    for (; *from && *from != '"'; from++) {
        bool is_escape = *from == '\\' && from[1];
        from += is_escape;
        *to++ = (char)(is_escape && *from == 'n' ? '\n' : is_escape && *from == 't' ? '\t' : *from);
    }
    *at = from + (*from == '"');
    *to = '\0';
    return start;
}

/* Undoes the $$ of Ninja and Make, and ends the text before any operator of the shell. */
static const char *simple_command(char *text) {
    char *to = text, quote = 0;
    bool is_escaped = false;
    for (const char *c = text; *c && (quote || is_escaped || !strchr("&|;<>", *c)); c++) {
        c += text_starts_with(c, "$$");
        *to++ = *c;
        if (!is_escaped && (quote ? *c == quote : strchr("\"'`", *c) != NULL))
            quote = (char)(quote ? 0 : *c);
        is_escaped = !is_escaped && *c == '\\' && quote != '\'';
    }
    *to = '\0';
    return text;
}

CompileCommands compile_commands_load(const char *path) {
    CompileCommands commands = {0};
    Buffer text = {0};
    if (file_read(path, LARGEST_FILE, &text) != 0 || !text.length)
        return commands;
    CompileCommand entry = {0};
    for (char *at = text.text; (at = strpbrk(at, "\"}"));) {
        if (*at == '}') {
            if (entry.folder && entry.source && entry.command)
                *LIST_ADD(commands) = entry;
            entry = (CompileCommand){0};
            at++;
            continue;
        }
        const char *key = take_string(&at);
        if (!(at = strchr(at, '"')))
            break;
        char *value = take_string(&at);
        if (text_equal(key, "directory"))
            entry.folder = value;
        else if (text_equal(key, "file"))
            entry.source = os_with_slashes(value);
        else if (text_equal(key, "output"))
            entry.object = value;
        else if (text_equal(key, "command"))
            entry.command = simple_command(value);
    }
    return commands;
}
