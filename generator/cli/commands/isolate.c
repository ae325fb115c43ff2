/* instgen isolate */
#include "base/hash.h"
#include "base/os.h"
#include "base/text.h"
#include "base/tokens.h"
#include "binary/isolation.h"
#include "cli/command.h"
#include "emit/output.h"

#include <string.h>

#define LARGEST_UNIT ((size_t)1 << 30)

/* The text of the unit that the command compiles, or NULL if it compiles none. */
static const char *read_unit(Strings command) {
    for (size_t i = 1; i < command.count; i++) {
        const char *word = command.items[i], *name = file_name(word);
        Buffer text = {0};
        if (*word != '-' && strstr(name, "_u") &&
            (text_ends_with(name, ".cu") || text_ends_with(name, ".hip") ||
             text_ends_with(name, ".cpp")) &&
            file_read(word, LARGEST_UNIT, &text) == 0 && output_is_generated(buffer_text(&text)))
            return text.text;
    }
    return NULL;
}

/* The templates that a unit names outside of others' arguments, as they stand in mangled names. */
static Strings templates_of(const char *unit) {
    Map names = {0};
    int depth = 0;
    for (const char *at = unit; tokens_skip_blanks(&at), *at;) {
        int length = (int)text_word_length(at);
        if (!depth && length && at[length + (int)strspn(at + length, " ")] == '<')
            map_add(&names, arena_format("%d%.*s", length, length, at));
        depth = strchr(";\n", *at) ? 0 : depth + (*at == '<') - (*at == '>' && depth);
        tokens_skip(&at);
    }
    return names.keys;
}

/* An object for the host's link-time optimizer has no symbols yet. nvcc's -flto is a host flag too.
 */
static Strings without_lto(Strings command) {
    Strings words = {0};
    text_append(&words, command);
    for (size_t i = 1; i < command.count; i++) {
        const char *word = command.items[i];
        bool is_forwarded =
            text_starts_with(word, "-Xcompiler") || text_equal(command.items[i - 1], "-Xcompiler");
        if (is_forwarded ? strstr(word, "-flto") != NULL : text_starts_with(word, "-flto"))
            *LIST_ADD(words) = is_forwarded ? "-Xcompiler=-fno-lto" : "-fno-lto";
    }
    return words;
}

static int run(const Arguments *arguments) {
    Strings command = arguments->operands;
    const char *unit = text_index(command, "-fatbin") == NOT_FOUND ? read_unit(command) : NULL;
    bool makes_object =
        text_index(command, "-c") != NOT_FOUND || text_index(command, "-dc") != NOT_FOUND;
    if (!unit || !makes_object)
        return command_run_compiler(command);
    const char *path = command_output_of(command);
    if (!path)
        diag_fatal(NOWHERE, "isolate needs -o FILE in the command after --");
    int status = command_run_compiler(without_lto(command));
    if (status)
        return status;
    Region file = region_map(path);
    os_remove(path); /* after a failure, no build may take it for finished */
    HostObject *object = host_object_read(file);
    if (!object || !object->symbol_table || host_object_section(object, ".gnu.lto_"))
        diag_fatal(NOWHERE,
                   "cannot isolate %s: it is no plain 64-bit little-endian ELF object. Compile it "
                   "without the launcher (in CMake: -DINSTGEN_ISOLATE=OFF)",
                   path);
    /* A demangler shows such a suffix as that of a clone. */
    const char *suffix =
        arena_format(".isolated.%llu", (unsigned long long)hash_bytes(file.bytes, file.size));
    isolation_apply(object, suffix, templates_of(unit));
    file_write_all(&(File){path, host_object_write(object)}, 1);
    return EXIT_DONE;
}

static const Option options[] = {{0}};

const Command command_isolate = {
    .name = "isolate",
    .usage = "-- COMMAND...",
    .summary = "Compile a unit so that it keeps its own copy of each inline function",
    .examples = "instgen isolate -- g++ -mavx2 -c scan_u001.cpp -o scan_u001.o\n",
    .least = 1,
    .most = SIZE_MAX,
    .options = {options},
    .run = run};
