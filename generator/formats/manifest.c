#include "formats/manifest.h"

#include "base/json.h"
#include "base/map.h"
#include "base/source.h"

#include <inttypes.h>

#define MANIFEST_VERSION 1
#define LARGEST_FILE ((size_t)256 << 20)

static const char *read_text(const Node *object, const char *key) {
    return node_require(object, key, NODE_STRING)->string;
}

static Strings read_strings(const Node *object, const char *key) {
    const Node *list = node_require(object, key, NODE_ARRAY);
    Strings strings = {0};
    for (size_t i = 0; i < list->count; i++)
        *LIST_ADD(strings) = node_expect(&list->items[i], NODE_STRING)->string;
    return strings;
}

static void read_instances(Manifest *manifest, const Node *list, const Map *units) {
    for (const Node *node = list->items; node < list->items + list->count; node++) {
        const Node *key = node_require(node, "key", NODE_OBJECT);
        const Node *mangled = node_optional(node, "mangled", NODE_STRING);
        ManifestInstance instance = {.name = read_text(node, "name"),
                                     .labels = NEW(const char *, manifest->axes.count),
                                     .unit = map_find(units, read_text(node, "unit")),
                                     .mangled = mangled ? mangled->string : NULL};
        if (instance.unit == NOT_FOUND)
            diag_fatal(node->at, "this instance is in a unit that the manifest does not have");
        for (size_t a = 0; a < manifest->axes.count; a++)
            instance.labels[a] = read_text(key, manifest->axes.items[a].name);
        *LIST_ADD(manifest->instances) = instance;
    }
}

static ManifestUnit read_unit(const Node *node) {
    ManifestUnit unit = {.file = read_text(node, "file"),
                         .headers = read_strings(node, "headers"),
                         .flags = read_strings(node, "flags"),
                         .architectures = read_strings(node, "architectures")};
    if (!node_get(node, "owner"))
        return unit;
    const Node *share = node_require(node, "share", NODE_REAL);
    if (share->real < 0 || share->real > 1)
        diag_fatal(share->at, "expected a share from 0 to 1");
    unit.owner = read_text(node, "owner");
    unit.share = share->real;
    return unit;
}

static Mode read_mode(const Node *root) {
    const Node *name = node_require(root, "mode", NODE_STRING);
    Mode mode = MODE_OBJECTS;
    if (!mode_find(name->string, &mode))
        diag_fatal(name->at, "expected the mode %s, saw '%s'", mode_choices(), name->string);
    return mode;
}

const Manifest *manifest_parse(const Source *source) {
    const Node *root = node_parse(source);
    node_check_version(root, "this manifest", MANIFEST_VERSION);
    Manifest *manifest = NEW(Manifest, 1);
    *manifest = (Manifest){.name = read_text(root, "name"),
                           .language = read_text(root, "language"),
                           .kind = read_text(root, "kind"),
                           .mode = read_mode(root)};
    const Node *list = node_require(root, "axes", NODE_ARRAY);
    if (!list->count)
        diag_fatal(list->at, "a manifest has at least one axis");
    for (const Node *node = list->items; node < list->items + list->count; node++)
        *LIST_ADD(manifest->axes) =
            (ManifestAxis){read_text(node, "name"), read_strings(node, "labels")};
    list = node_require(root, "counts", NODE_OBJECT);
    if (!list->count)
        diag_fatal(list->at, "a manifest has at least one count");
    for (const Node *node = list->items; node < list->items + list->count; node++)
        *LIST_ADD(manifest->counts) =
            (ManifestCount){node->key, node_expect(node, NODE_INTEGER)->integer};
    list = node_require(root, "rules", NODE_ARRAY);
    for (const Node *node = list->items; node < list->items + list->count; node++)
        *LIST_ADD(manifest->rules) = (ManifestCount){
            read_text(node, "name"), node_require(node, "rows", NODE_INTEGER)->integer};
    Map units = {0};
    list = node_require(root, "units", NODE_ARRAY);
    for (const Node *node = list->items; node < list->items + list->count; node++) {
        if (!map_add(&units, read_text(node, "file")))
            diag_fatal(node->at, "there are two units called %s", read_text(node, "file"));
        *LIST_ADD(manifest->units) = read_unit(node);
    }
    read_instances(manifest, node_require(root, "instances", NODE_ARRAY), &units);
    return manifest;
}

const Manifest *manifest_load(const char *path) {
    return manifest_parse(source_read(path, LARGEST_FILE, NOWHERE));
}

/* Starts an object on its own line, with a first member that is text. */
static void open_item(Buffer *out, size_t index, const char *key, const char *text) {
    buffer_add(out, index ? "},\n    {\"" : "\n    {\"");
    buffer_add(out, key);
    buffer_add_json_after(out, "\": ", text);
}

static void close_list(Buffer *out, size_t count) {
    buffer_add(out, count ? "}\n  ]" : "]");
}

static void write_instances(const Manifest *manifest, Buffer *out) {
    buffer_add(out, ",\n  \"instances\": [");
    for (size_t i = 0; i < manifest->instances.count; i++) {
        const ManifestInstance *instance = &manifest->instances.items[i];
        open_item(out, i, "name", instance->name);
        for (size_t a = 0; a < manifest->axes.count; a++) {
            buffer_add_json_after(out, a ? ", " : ", \"key\": {", manifest->axes.items[a].name);
            buffer_add_json_after(out, ": ", instance->labels[a]);
        }
        buffer_add_json_after(out, "}, \"unit\": ", manifest->units.items[instance->unit].file);
        if (instance->mangled)
            buffer_add_json_after(out, ", \"mangled\": ", instance->mangled);
    }
    close_list(out, manifest->instances.count);
}

void manifest_write(const Manifest *manifest, Buffer *out) {
    buffer_format(out, "{\n  \"version\": %d", MANIFEST_VERSION);
    buffer_add_json_after(out, ",\n  \"name\": ", manifest->name);
    buffer_add_json_after(out, ",\n  \"language\": ", manifest->language);
    buffer_add_json_after(out, ",\n  \"kind\": ", manifest->kind);
    buffer_add_json_after(out, ",\n  \"mode\": ", mode_name(manifest->mode));
    buffer_add(out, ",\n  \"axes\": [");
    for (size_t a = 0; a < manifest->axes.count; a++) {
        open_item(out, a, "name", manifest->axes.items[a].name);
        buffer_add_json_list(out, "labels", manifest->axes.items[a].labels);
    }
    close_list(out, manifest->axes.count);
    for (size_t i = 0; i < manifest->counts.count; i++) {
        buffer_add_json_after(out, i ? ", " : ",\n  \"counts\": {", manifest->counts.items[i].name);
        buffer_format(out, ": %" PRId64, manifest->counts.items[i].rows);
    }
    buffer_add(out, "},\n  \"rules\": [");
    for (size_t r = 0; r < manifest->rules.count; r++) {
        open_item(out, r, "name", manifest->rules.items[r].name);
        buffer_format(out, ", \"rows\": %" PRId64, manifest->rules.items[r].rows);
    }
    close_list(out, manifest->rules.count);
    buffer_add(out, ",\n  \"units\": [");
    for (size_t u = 0; u < manifest->units.count; u++) {
        const ManifestUnit *unit = &manifest->units.items[u];
        open_item(out, u, "file", unit->file);
        buffer_add_json_list(out, "headers", unit->headers);
        buffer_add_json_list(out, "flags", unit->flags);
        buffer_add_json_list(out, "architectures", unit->architectures);
        if (unit->owner)
            buffer_format(out, ", \"owner\": %s, \"share\": %.4f", buffer_json_string(unit->owner),
                          unit->share);
    }
    close_list(out, manifest->units.count);
    write_instances(manifest, out);
    buffer_add(out, "\n}\n");
}
