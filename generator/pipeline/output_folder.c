#include "pipeline/output_folder.h"

#include "base/os.h"
#include "base/text.h"
#include "emit/output.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Enough for the mark with the longest name. */
#define HEAD_BYTES 512
#define LARGEST_MANIFEST ((size_t)1 << 30)

/* The start of a file; empty if it cannot be read. */
static const char *head_of(const char *path) {
    char *head = NEW(char, HEAD_BYTES + 1);
    FILE *stream = fopen(path, "rbe");
    if (stream) {
        head[fread(head, 1, HEAD_BYTES, stream)] = '\0';
        fclose(stream);
    }
    return head;
}

/* Whether this is a name that only some runs write: a unit or a file of checks in either
 * language, or NAME_extern.hpp. */
static bool may_come_and_go(const Spec *spec, const char *name) {
    const char *last = strrchr(name, '_');
    if (!last || (last[1] != 'u' && last[1] != 'c'))
        return text_equal(name, arena_format("%s_extern.hpp", spec->name));
    uint32_t number = (uint32_t)strtoul(last + 2, NULL, 10);
    const char *unit =
        last[1] == 'u' ? plan_unit_file(spec, number) : plan_check_file(spec, number);
    size_t stem = strcspn(unit, ".");
    return strncmp(name, unit, stem) == 0 &&
           (text_equal(name + stem, ".cu") || text_equal(name + stem, ".cpp"));
}

static Strings stale_files(const char *folder, const Spec *spec, Files files) {
    Map current = {0};
    for (size_t i = 0; i < files.count; i++)
        map_add(&current, files.items[i].path);
    Strings names = file_list(folder), stale = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = file_join(folder, name);
        /* A user's copy of a generated file, such as x_old.h, has the mark too. */
        if (may_come_and_go(spec, name) && map_find(&current, path) == NOT_FOUND &&
            output_is_marked(head_of(path), spec->name))
            *LIST_ADD(stale) = path;
    }
    return stale;
}

static bool is_input(const char *path, const Spec *spec, const Map *inputs) {
    const char *resolved = file_resolve(path);
    for (size_t i = 0; resolved && i < spec->files.count; i++) {
        const char *input = file_resolve(spec->files.items[i]);
        if (input && text_equal(input, resolved))
            return true;
    }
    return resolved && map_find(inputs, resolved) != NOT_FOUND;
}

/* Whether an earlier run wrote this file, which without its mark is then damaged. NAME.cmake lists
 * that run's files; if it is damaged too, the manifest names the units. */
static bool was_output(const char *folder, const Spec *spec, const char *path) {
    Buffer list = {0};
    file_read(file_join(folder, arena_format("%s.cmake", spec->name)), MAX_SPEC_BYTES, &list);
    if (output_is_marked(buffer_text(&list), spec->name))
        return text_index(text_split(list.text, " \n()"), file_name(path)) != NOT_FOUND;
    const char *manifest = file_join(folder, arena_format("%s.manifest.json", spec->name));
    Buffer units = {0};
    if (file_read(manifest, LARGEST_MANIFEST, &units) != 0)
        return false;
    /* A manifest that is damaged as well rules nothing out. */
    return !may_come_and_go(spec, file_name(path)) || !strstr(buffer_text(&units), "\"units\"") ||
           strstr(units.text, buffer_json_string(file_name(path)));
}

static void check_ownership(const char *folder, const Spec *spec, Files files, const Map *inputs) {
    for (const File *file = files.items; file < files.items + files.count; file++) {
        if (!output_is_marked(buffer_text(&file->content), spec->name)) {
            if (is_input(file->path, spec, inputs))
                diag_fatal(NOWHERE, "%s is an input, and would be overwritten", file->path);
            continue;
        }
        const char *head = head_of(file->path);
        if (*head && !output_is_marked(head, spec->name) &&
            (!was_output(folder, spec, file->path) || is_input(file->path, spec, inputs)))
            diag_fatal(NOWHERE,
                       "%s was not generated from this spec, and would be overwritten; "
                       "choose another folder with -o, or another \"name\"",
                       file->path);
    }
}

FolderDifference output_folder_compare(const FolderOutput *output) {
    Files files = output->files;
    FolderDifference difference = {.stale = stale_files(output->folder, output->spec, files)};
    for (size_t i = 0; i < files.count; i++)
        if (!file_is_current(&files.items[i]))
            *LIST_ADD(difference.changed) = files.items[i].path;
    return difference;
}

/* Locks each folder once, since a second lock would wait for ever, and in an order that every run
 * has. */
static void lock_folders(const FolderOutput *outputs, size_t count) {
    Map folders = {0};
    for (size_t i = 0; i < count; i++) {
        file_make_folder(outputs[i].folder); /* file_lock_folder reports a failure */
        const char *resolved =
            os_stat(outputs[i].folder).kind == OS_FOLDER ? file_resolve(outputs[i].folder) : NULL;
        map_add(&folders, resolved ? resolved : outputs[i].folder);
    }
    text_sort(folders.keys);
    for (size_t i = 0; i < folders.keys.count; i++)
        file_lock_folder(folders.keys.items[i]);
}

static void check_paths_differ(const FolderOutput *outputs, size_t count) {
    Map paths = {0};
    LIST(const Spec *) writers = {0};
    for (const FolderOutput *output = outputs; output < outputs + count; output++) {
        for (size_t f = 0; f < output->files.count; f++) {
            size_t index = map_intern(&paths, output->files.items[f].path);
            if (index >= writers.count)
                *LIST_ADD(writers) = output->spec;
            else if (writers.items[index] != output->spec)
                diag_fatal(
                    NOWHERE,
                    "%s and %s would both write %s; give each its own path, after its --spec",
                    writers.items[index]->name, output->spec->name, paths.keys.items[index]);
        }
    }
}

FolderUpdate *output_folder_write(const FolderOutput *outputs, size_t count) {
    check_paths_differ(outputs, count);
    lock_folders(outputs, count);
    FolderUpdate *updates = NEW(FolderUpdate, count);
    Files all = {0};
    Strings stale = {0};
    for (size_t i = 0; i < count; i++) {
        const FolderOutput *output = &outputs[i];
        check_ownership(output->folder, output->spec, output->files, output->inputs);
        FolderDifference difference = output_folder_compare(output);
        updates[i] = (FolderUpdate){difference.changed.count, difference.stale.count};
        text_append(&stale, difference.stale);
        for (size_t f = 0; f < output->files.count; f++)
            *LIST_ADD(all) = output->files.items[f];
    }
    file_write_all(all.items, all.count);
    for (size_t i = 0; i < stale.count; i++) {
        int error = os_remove(stale.items[i]);
        if (error && error != ENOENT)
            diag_fatal(NOWHERE, "cannot remove %s: %s", stale.items[i], strerror(error));
    }
    return updates;
}
