/* instgen matrix */
#include "base/source.h"
#include "cli/command.h"
#include "matrix/matrix_files.h"

#include <stdio.h>
#include <string.h>

static const Option options[] = {
    {"--input", "IN", "fill this file's @name@ holes for each row, and print the paths"},
    {"--output-format", "FORMAT", "the path of a row's file, with holes"},
    {"-o", "DIR", "where a relative FORMAT starts (default: here)"},
    {"--keep-stale", NULL, "leave the files of rows that are gone, and keep no record"},
    {"--item-format", "FORMAT", "print this text for each row, with its holes filled"},
    {"--glue", "TEXT", "what goes between those texts (default: nothing)"},
    {"-D", "NAME=VALUE", "the value of a name that a row does not have"},
    {0}};

static void check_options(const Arguments *arguments) {
    option_needs(arguments, "--input", "--output-format");
    option_needs(arguments, "--output-format", "--input");
    option_needs(arguments, "-o", "--input");
    option_needs(arguments, "--keep-stale", "--input");
    option_needs(arguments, "--glue", "--item-format");
    if (option_flag(arguments, "--input") && option_flag(arguments, "--item-format"))
        diag_fatal(NOWHERE, "give --input or --item-format, not both");
}

static MatrixDefaults read_defaults(const Arguments *arguments) {
    MatrixDefaults defaults = {0};
    Strings definitions = option_list(arguments, "-D");
    for (size_t i = 0; i < definitions.count; i++) {
        const char *definition = definitions.items[i], *equals = strchr(definition, '=');
        if (!equals || equals == definition)
            diag_fatal(NOWHERE, "-D takes NAME=VALUE, not '%s'", definition);
        matrix_text_define(&defaults, arena_copy(definition, (size_t)(equals - definition)),
                           equals + 1);
    }
    return defaults;
}

static void print_rows(const Matrix *matrix) {
    MatrixRow row = matrix_new_row(matrix);
    Buffer line = {0};
    fputs("[", stdout);
    for (uint32_t number = 0; number < matrix->root.rows; number++) {
        matrix_get_row(matrix, number, row);
        buffer_clear(&line);
        buffer_add(&line, number ? ",\n" : "\n");
        matrix_add_row_json(matrix, row, &line);
        fputs(line.text, stdout);
    }
    fputs("\n]\n", stdout);
}

static void print_items(const Arguments *arguments, const Matrix *matrix, MatrixDefaults defaults) {
    const char *glue = option_text(arguments, "--glue");
    matrix_text_define(&defaults, "semicolon", ";");
    Position start = source_start("--item-format", option_text(arguments, "--item-format"));
    const MatrixText *format = matrix_text_parse(matrix, &defaults, start.source);
    MatrixRow row = matrix_new_row(matrix);
    Buffer text = {0};
    for (uint32_t number = 0; number < matrix->root.rows; number++) {
        matrix_get_row(matrix, number, row);
        buffer_add(&text, number && glue ? glue : "");
        matrix_text_fill(format, row, &text);
    }
    fputs(buffer_text(&text), stdout);
}

static void write_files(const Arguments *arguments, const Matrix *matrix, MatrixDefaults defaults) {
    const char *base = option_text(arguments, "-o");
    MatrixFilesOptions files = {.matrix_path = arguments->operands.items[0],
                                .input = option_text(arguments, "--input"),
                                .format = option_text(arguments, "--output-format"),
                                .base = base && *base ? base : ".",
                                .keep_stale = option_flag(arguments, "--keep-stale")};
    Strings paths = matrix_files_write(matrix, &defaults, &files);
    for (size_t i = 0; i < paths.count; i++)
        puts(paths.items[i]);
}

static int run(const Arguments *arguments) {
    check_options(arguments);
    MatrixDefaults defaults = read_defaults(arguments);
    const Matrix *matrix = matrix_load(arguments->operands.items[0]);
    if (option_flag(arguments, "--input"))
        write_files(arguments, matrix, defaults);
    else if (option_flag(arguments, "--item-format"))
        print_items(arguments, matrix, defaults);
    else
        print_rows(matrix);
    return EXIT_DONE;
}

const Command command_matrix = {
    .name = "matrix",
    .usage = "FILE [--input IN --output-format FORMAT]",
    .summary = "Print a cuVS matrix's rows as a JSON list, or write a file for each",
    .examples = "instgen matrix scan_matrix.json\n"
                "instgen matrix scan_matrix.json --input scan.cu.in --output-format 'out/@t@.cu'\n"
                "instgen matrix scan_matrix.json --item-format 'scan<@t@>' --glue ', '\n",
    .least = 1,
    .most = 1,
    .options = {options},
    .run = run};
