#include "matrix/matrix_files.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/os.h"
#include "base/relative.h"
#include "base/source.h"
#include "base/text.h"
#include "formats/matrix_record.h"

#include <errno.h>
#include <string.h>

/* Every file is in memory before the first is written. */
#define MAX_FILES (UINT32_C(1) << 20)
#define MAX_TOTAL_BYTES ((size_t)1 << 30)

typedef struct {
    const Matrix *matrix;
    const MatrixFilesOptions *options;
    Position format_at;
    const char *folder; /* the part of the format that no row changes */
    const char *shape;  /* the rest of the format, with the defaults filled in */
    Map names;          /* of each row's file, inside the folder */
    Files files;
} Batch;

static const char *row_json(const Matrix *matrix, size_t number) {
    MatrixRow row = matrix_new_row(matrix);
    Buffer text = {0};
    matrix_get_row(matrix, (uint32_t)number, row);
    matrix_add_row_json(matrix, row, &text);
    return text.text;
}

/* The path without its empty and "." parts. */
static const char *plain_path(const char *path) {
    if (!strchr(path, '/'))
        return text_equal(path, ".") ? "" : path;
    Strings parts = text_split(path, "/");
    Buffer plain = {0};
    for (size_t i = 0; i < parts.count; i++)
        if (!text_equal(parts.items[i], "."))
            buffer_add_item(&plain, "/", parts.items[i]);
    return buffer_text(&plain);
}

/* Takes the next row's path, whose first `fixed` bytes name the folder. Returns its own part. */
static const char *claim_name(Batch *batch, const char *path, size_t fixed) {
    size_t number = batch->files.count;
    const char *name = plain_path(path + fixed), *fault = NULL;
    if (!*name || text_ends_with(path, "/") || strpbrk(path, "\r\n"))
        fault = "is no file's name";
    else if ((!fixed && os_is_absolute(path)) || !matrix_record_allows(name))
        fault = "leaves the output folder";
    if (fault)
        diag_fatal(batch->format_at, "the path '%s' %s\nin the row %s", path, fault,
                   row_json(batch->matrix, number));
    size_t first = map_intern(&batch->names, name);
    if (first != number)
        diag_fatal(batch->format_at, "rows %zu and %zu collide: both would write %s\n%s\n%s",
                   first + 1, number + 1, path, row_json(batch->matrix, first),
                   row_json(batch->matrix, number));
    return batch->names.keys.items[number];
}

static void fill_files(Batch *batch, const MatrixDefaults *defaults) {
    const Matrix *matrix = batch->matrix;
    const MatrixText *format = matrix_text_parse(matrix, defaults, batch->format_at.source);
    const MatrixText *input =
        matrix_text_parse(matrix, defaults, matrix_text_read(batch->options->input));
    const char *prefix = matrix_text_prefix(format), *base = batch->options->base;
    size_t fixed = (size_t)(file_name(prefix) - prefix), bytes = 0;
    batch->folder = fixed ? file_join(base, arena_copy(prefix, fixed)) : base;
    batch->shape = matrix_text_shape(format) + fixed;

    MatrixRow row = matrix_new_row(matrix);
    Buffer text = {0};
    for (uint32_t number = 0; number < matrix->root.rows; number++) {
        matrix_get_row(matrix, number, row);
        buffer_clear(&text);
        matrix_text_fill(format, row, &text);
        const char *path = file_join(batch->folder, claim_name(batch, buffer_text(&text), fixed));
        buffer_clear(&text);
        matrix_text_fill(input, row, &text);
        if ((bytes += text.length) > MAX_TOTAL_BYTES)
            diag_fatal(NOWHERE, "the files of this matrix pass the limit of 1 GiB");
        Buffer content = {arena_copy(text.text, text.length), text.length, text.length + 1};
        *LIST_ADD(batch->files) = (File){path, content};
    }
}

static void refuse_to_replace(const Batch *batch, const char *input) {
    const char *folder = file_resolve(batch->folder), *path = file_resolve(input);
    const char *inside = folder ? file_join(folder, "") : NULL;
    if (inside && path && text_starts_with(path, inside) &&
        map_find(&batch->names, path + strlen(inside)) != NOT_FOUND)
        diag_fatal(batch->format_at, "this format would overwrite the input %s", input);
}

/* An input as the record knows it: by its path from the folder, or as given if it is a pipe. */
static const char *input_identity(const Batch *batch, const char *path) {
    const char *way = relative_path(batch->folder, path);
    return way ? way : path;
}

/* Calls that differ in the matrix, the input or the filled format can share a folder. */
static const char *record_path(const Batch *batch) {
    const char *call =
        arena_format("%s\n%s\n%s", input_identity(batch, batch->options->matrix_path),
                     input_identity(batch, batch->options->input), batch->shape);
    return file_join(batch->folder,
                     arena_format(".instgen-matrix-%.12s", hash_hex(call, strlen(call))));
}

static void remove_if_stale(const Batch *batch, RecordedFile old) {
    const char *path = file_join(batch->folder, old.path);
    Buffer content = {0};
    if (map_find(&batch->names, old.path) != NOT_FOUND ||
        file_read(path, MAX_TOTAL_BYTES, &content) != 0)
        return;
    if (!text_equal(hash_hex(content.text, content.length), old.hash)) {
        diag_warn(NOWHERE, "no row writes %s any more, but it was edited, so it stays", path);
        return;
    }
    int error = os_remove(path);
    if (error)
        diag_fatal(NOWHERE, "cannot remove %s: %s", path, strerror(error));
}

/* The record changes last, so that the next run finishes the work of one that was stopped. */
static void write_with_record(const Batch *batch) {
    File file = {.path = record_path(batch)};
    MatrixRecord old = {0}, record = {0};
    if (file_exists(file.path))
        old = matrix_record_parse(source_read(file.path, MAX_TOTAL_BYTES, NOWHERE));
    file_write_all(batch->files.items, batch->files.count);
    for (size_t i = 0; i < old.count; i++)
        remove_if_stale(batch, old.items[i]);
    for (size_t i = 0; i < batch->files.count; i++) {
        const Buffer *content = &batch->files.items[i].content;
        *LIST_ADD(record) =
            (RecordedFile){batch->names.keys.items[i], hash_hex(content->text, content->length)};
    }
    matrix_record_write(record, &file.content);
    file_write_all(&file, 1);
}

/* As with configure_file, what is made from a script can be run. */
static void keep_executable(const Batch *batch) {
    if (!os_stat(batch->options->input).executable)
        return;
    for (size_t i = 0; i < batch->files.count; i++) {
        const char *path = batch->files.items[i].path;
        int error = os_copy_permissions(batch->options->input, path);
        if (error)
            diag_fatal(NOWHERE, "cannot make %s executable: %s", path, strerror(error));
    }
}

Strings matrix_files_write(const Matrix *matrix, const MatrixDefaults *defaults,
                           const MatrixFilesOptions *options) {
    if (matrix->root.rows > MAX_FILES)
        diag_fatal(matrix->root.node->at, "%s are more files than the limit of %s (2^20)",
                   text_plural(matrix->root.rows, "row"), text_count(MAX_FILES));
    Batch batch = {.matrix = matrix,
                   .options = options,
                   .format_at = source_start("--output-format", options->format)};
    fill_files(&batch, defaults);
    refuse_to_replace(&batch, options->input);
    refuse_to_replace(&batch, options->matrix_path);
    file_lock_folder(batch.folder);
    if (options->keep_stale)
        file_write_all(batch.files.items, batch.files.count);
    else
        write_with_record(&batch);
    keep_executable(&batch);
    Strings paths = {0};
    for (size_t i = 0; i < batch.files.count; i++)
        *LIST_ADD(paths) = batch.files.items[i].path;
    return paths;
}
