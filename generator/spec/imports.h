/* Takes an axis, a rule or a `let` from another file. */
#ifndef INSTGEN_SPEC_IMPORTS_H
#define INSTGEN_SPEC_IMPORTS_H

#include "base/json.h"
#include "spec/spec.h"

/* Where one kind of thing is listed, and which keys it has. */
typedef struct {
    const char *list;  /* "axes" */
    const char *noun;  /* "axis" */
    const char *what;  /* "an axis" */
    const char *forms; /* the keys of which it has one, with `from` among them */
    const char *keys;  /* all of its keys */
} ImportKind;

/* One object with the members of `node`, and then those of what it is taken from. Where two have a
 * setting, node_get finds the nearer. */
Node imports_flatten(Spec *spec, const ImportKind *kind, const Node *node, const char *name);
/* The string that a member of `let` is, or leads to. */
const Node *imports_expression(Spec *spec, const Node *member);

#endif
