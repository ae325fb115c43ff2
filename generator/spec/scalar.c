#include "spec/scalar.h"

#include "base/text.h"
#include "spec/row.h"

#include <string.h>

Position scalar_start(const Node *node) {
    return node->kind == NODE_STRING ? node_text_start(node) : node->at;
}

ValueKind scalar_classify(const Node *node, int64_t *integer) {
    *integer = node->integer;
    if (node->kind == NODE_INTEGER || node->kind == NODE_BOOLEAN)
        return node->kind == NODE_INTEGER ? VALUE_INTEGER : VALUE_BOOLEAN;
    if (node->kind != NODE_STRING)
        diag_fatal(node->at, "expected an integer, a boolean or a string, saw %s",
                   node_kind_name(node->kind));
    if (text_to_integer(node->string, integer))
        return VALUE_INTEGER;
    const char *digits = node->string + (node->string[0] == '-');
    if (*digits && !digits[strspn(digits, "0123456789")])
        diag_fatal(node->at, "overflow: %s does not fit a signed 64-bit integer", node->string);
    return VALUE_TEXT;
}

const char *scalar_spelling(const Node *node) {
    int64_t integer;
    ValueKind kind = scalar_classify(node, &integer);
    if (kind == VALUE_TEXT)
        return node->string;
    return variable_spelling(&(Variable){.kind = kind, .integers = &integer}, 0);
}

Node scalar_list(const Node *node) {
    if (node->kind == NODE_ARRAY)
        return *node;
    return (Node){.kind = NODE_ARRAY, .items = (Node *)node, .count = 1};
}
