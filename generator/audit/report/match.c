#include "audit/report/match.h"

#include "audit/report/spelling.h"
#include "base/text.h"

#include <string.h>

/* Texts that lead to rows. */
typedef struct {
    Map keys;
    LIST(size_t) rows;
} Index;

typedef struct {
    const Manifest *manifest;
    bool is_class;
    Map templates;
    Index by_symbol;
    Index by_arguments[2]; /* as the demangler spells them; normalized */
} Rows;

static void index_add(Index *index, const char *key, size_t row) {
    if (map_add(&index->keys, key))
        *LIST_ADD(index->rows) = row;
}

static size_t index_find(const Index *index, const char *key) {
    size_t place = map_find(&index->keys, key);
    return place == NOT_FOUND ? NOT_FOUND : index->rows.items[place];
}

static const char *key_of(size_t template, Strings arguments, size_t count, bool normalize) {
    Buffer key = {0};
    buffer_add_number(&key, (int64_t) template);
    for (size_t i = 0; i < count; i++)
        buffer_add_item(&key, "\n",
                        normalize ? spelling_normalize(arguments.items[i]) : arguments.items[i]);
    return key.text;
}

static Rows index_rows(const Manifest *manifest) {
    Rows rows = {.manifest = manifest, .is_class = text_equal(manifest->kind, "class")};
    for (size_t row = 0; row < manifest->instances.count; row++) {
        const ManifestInstance *instance = &manifest->instances.items[row];
        Name name = name_of_text(instance->name);
        Name exact = instance->mangled ? name_of_symbol(instance->mangled) : (Name){0};
        if (rows.is_class && exact.arguments.count == 1)
            name = name_of_text(exact.arguments.items[0]);
        else if (exact.arguments.count)
            name = exact;
        if (instance->mangled)
            index_add(&rows.by_symbol, exact.key, row);
        size_t template = map_intern(&rows.templates, name.group);
        for (int normalize = 0; normalize <= 1; normalize++)
            index_add(&rows.by_arguments[normalize],
                      key_of(template, name.arguments, name.arguments.count, normalize), row);
    }
    return rows;
}

/* A spelling may leave out default arguments, and a class's member may add arguments of its own. */
static size_t find_row(const Rows *rows, size_t template, const Name *name) {
    for (int normalize = 0; normalize <= 1; normalize++)
        for (size_t count = name->arguments.count + 1; count-- > 0;) {
            size_t row = index_find(&rows->by_arguments[normalize],
                                    key_of(template, name->arguments, count, normalize));
            if (row != NOT_FOUND && (count == name->arguments.count || rows->is_class ||
                                     !rows->manifest->instances.items[row].mangled))
                return row;
        }
    return ROW_UNLISTED;
}

static void match_family(Match *match, const Rows *rows, const Inventory *inventory,
                         const Family *family, size_t template) {
    for (size_t i = 0; i < family->instances.count; i++) {
        size_t number = family->instances.items[i];
        const AuditInstance *instance = &inventory->instances.items[number];
        if (match->row_of[number] < ROW_UNLISTED)
            continue;
        size_t row = index_find(&rows->by_symbol, instance->name.key);
        row = match->row_of[number] =
            row == NOT_FOUND ? find_row(rows, template, &instance->name) : row;
        if (row != ROW_UNLISTED) {
            cost_add(&match->costs[row], instance->cost);
            match->costs[row].instances = 1;
        }
    }
}

/* Where the binary has the very name, a template of another namespace is not the spec's. */
static bool has_exactly(const Inventory *inventory, const char *written) {
    for (size_t f = 0; f < inventory->families.count; f++)
        if (text_equal(inventory->families.items[f].name, written))
            return true;
    return false;
}

Match match_manifest(const Manifest *manifest, const Inventory *inventory) {
    Match match = {manifest, manifest->name, NEW(size_t, inventory->instances.count),
                   NEW(Cost, manifest->instances.count)};
    for (size_t i = 0; i < inventory->instances.count; i++)
        match.row_of[i] = ROW_FOREIGN;
    Rows rows = index_rows(manifest);
    bool is_text = text_equal(manifest->kind, "text"),
         is_kernel = text_equal(manifest->kind, "kernel");
    for (size_t t = 0; t < rows.templates.keys.count; t++) {
        const char *written = rows.templates.keys.items[t];
        const char *colon = strrchr(written, ':'), *last = colon ? colon + 1 : written;
        bool is_exact = !rows.is_class && has_exactly(inventory, written);
        for (size_t f = 0; f < inventory->families.count; f++) {
            const Family *family = &inventory->families.items[f];
            if ((is_text || family->is_host != is_kernel) && strstr(family->name, last) &&
                (is_exact ? text_equal(written, family->name)
                          : spelling_names_template(written, family->name, rows.is_class)))
                match_family(&match, &rows, inventory, family, t);
        }
    }
    return match;
}

bool match_is_row(Matches matches, size_t instance) {
    for (size_t m = 0; m < matches.count; m++)
        if (matches.items[m].row_of[instance] < ROW_UNLISTED)
            return true;
    return false;
}
