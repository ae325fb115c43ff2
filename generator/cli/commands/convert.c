/* instgen convert */
#include "base/file.h"
#include "base/relative.h"
#include "base/source.h"
#include "base/text.h"
#include "cli/command.h"
#include "matrix/matrix_spec.h"
#include "spec/names.h"

#include <stdio.h>
#include <string.h>

static const Option options[] = {
    {"--kernel", "TEXT", "a row instantiates this kernel, written with @name@ holes"},
    {"--function", "TEXT", "or this host function"},
    {"--class", "TEXT", "or this class"},
    {"--input", "IN", "or the text of this file"},
    {"--include", "HEADER", "a header that the instances need"},
    {"--language", "LANGUAGE", "cuda (default) or c++"},
    {"--name", "NAME", "the spec's name (default: from the matrix's file name)"},
    {"-o", "FILE", "write the spec to this new file, instead of printing it"},
    {0}};

/* In the order of Kind. */
static const char *const instance_options[] = {"--kernel", "--function", "--class", "--input"};

/* scan_matrix.json gives "scan". */
static const char *default_name(const char *path) {
    static const char *const suffixes[] = {".json", "_matrix"};
    char *name = arena_format("%s", file_name(path));
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (text_ends_with(name, suffixes[i]))
            name[strlen(name) - strlen(suffixes[i])] = '\0';
    return text_is_identifier(text_to_word(name)) && *name != '-' ? text_to_word(name) : "matrix";
}

/* The way to an existing file from a folder. */
static const char *path_from(const char *folder, const char *path) {
    const char *way = file_make_folder(folder) == 0 ? relative_path(folder, path) : NULL;
    if (!way)
        diag_fatal(NOWHERE, "there is no way from the folder %s to %s", folder, path);
    return way;
}

/* A file that was written to stand alone may not bear being repeated in one unit. */
static void check_input(const Source *input) {
    const char *directive = strstr(input->text, "#cmakedefine");
    if (directive)
        diag_fatal((Position){input, (size_t)(directive - input->text), false},
                   "a spec has no #cmakedefine; write #define NAME @name@");
    for (const char *line = input->text; *(line += strspn(line, " \t\n"));) {
        size_t length = strcspn(line, "\n"), name_end = strcspn(line, "=@\n");
        if ((text_starts_with(line, "using ") || text_starts_with(line, "constexpr ")) &&
            line[name_end] == '=' && memchr(line, '@', length)) {
            diag_warn((Position){input, (size_t)(line - input->text), false},
                      "rows that share a unit would each define this name; outside a function, "
                      "put the hole where the name is used, or generate with --split rows");
            return;
        }
        line += length;
    }
}

static void read_instance(const Arguments *arguments, MatrixSpecOptions *spec) {
    for (size_t kind = 0; kind < COUNT_OF(instance_options); kind++) {
        const char *text = option_text(arguments, instance_options[kind]);
        if (text && spec->instance)
            diag_fatal(NOWHERE, "give %s or %s, not both", instance_options[spec->kind],
                       instance_options[kind]);
        if (text) {
            spec->kind = (Kind)kind;
            spec->instance = text;
        }
    }
    if (spec->instance && spec->kind == KIND_TEXT) {
        const char *output = option_text(arguments, "-o");
        const Source *input = source_read(spec->instance, MAX_SPEC_BYTES, NOWHERE);
        check_input(input);
        spec->file = output ? path_from(file_folder(output), input->name) : input->name;
        spec->instance = input->text;
    }
}

static int run(const Arguments *arguments) {
    const char *path = arguments->operands.items[0], *output = option_text(arguments, "-o");
    const char *name = option_text(arguments, "--name");
    MatrixSpecOptions spec = {.name = name ? name : default_name(path),
                              .language = option_text(arguments, "--language"),
                              .includes = option_list(arguments, "--include"),
                              .kind = KIND_TEXT};
    names_check_spec(spec.name, NOWHERE);
    if (output && file_exists(output))
        diag_fatal(NOWHERE, "%s exists already; remove it, or choose another name", output);
    const Matrix *matrix = matrix_load(path);
    read_instance(arguments, &spec);
    File file = {output ? output : "<spec>", matrix_spec_write(matrix, &spec)};
    spec_parse(source_decode(file.path, file.content.text, file.content.length));
    if (output)
        file_write_all(&file, 1);
    else
        fputs(file.content.text, stdout);
    return EXIT_DONE;
}

const Command command_convert = {
    .name = "convert",
    .usage = "MATRIX [--kernel TEXT | --function TEXT | --class TEXT | --input IN]",
    .summary = "Print a spec with the same rows as a cuVS matrix",
    .examples = "instgen convert scan_matrix.json --include scan.cuh --kernel 'scan<@t@, @n@>'\n"
                "instgen convert scan_matrix.json --input scan.cu.in -o scan.json\n",
    .least = 1,
    .most = 1,
    .options = {options},
    .run = run};
