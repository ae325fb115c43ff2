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

/* Whether this is a name that only some runs write: a unit in either language, or NAME_extern.hpp.
 */
static bool may_come_and_go(const Spec *spec, const char *name) {
    const char *last = strrchr(name, '_');
    if (!last || last[1] != 'u')
        return text_equal(name, arena_format("%s_extern.hpp", spec->name));
    const char *unit = plan_unit_file(spec, (uint32_t)strtoul(last + 2, NULL, 10));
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

FolderDifference output_folder_compare(const char *folder, const Spec *spec, Files files) {
    FolderDifference difference = {.stale = stale_files(folder, spec, files)};
    for (size_t i = 0; i < files.count; i++)
        if (!file_is_current(&files.items[i]))
            *LIST_ADD(difference.changed) = files.items[i].path;
    return difference;
}

FolderUpdate output_folder_write(const char *folder, const Spec *spec, Files files,
                                 const Map *inputs) {
    static Map locked; /* several specs may share a folder, and a second lock would wait for ever */
    const char *resolved = file_resolve(folder);
    if (!resolved || map_find(&locked, resolved) == NOT_FOUND)
        file_lock_folder(folder);
    if ((resolved = file_resolve(folder)))
        map_add(&locked, resolved);
    check_ownership(folder, spec, files, inputs);
    size_t written = file_write_all(files.items, files.count);
    Strings stale = stale_files(folder, spec, files);
    for (size_t i = 0; i < stale.count; i++) {
        int error = os_remove(stale.items[i]);
        if (error && error != ENOENT)
            diag_fatal(NOWHERE, "cannot remove %s: %s", stale.items[i], strerror(error));
    }
    return (FolderUpdate){written, stale.count};
}
