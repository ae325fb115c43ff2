#include "audit/report/targets.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

/* A manifest, and what tells the objects of its units. */
typedef struct {
    const Manifest *manifest;
    Strings folders;
    Map units; /* their stems */
} Target;

/* The names of the folders that lead to a file. */
static Strings folders_of(const char *path) {
    const char *folder = file_folder(path), *resolved = file_resolve(folder);
    return text_split(resolved ? resolved : folder, "/(");
}

static const char *stem_of(const char *path) {
    const char *name = file_name(path);
    return arena_copy(name, strcspn(name, "."));
}

static Target load_target(const char *path) {
    Target target = {.manifest = manifest_load(path), .folders = folders_of(path)};
    for (size_t u = 0; u < target.manifest->units.count; u++)
        map_add(&target.units, stem_of(target.manifest->units.items[u].file));
    return target;
}

/* An object lies beside its source, or in a copy of the source's last folders, as in
 * CMakeFiles/a.dir/a.instgen/s. Gives 1 more than how many they share; 0 if it is no unit. */
static size_t closeness(const Target *target, const char *object) {
    if (map_find(&target->units, stem_of(object)) == NOT_FOUND)
        return 0;
    Strings a = target->folders, b = folders_of(object);
    size_t shared = 0;
    while (shared < a.count && shared < b.count &&
           text_equal(a.items[a.count - 1 - shared], b.items[b.count - 1 - shared]))
        shared++;
    return shared + 1;
}

/* For each target, which objects are closer to another. */
static bool **find_elsewhere(const Target *targets, size_t count, const Inventory *inventory) {
    bool **is_elsewhere = NEW(bool *, count);
    size_t *scores = NEW(size_t, count);
    for (size_t t = 0; t < count; t++)
        is_elsewhere[t] = NEW(bool, inventory->objects.count);
    for (size_t o = 0; o < inventory->objects.count; o++) {
        size_t best = 0;
        for (size_t t = 0; t < count; t++) {
            scores[t] = closeness(&targets[t], inventory->objects.items[o].name);
            best = scores[t] > best ? scores[t] : best;
        }
        for (size_t t = 0; t < count; t++)
            is_elsewhere[t][o] = scores[t] < best;
    }
    return is_elsewhere;
}

Matches targets_match(Strings paths, const Inventory *inventory) {
    Target *targets = NEW(Target, paths.count);
    for (size_t i = 0; i < paths.count; i++)
        targets[i] = load_target(paths.items[i]);
    bool **is_elsewhere = find_elsewhere(targets, paths.count, inventory);
    Matches matches = {0};
    for (size_t i = 0; i < paths.count; i++) {
        Match match = match_manifest(targets[i].manifest, inventory, is_elsewhere[i]);
        const char *folder = file_folder(paths.items[i]), *above = file_name(file_folder(folder));
        for (size_t other = 0; other < paths.count; other++)
            if (other != i && text_equal(targets[other].manifest->name, match.name))
                match.name =
                    arena_format("%s (%s)", match.name,
                                 text_ends_with(above, ".instgen") ? above : file_name(folder));
        *LIST_ADD(matches) = match;
    }
    return matches;
}
