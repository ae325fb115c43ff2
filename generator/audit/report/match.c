#include "audit/report/match.h"

#include "audit/read/instances.h"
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
    const bool *is_elsewhere; /* for each object */
    Map templates;
    Map qualified; /* the templates that a mangled name gives in full */
    Name *exact;   /* of each row, from its mangled name */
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

static Rows index_rows(const Manifest *manifest, const bool *is_elsewhere) {
    Rows rows = {.manifest = manifest,
                 .is_class = text_equal(manifest->kind, "class"),
                 .is_elsewhere = is_elsewhere,
                 .exact = NEW(Name, manifest->instances.count)};
    for (size_t row = 0; row < manifest->instances.count; row++) {
        const ManifestInstance *instance = &manifest->instances.items[row];
        Name name = name_of_text(instance->name);
        Name exact = instance->mangled ? name_of_symbol(instance->mangled) : (Name){0};
        if (rows.is_class && exact.arguments.count == 1)
            name = name_of_text(exact.arguments.items[0]);
        else if (exact.arguments.count)
            name = exact;
        rows.exact[row] = exact;
        if (exact.arguments.count)
            map_add(&rows.qualified, name.group);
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

/* Compilers may mangle one function differently, so a row whose symbol is absent is also looked
 * for by its arguments. Another overload has those too. */
static size_t row_for(const Rows *rows, const Match *match, size_t template, const Name *name) {
    size_t row = index_find(&rows->by_symbol, name->key);
    if (row != NOT_FOUND)
        return row;
    row = find_row(rows, template, name);
    if (row == ROW_UNLISTED || rows->is_class || !rows->exact[row].symbol)
        return row;
    return match->costs[row].instances || name_parameters_differ(&rows->exact[row], name)
               ? ROW_FOREIGN
               : row;
}

static void match_family(Match *match, const Rows *rows, const Inventory *inventory,
                         const Family *family, size_t template) {
    for (int by_symbol = 1; by_symbol >= 0; by_symbol--)
        for (size_t i = 0; i < family->instances.count; i++) {
            size_t number = family->instances.items[i];
            const AuditInstance *instance = &inventory->instances.items[number];
            if (match->row_of[number] < ROW_UNLISTED ||
                (by_symbol && index_find(&rows->by_symbol, instance->name.key) == NOT_FOUND))
                continue;
            Cost cost = instances_cost(inventory, instance, rows->is_elsewhere);
            size_t row = match->row_of[number] =
                cost.instances ? row_for(rows, match, template, &instance->name) : ROW_FOREIGN;
            if (row < ROW_UNLISTED) {
                cost_add(&match->costs[row], cost);
                match->costs[row].instances = 1;
            }
        }
}

/* Whether `found` is this very template, or for a class something inside it. */
static bool is_exactly(const Rows *rows, const char *written, const char *found) {
    return rows->is_class
               ? text_starts_with(found, written) && text_starts_with(found + strlen(written), "::")
               : text_equal(found, written);
}

/* Where the manifest or the binary has the very name, a template of another namespace is not the
 * spec's. */
static bool is_qualified(const Rows *rows, const Inventory *inventory, const char *written) {
    if (map_find(&rows->qualified, written) != NOT_FOUND)
        return true;
    for (size_t f = 0; f < inventory->families.count; f++)
        if (is_exactly(rows, written, inventory->families.items[f].name))
            return true;
    return false;
}

Match match_manifest(const Manifest *manifest, const Inventory *inventory,
                     const bool *is_elsewhere) {
    Match match = {manifest,
                   manifest->name,
                   NEW(size_t, inventory->instances.count),
                   NEW(Cost, manifest->instances.count),
                   NEW(Cost, manifest->instances.count),
                   is_elsewhere};
    for (size_t i = 0; i < inventory->instances.count; i++)
        match.row_of[i] = ROW_FOREIGN;
    Rows rows = index_rows(manifest, is_elsewhere);
    bool is_text = text_equal(manifest->kind, "text"),
         is_kernel = text_equal(manifest->kind, "kernel");
    for (size_t t = 0; t < rows.templates.keys.count; t++) {
        const char *written = rows.templates.keys.items[t];
        const char *colon = strrchr(written, ':'), *last = colon ? colon + 1 : written;
        bool is_exact = is_qualified(&rows, inventory, written);
        for (size_t f = 0; f < inventory->families.count; f++) {
            const Family *family = &inventory->families.items[f];
            if ((is_text || family->is_host != is_kernel) && strstr(family->name, last) &&
                (is_exact ? is_exactly(&rows, written, family->name)
                          : spelling_names_template(written, family->name, rows.is_class)))
                match_family(&match, &rows, inventory, family, t);
        }
    }
    memcpy(match.own_costs, match.costs, manifest->instances.count * sizeof(Cost));
    return match;
}

bool match_is_row(Matches matches, size_t instance) {
    for (size_t m = 0; m < matches.count; m++)
        if (matches.items[m].row_of[instance] < ROW_UNLISTED)
            return true;
    return false;
}
