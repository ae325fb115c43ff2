#include "base/json.h"

#include "base/text.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"

/* The end of the string literal that starts at `quote`, or of its line if it is not closed. */
static char *skip_string(char *quote) {
    char *c = quote + 1;
    while (*c && *c != '"' && *c != '\n')
        c += c[0] == '\\' && c[1] ? 2 : 1;
    return c + (*c == '"');
}

static Position position(const Source *source, const char *text, const char *c) {
    return (Position){source, (size_t)(c - text), false};
}

/* A copy of the text with comments and trailing commas blanked, so that offsets stay true. */
static char *make_strict(const Source *source) {
    char *text = arena_copy(source->text, source->length), *comma = NULL, previous = '[';
    int depth = 0;
    for (char *c = text; *(c += strspn(c, SPACE));) {
        if (c[0] == '/' && (c[1] == '/' || c[1] == '*')) {
            char *end = c[1] == '/' ? c + strcspn(c, "\n") : strstr(c + 2, "*/");
            if (!end)
                diag_fatal(position(source, text, c), "this comment is never closed");
            memset(c, ' ', (size_t)(end - c) + (c[1] == '*' ? 2 : 0));
            continue;
        }
        if ((*c == '[' || *c == '{') && ++depth > MAX_NESTING)
            diag_fatal(position(source, text, c), "nesting is deeper than the limit of %d",
                       MAX_NESTING);
        if (*c == ']' || *c == '}') {
            depth--;
            if (comma)
                *comma = ' ';
        }
        comma = *c == ',' && !strchr("[{,:", previous) ? c : NULL;
        previous = *c;
        c = *c == '"' ? skip_string(c) : c + 1;
    }
    return text;
}

/* Copies Jansson's value, reading its text from `c` in step. Returns the end of that text. */
static char *locate(Node *node, json_t *value, const Source *source, const char *text, char *c) {
    c += strspn(c, SPACE ",:");
    node->at = position(source, text, c);
    if (json_is_string(value)) {
        node->kind = NODE_STRING;
        node->string = json_string_value(value);
        return skip_string(c);
    }
    if (!json_is_array(value) && !json_is_object(value)) {
        node->kind = json_is_integer(value)   ? NODE_INTEGER
                     : json_is_real(value)    ? NODE_REAL
                     : json_is_boolean(value) ? NODE_BOOLEAN
                                              : NODE_NULL;
        node->integer = json_is_true(value) ? 1 : json_integer_value(value);
        node->real = json_number_value(value);
        return c + strcspn(c, SPACE ",]}");
    }
    node->kind = json_is_array(value) ? NODE_ARRAY : NODE_OBJECT;
    node->count = json_array_size(value) + json_object_size(value);
    node->items = NEW(Node, node->count);
    void *member = json_object_iter(value); /* Jansson keeps members in the file's order */
    c++;
    for (size_t i = 0; i < node->count; i++) {
        Node *item = &node->items[i];
        if (!member) {
            c = locate(item, json_array_get(value, i), source, text, c);
            continue;
        }
        c += strspn(c, SPACE ",");
        item->key = json_object_iter_key(member);
        item->key_at = position(source, text, c);
        c = locate(item, json_object_iter_value(member), source, text, skip_string(c));
        member = json_object_iter_next(value, member);
    }
    return c + strspn(c, SPACE) + 1;
}

static _Noreturn void report(const Source *source, char *text, const json_error_t *error) {
    /* Jansson gives the end of the token at fault; point at its start. */
    char *end = text + error->position, *token = text;
    for (char *c = text; *(c += strspn(c, SPACE)) && c < end;) {
        size_t word = strspn(c, "+-.0123456789") + text_word_length(c);
        token = c;
        c = *c == '"' ? skip_string(c) : c + (word ? strcspn(c, SPACE ",:[]{}\"") : 1);
    }
    while (token > text && ((unsigned char)*token & 0xC0) == 0x80)
        token--;
    Position at = position(source, text, token);
    if (!text[strspn(text, SPACE)])
        diag_fatal(at, "the file is empty");
    if (json_error_code(error) == json_error_duplicate_key)
        diag_fatal(at, "duplicate key %.*s", (int)(end - token), token);
    if (json_error_code(error) == json_error_null_character)
        diag_fatal(at, "a string may not hold a NUL character");
    diag_fatal(at, "invalid JSON: %s", error->text);
}

static void *allocate(size_t size) {
    return arena_alloc(size, 1);
}

static void keep(void *block) {
    (void)block;
}

const Node *node_parse(const Source *source) {
    char *text = make_strict(source);
    json_error_t error;
    json_set_alloc_funcs(allocate, keep);
    json_t *value =
        json_loadb(text, source->length, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (!value)
        report(source, text, &error);
    Node *root = NEW(Node, 1);
    locate(root, value, source, text, text);
    return root;
}

const char *node_kind_name(NodeKind kind) {
    static const char *const names[] = {"null",     "a boolean", "an integer", "a real number",
                                        "a string", "a list",    "an object"};
    return names[kind];
}

const Node *node_expect(const Node *node, NodeKind kind) {
    if (node->kind != kind && !(kind == NODE_REAL && node->kind == NODE_INTEGER))
        diag_fatal(node->at, "expected %s%s, saw %s", node_kind_name(kind),
                   node->key ? arena_format(" for '%s'", node->key) : "",
                   node_kind_name(node->kind));
    return node;
}

const Node *node_get(const Node *object, const char *key) {
    node_expect(object, NODE_OBJECT);
    for (size_t i = 0; i < object->count; i++)
        if (text_equal(object->items[i].key, key))
            return &object->items[i];
    return NULL;
}

const Node *node_optional(const Node *object, const char *key, NodeKind kind) {
    const Node *member = node_get(object, key);
    return member ? node_expect(member, kind) : NULL;
}

const Node *node_require(const Node *object, const char *key, NodeKind kind) {
    const Node *member = node_optional(object, key, kind);
    if (!member)
        diag_fatal(object->at, "the key '%s' is missing", key);
    return member;
}

bool node_flag(const Node *object, const char *key) {
    const Node *member = node_optional(object, key, NODE_BOOLEAN);
    return member && member->integer;
}

const Node *node_one_of(const Node *object, const char *what, const char *keys) {
    Strings choices = text_split(keys, " ");
    const Node *found = NULL;
    node_expect(object, NODE_OBJECT);
    for (size_t i = 0; i < object->count; i++) {
        const Node *member = &object->items[i];
        if (text_index(choices, member->key) == SIZE_MAX)
            continue;
        if (found)
            diag_fatal(member->key_at, "%s has both '%s' and '%s'; it takes exactly one of %s",
                       what, found->key, member->key, text_list(choices));
        found = member;
    }
    if (!found)
        diag_fatal(object->at, "%s needs one of %s", what, text_list(choices));
    return found;
}

void node_check_keys(const Node *object, const char *keys) {
    Strings known = text_split(keys, " ");
    node_expect(object, NODE_OBJECT);
    for (size_t i = 0; i < object->count; i++) {
        const Node *member = &object->items[i];
        if (text_index(known, member->key) != SIZE_MAX)
            continue;
        const char *hint = text_suggest(member->key, known);
        diag_fatal(member->key_at, "unknown key '%s'%s", member->key,
                   *hint ? hint : arena_format("; the keys here are %s", text_list(known)));
    }
}

int node_check_version(const Node *document, const char *what, int newest) {
    const Node *version = node_require(document, "version", NODE_INTEGER);
    if (version->integer < 1 || version->integer > newest)
        diag_fatal(version->at, "%s has version %" PRId64 ", but this instgen reads version %s%d",
                   what, version->integer, newest > 1 ? "1 to " : "", newest);
    return (int)version->integer;
}

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(const Node *const *)a)->key, (*(const Node *const *)b)->key);
}

const Node **node_ordered(const Node *container) {
    const Node **ordered = NEW(const Node *, container->count);
    for (size_t i = 0; i < container->count; i++)
        ordered[i] = &container->items[i];
    if (container->kind == NODE_OBJECT)
        qsort((void *)ordered, container->count, sizeof *ordered, compare_keys);
    return ordered;
}

Position node_text_start(const Node *string) {
    return (Position){string->at.source, string->at.offset + 1, true};
}
