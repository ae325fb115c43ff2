/* JSON in which every value knows its place. Jansson parses; comments and trailing commas are
 * accepted; duplicate keys are not. A value of the wrong kind is a fatal diagnostic. */
#ifndef INSTGEN_BASE_JSON_H
#define INSTGEN_BASE_JSON_H

#include "base/diag.h"

#include <stdint.h>

/* How deep arrays, objects and expressions may nest. */
#define MAX_NESTING 64

typedef enum {
    NODE_NULL,
    NODE_BOOLEAN,
    NODE_INTEGER,
    NODE_REAL,
    NODE_STRING,
    NODE_ARRAY,
    NODE_OBJECT
} NodeKind;

/* A JSON value. */
typedef struct Node {
    NodeKind kind;
    Position at;        /* its first character */
    const char *key;    /* its name, in an object; otherwise NULL */
    Position key_at;    /* the opening quote of that name */
    const char *string; /* NODE_STRING */
    int64_t integer;    /* NODE_INTEGER, and NODE_BOOLEAN as 0 or 1 */
    double real;        /* NODE_REAL and NODE_INTEGER */
    struct Node *items; /* elements or members, in the file's order */
    size_t count;       /* how many */
} Node;

/* Parses a whole document. */
const Node *node_parse(const Source *source);
/* Returns `node` if it is of that kind. */
const Node *node_expect(const Node *node, NodeKind kind);
/* "a string", "a list"... */
const char *node_kind_name(NodeKind kind);
/* An object's member, or NULL. */
const Node *node_get(const Node *object, const char *key);
/* An object's member of that kind, or NULL if it is absent. */
const Node *node_optional(const Node *object, const char *key, NodeKind kind);
/* An object's member of that kind, which must be there. */
const Node *node_require(const Node *object, const char *key, NodeKind kind);
/* An object's boolean member; false if it is absent. */
bool node_flag(const Node *object, const char *key);
/* The one member that an object has out of the space-separated `keys`. */
const Node *node_one_of(const Node *object, const char *what, const char *keys);
/* Refuses any key but the space-separated `keys`, and suggests the nearest. */
void node_check_keys(const Node *object, const char *keys);
/* Refuses a document whose "version" is not from 1 to `newest`, and returns the version. */
int node_check_version(const Node *document, const char *what, int newest);
/* A list's elements in order, or an object's members by key in byte order. */
const Node **node_ordered(const Node *container);
/* The place of a string's first character. */
Position node_text_start(const Node *string);

#endif
