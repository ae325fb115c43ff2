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
    {"--input", "IN", "or the text of this file, changed where rows would clash in a unit"},
    {"--include", "HEADER", "a header that the instances need"},
    {"--language", "LANGUAGE", "cuda or c++ (default: c++ for an IN such as x.cpp.in)"},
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

/* The end of a file's name that gives its language: ".cu" for scan.cu.in. */
static const char *extension_of(const char *path) {
    const char *name = file_name(path);
    const char *dot =
        strrchr(arena_copy(name, strlen(name) - (text_ends_with(name, ".in") ? 3 : 0)), '.');
    return dot ? dot : "";
}

static void read_input(const char *path, const char *output, MatrixSpecOptions *spec) {
    const char *extension = extension_of(path);
    spec->input = source_read(path, MAX_SPEC_BYTES, NOWHERE);
    spec->file = output ? path_from(file_folder(output), spec->input->name) : spec->input->name;
    spec->copy = output ? arena_format("%s.rows%s.in", spec->name, extension) : NULL;
    if (!spec->language && *extension && text_is_among(extension, " .cpp .cc .cxx "))
        spec->language = "c++";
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
    if (spec->instance && spec->kind == KIND_TEXT)
        read_input(spec->instance, option_text(arguments, "-o"), spec);
}

static void refuse_existing(const char *path) {
    if (file_exists(path))
        diag_fatal(NOWHERE, "%s exists already; remove it, or choose another name", path);
}

/* Reads a spec back, so that no file is written if it has a fault. */
static void check_spec(const char *path, Buffer text) {
    spec_parse(source_decode(path, text.text, text.length));
}

static int run(const Arguments *arguments) {
    const char *path = arguments->operands.items[0], *output = option_text(arguments, "-o");
    const char *name = option_text(arguments, "--name");
    MatrixSpecOptions spec = {.name = name ? name : default_name(path),
                              .language = option_text(arguments, "--language"),
                              .includes = option_list(arguments, "--include"),
                              .kind = KIND_TEXT};
    names_check_spec(spec.name, NOWHERE);
    if (output)
        refuse_existing(output);
    const Matrix *matrix = matrix_load(path);
    read_instance(arguments, &spec);
    MatrixDraft draft = matrix_spec_write(matrix, &spec);
    check_spec(output ? output : "<spec>", draft.whole);
    if (!output) {
        fputs(draft.spec.text, stdout);
        return EXIT_DONE;
    }
    File files[2] = {{output, draft.spec}};
    if (draft.copy) {
        files[1].path = file_join(file_folder(output), spec.copy);
        buffer_add(&files[1].content, draft.copy);
        refuse_existing(files[1].path);
    }
    file_write_all(files, draft.copy ? 2 : 1);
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
