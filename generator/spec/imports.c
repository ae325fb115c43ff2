#include "spec/imports.h"

#include "base/file.h"
#include "base/source.h"
#include "base/text.h"

/* Reads the file that `from` names. */
static const Node *open_file(Spec *spec, const Node *from, const char *list) {
    const char *path =
        file_join(file_folder(from->at.source->name), node_expect(from, NODE_STRING)->string);
    const Node *root = node_parse(source_read(path, MAX_SPEC_BYTES, from->at));
    if (text_index(spec->files, path) == NOT_FOUND)
        *LIST_ADD(spec->files) = path;
    if (root->kind != NODE_ARRAY && node_get(root, "version"))
        node_check_version(root, arena_format("this file of %s", list), 1);
    return root;
}

/* The member of `list` with this name. `visited` has the files that led to it. */
static const Node *find(const Node *from, const Node *list, const char *noun, const char *name,
                        Map *visited) {
    Strings names = {0};
    for (const Node *item = list->items; item < list->items + list->count; item++) {
        const char *other = item->key ? item->key : node_require(item, "name", NODE_STRING)->string;
        *LIST_ADD(names) = other;
        if (!text_equal(other, name))
            continue;
        const char *file = file_resolve(list->at.source->name);
        if (!map_add(visited, file ? file : ""))
            diag_fatal(from->at, "'from' goes round in a cycle for the %s %s", noun, name);
        return item;
    }
    diag_fatal(from->at, "%s has no %s called '%s'%s", list->at.source->name, noun, name,
               text_suggest(name, names));
}

Node imports_flatten(Spec *spec, const ImportKind *kind, const Node *node, const char *name) {
    LIST(Node) members = {0};
    Node flat = *node;
    for (Map visited = {0};;) {
        node_check_keys(node, kind->keys);
        const Node *form = node_one_of(node, kind->what, kind->forms);
        bool imported = text_equal(form->key, "from");
        for (size_t i = 0; i < node->count; i++)
            if (!imported || &node->items[i] != form)
                *LIST_ADD(members) = node->items[i];
        if (!imported)
            break;
        const Node *root = open_file(spec, form, kind->list);
        const Node *list =
            root->kind == NODE_ARRAY ? root : node_require(root, kind->list, NODE_ARRAY);
        node = find(form, list, kind->noun, name, &visited);
    }
    flat.items = members.items;
    flat.count = members.count;
    return flat;
}

const Node *imports_expression(Spec *spec, const Node *member) {
    for (Map visited = {0}; member->kind == NODE_OBJECT;) {
        node_check_keys(member, "from");
        const Node *from = node_require(member, "from", NODE_STRING);
        const Node *lets = node_require(open_file(spec, from, "lets"), "let", NODE_OBJECT);
        member = find(from, lets, "let", member->key, &visited);
    }
    return node_expect(member, NODE_STRING);
}
