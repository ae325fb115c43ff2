#include "audit/read/names.h"

#include "audit/read/demangling.h"
#include "audit/read/printable.h"
#include "base/buffer.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* The length of the word at `c`. An operator's sign belongs to it, since that is no bracket. */
static size_t word_length(const char *c) {
    static const char *const signs[] = {
        "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "<", ">", ","};
    size_t length = text_word_length(c);
    if (length == strlen("operator") && text_starts_with(c, "operator"))
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (text_starts_with(c + length, signs[i]))
                return length + strlen(signs[i]);
    return length;
}

static void add_argument(Name *name, const char *start, const char *end) {
    while (start < end && *start == ' ')
        start++;
    while (start < end && end[-1] == ' ')
        end--;
    if (start < end)
        *LIST_ADD(name->arguments) = arena_copy(start, (size_t)(end - start));
}

/* Adds the arguments of the list that opens at `c`, and returns the place after it. */
static const char *read_arguments(Name *name, const char *c) {
    size_t angles = 0, brackets = 0;
    const char *start = c + 1;
    for (c++; *c; c += word_length(c) ? word_length(c) : 1) {
        if (*c == '(' || *c == '{' || *c == '[')
            brackets++;
        else if (brackets)
            brackets -= *c == ')' || *c == '}' || *c == ']';
        else if (*c == '<')
            angles += c[-1] != ')' && c[-1] != '<'; /* not (a)<(b) or (a)<<(b) */
        else if (angles)
            angles -= *c == '>';
        else if (*c == ',' || *c == '>') {
            add_argument(name, start, c);
            start = c + 1;
            if (*c == '>')
                return start;
        }
    }
    add_argument(name, start, c);
    return c;
}

/* The place after the parentheses that open at `c`. */
static const char *skip_parentheses(const char *c) {
    size_t depth = 0;
    do
        depth += (size_t)(*c == '(') - (size_t)(*c == ')');
    while (*++c && depth);
    return c;
}

Name name_of_text(const char *text) {
    Name name = {.full = text, .key = text};
    char *group = NEW(char, strlen(text) + 1), *end = group;
    for (const char *c = text; *c;) {
        size_t length = word_length(c) ? word_length(c) : 1;
        if (*c == '<') {
            c = read_arguments(&name, c);
            end -= end > group && end[-1] == ' ';
        } else if (*c == '(' && !text_starts_with(c, "(anonymous")) {
            c = skip_parentheses(c); /* the parameters of a lambda, or of the function around it */
        } else {
            end = mempcpy(end, c, length);
            c += length;
        }
    }
    *end = '\0';
    name.group = *group ? group : text;
    return name;
}

/* The identifiers that a mangled name begins with, for grouping one that cannot be demangled. */
static const char *leading_identifiers(const char *symbol) {
    Buffer group = {0};
    char *c = (char *)symbol + strspn(symbol, "_ZNKL");
    while (*c >= '1' && *c <= '9') {
        size_t length = strtoul(c, &c, 10);
        if (strnlen(c, length) < length)
            return symbol;
        buffer_add_item(&group, "::", arena_copy(c, length));
        c += length;
        c += *c == 'L';
    }
    return group.length && (*c == 'I' || *c == 'E') ? printable_text(group.text) : symbol;
}

static const char *skip_static_prefix(const char *symbol) {
    if (!text_starts_with(symbol, STATIC_PREFIX))
        return symbol;
    char *rest;
    size_t length = strtoul(symbol + strlen(STATIC_PREFIX), &rest, 10);
    bool fits = length < strlen(rest) && length + 2 < strlen(rest) && rest[length + 1] == '_';
    return fits ? rest + length + 2 : symbol;
}

/* Removes the namespaces, named after the file, into which nvcc puts static entities. A profile has
 * them without that name. */
static bool remove_file_namespaces(char *text) {
    bool any = false;
    for (char *c = text; (c = strstr(c, "_INTERNAL"));) {
        char *end = c + text_word_length(c);
        bool is_mark = c[strlen("_INTERNAL")] == '_' || end == c + strlen("_INTERNAL");
        if (is_mark && (c == text || !text_is_word_char(c[-1])) && text_starts_with(end, "::")) {
            memmove(c, end + 2, strlen(end + 2) + 1);
            any = true;
        } else {
            c = end;
        }
    }
    return any;
}

Name name_of_symbol(const char *symbol) {
    const char *plain = skip_static_prefix(symbol);
    bool is_mangled = text_starts_with(plain, "_Z");
    char *text = is_mangled ? demangling_name(plain) : NULL;
    if (!text) {
        const char *shown = printable_text(plain);
        return (Name){.full = shown,
                      .group = is_mangled ? leading_identifiers(shown) : shown,
                      .key = plain,
                      .is_local = true};
    }
    bool names_file = remove_file_namespaces(text) || strstr(plain, "_GLOBAL__N");
    Name name = name_of_text(printable_text(text));
    name.symbol = plain;
    name.key = names_file ? name.full : plain;
    name.is_local = names_file || plain != symbol || !name.arguments.count;
    return name;
}

/* Each mark is followed by a hash of 8 digits, _, a length, _ and the file's name. */
const char *name_of_source(Region strings) {
    static const char *const marks[] = {"_INTERNAL_", "_GLOBAL__N__"};
    for (size_t i = 0; i < COUNT_OF(marks) && strings.size; i++) {
        const unsigned char *found =
            memmem(strings.bytes, strings.size, marks[i], strlen(marks[i]));
        if (!found)
            continue;
        const char *hash =
            region_string(strings, (uint64_t)(found - strings.bytes)) + strlen(marks[i]);
        if (strspn(hash, "0123456789abcdef") != 8 || hash[8] != '_')
            continue;
        char *name;
        size_t length = strtoul(hash + 9, &name, 10);
        if (*name++ != '_' || !length || text_word_length(name) < length)
            continue;
        char *source = arena_copy(name, length), *last = strrchr(source, '_');
        if (last)
            *last = '.';
        return source;
    }
    return NULL;
}

bool name_is_toolkit(const char *group) {
    return text_starts_with_any(group, "cub:: thrust:: cuda::");
}

/* Compilers mangle the expressions in a dependent type differently, so template arguments are left
 * out. NULL if the symbol cannot be read on an ordinary stack. */
static const char *parameters_of(const Name *name) {
    char *text = name->symbol ? demangling_signature(name->symbol) : NULL;
    if (text)
        remove_file_namespaces(text);
    const char *end = text ? strrchr(text, ')') : NULL;
    size_t depth = 0;
    for (const char *c = end; c && c > text; c--) {
        depth += (size_t)(*c == ')') - (size_t)(*c == '(');
        if (!depth)
            return name_of_text(arena_copy(c + 1, (size_t)(end - c) - 1)).group;
    }
    return NULL;
}

bool name_parameters_differ(const Name *a, const Name *b) {
    const char *left = parameters_of(a), *right = left ? parameters_of(b) : NULL;
    return right && !text_equal(left, right);
}
