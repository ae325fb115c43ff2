#include "audit/read/demangling.h"

#include "base/buffer.h"
#include "base/text.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty.h declares it again */
#include <demangle.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* The demangler's stack grows with the symbol, and its output can grow exponentially. */
#define LONGEST_SYMBOL ((size_t)128 << 10)
#define LONGEST_NAME ((size_t)1 << 20)

/* Clang puts a parameter's declaration before some template arguments: Tn and a type for `auto N`
 * or `T N`, or Tk and a concept. libiberty cannot read that, and leaving it out would renumber the
 * symbol's back references. So it is read as two more arguments, of which the first is this number,
 * and those are taken out of the tree. */
#define MARK "20181110777"
/* Tn and Tk may also be parts of identifiers, so each choice among this many is tried. */
#define MOST_DECLARATIONS 10

typedef struct demangle_component Component;

typedef struct {
    Buffer text;
    jmp_buf too_long;
} Output;

static void collect(const char *piece, size_t length, void *context) {
    Output *output = context;
    if (output->text.length > LONGEST_NAME)
        longjmp(output->too_long, 1); /* the callback interface holds no heap memory */
    buffer_add_bytes(&output->text, piece, length);
}

/* Prints the tree, or without one the symbol. NULL if it fails. */
static char *print(const char *symbol, Component *tree, int options) {
    Output output = {0};
    if (setjmp(output.too_long))
        return NULL;
    bool done = tree ? cplus_demangle_print_callback(options, tree, collect, &output)
                     : cplus_demangle_v3_callback(symbol, options, collect, &output);
    return done ? output.text.text : NULL;
}

static bool is_mark(const Component *argument) {
    const Component *number = argument && argument->type == DEMANGLE_COMPONENT_LITERAL
                                  ? argument->u.s_binary.right
                                  : NULL;
    return number && number->type == DEMANGLE_COMPONENT_NAME &&
           text_starts_with(number->u.s_name.s, MARK);
}

/* Returns how many it removed. Parts of the tree are shared, so the steps are limited. */
static size_t remove_marked(Component *node, size_t *steps) {
    size_t removed = 0;
    if (!node || ++*steps > LONGEST_NAME)
        return 0;
    switch (node->type) {
    case DEMANGLE_COMPONENT_TEMPLATE_ARGLIST:
        if (is_mark(node->u.s_binary.left) && node->u.s_binary.right &&
            node->u.s_binary.right->u.s_binary.right) {
            removed = 1 + remove_marked(node->u.s_binary.right->u.s_binary.left, steps);
            *node = *node->u.s_binary.right->u.s_binary.right;
            return removed + remove_marked(node, steps);
        }
        break;
    case DEMANGLE_COMPONENT_QUAL_NAME:
    case DEMANGLE_COMPONENT_LOCAL_NAME:
    case DEMANGLE_COMPONENT_TYPED_NAME:
    case DEMANGLE_COMPONENT_TAGGED_NAME:
    case DEMANGLE_COMPONENT_TEMPLATE:
    case DEMANGLE_COMPONENT_FUNCTION_TYPE:
    case DEMANGLE_COMPONENT_ARGLIST:
    case DEMANGLE_COMPONENT_POINTER:
    case DEMANGLE_COMPONENT_REFERENCE:
    case DEMANGLE_COMPONENT_RVALUE_REFERENCE:
    case DEMANGLE_COMPONENT_CONST:
    case DEMANGLE_COMPONENT_CONST_THIS:
        break;
    default:
        return 0;
    }
    removed = remove_marked(node->u.s_binary.left, steps);
    return removed + remove_marked(node->u.s_binary.right, steps);
}

/* The end of a concept's name, with its arguments. */
static const char *skip_concept(const char *c) {
    size_t depth = 0;
    c += text_starts_with(c, "St") ? 2 : 0;
    do {
        char *end;
        size_t length = strtoul(c, &end, 10);
        if (*c >= '1' && *c <= '9') {
            c = end + strnlen(end, length);
        } else if (*c == 'L' || *c == 'T' || (*c == 'S' && c[1] < 'a')) { /* Li3E, T0_, S1_ */
            c += strcspn(c, *c == 'L' ? "E" : "_");
            c += *c != '\0';
        } else if (*c) {
            depth += (size_t)(strchr("NIJXF", *c) != NULL) - (size_t)(*c == 'E' && depth);
            c++;
        }
    } while (*c && (depth || *c == 'I'));
    return c;
}

/* Reads the symbol with the declarations at the chosen places marked. */
static char *print_marked(const char *symbol, Strings places, size_t chosen, int options,
                          Buffer *marked) {
    const char *rest = symbol;
    size_t count = 0, steps = 0;
    buffer_clear(marked);
    for (size_t i = 0; i < places.count; i++) {
        const char *place = places.items[i];
        if (!(chosen >> i & 1) || place < rest)
            continue;
        bool is_pack = place - rest >= 2 && text_starts_with(place - 2, "Tp");
        buffer_add_bytes(marked, rest, (size_t)(place - rest) - (is_pack ? 2 : 0));
        buffer_add(marked, "Li" MARK "E");
        rest = place[1] == 'k' ? skip_concept(place + 2) : place + 2;
        if (place[1] == 'k') /* as a variable, which unlike a type takes no back reference */
            buffer_format(marked, "L_Z%.*sE", (int)(rest - place) - 2, place + 2);
        count++;
    }
    buffer_add(marked, rest);
    void *memory = NULL;
    Component *tree = cplus_demangle_v3_components(marked->text, options, &memory);
    char *text = tree && remove_marked(tree, &steps) == count ? print(NULL, tree, options) : NULL;
    free(memory);
    return text;
}

static char *demangle(const char *symbol, int options) {
    if (strlen(symbol) > LONGEST_SYMBOL)
        return NULL;
    char *text = print(symbol, NULL, options);
    Strings places = {0};
    for (const char *c = symbol; !text && (c = strchr(c, 'T')); c++)
        if ((c[1] == 'n' || c[1] == 'k') && places.count < MOST_DECLARATIONS)
            *LIST_ADD(places) = c;
    Buffer marked = {0};
    for (size_t chosen = ((size_t)1 << places.count) - 1; !text && chosen; chosen--)
        text = print_marked(symbol, places, chosen, options, &marked);
    return text;
}

char *demangling_name(const char *symbol) {
    char *text = demangle(symbol, DMGL_NO_RECURSE_LIMIT);
    /* Q and a requires-clause may end the arguments, and nothing after those is needed. */
    size_t tries = 0;
    for (const char *c = symbol; !text && (c = strchr(c, 'Q')) && tries++ < MOST_DECLARATIONS; c++)
        text = demangle(arena_format("%.*sEE", (int)(c - symbol), symbol), DMGL_NO_RECURSE_LIMIT);
    return text;
}

char *demangling_signature(const char *symbol) {
    return demangle(symbol, DMGL_PARAMS | DMGL_RET_DROP);
}
