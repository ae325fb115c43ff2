#include "audit/report/parameters.h"

#include "base/file.h"
#include "base/os.h"
#include "base/source.h"
#include "base/text.h"
#include "base/tokens.h"

#include <string.h>

#define LARGEST_HEADER ((size_t)64 << 20)
#define SUFFIXES " .h .hh .hpp .hxx .cuh .inl .inc .cu "
#define TYPE_WORDS " typename class int unsigned signed long short char bool auto size_t "

typedef struct {
    const char *start, *end;
} Word;

/* Steps over the next token, and returns it; an empty one at the end. */
static Word next_token(const char **at) {
    for (tokens_skip_blanks(at); **at == '\n' || **at == '\\'; tokens_skip_blanks(at))
        ++*at;
    const char *start = *at;
    if (*start && !tokens_skip(at))
        *at = start + 1; /* an apostrophe in text that the preprocessor drops */
    return (Word){start, *at};
}

static const char *text_of(Word word) {
    return arena_copy(word.start, (size_t)(word.end - word.start));
}

static bool is(Word word, const char *text) {
    return (size_t)(word.end - word.start) == strlen(text) && text_starts_with(word.start, text);
}

static bool is_name(Word word) {
    return text_is_word_char(*word.start) && (*word.start < '0' || *word.start > '9');
}

/* parameters: parameter {, parameter} >
 * A parameter's name is its last word before any =, if it has a word before that. */
static bool read_list(const char **at, Declaration *declaration) {
    size_t angles = 0, brackets = 0, words = 0;
    const char *name = "";
    bool is_default = false;
    for (Word word, last = {*at, *at}; *(word = next_token(at)).start; last = word) {
        char c = *word.start;
        if (c == ';')
            return false;
        if (strchr("([{", c))
            brackets++;
        else if (brackets)
            brackets -= strchr(")]}", c) != NULL;
        else if (c == '<')
            angles += is_name(last);
        else if (angles)
            angles -= c == '>';
        else if (c == ',' || c == '>') {
            *LIST_ADD(declaration->names) =
                words > 1 && !text_is_among(name, TYPE_WORDS) ? name : "";
            if (c == '>')
                return true;
            words = 0;
            is_default = false;
        } else if (c == '=')
            is_default = true;
        else if (!is_default && is_name(word)) {
            words += *last.start != ':';
            name = *last.start == ':' ? "" : text_of(word);
        } else
            declaration->has_pack |= !is_default && c == '.';
    }
    return false;
}

/* Notes each word that may be what is declared: attributes and macros look like functions too. */
static void read_declared(Parameters *parameters, const char *at, Declaration declaration) {
    Strings names = {0};
    size_t brackets = 0;
    bool is_class = false;
    for (Word word, last = {at, at}; *(word = next_token(&at)).start; last = word) {
        char c = *word.start;
        if (!brackets && is_name(last) && (c == '(' || (is_class && strchr("{:;", c))))
            *LIST_ADD(names) = text_of(last);
        if (!brackets && (strchr("{;=", c) || (is_class && strchr(":<", c))))
            break;
        brackets += (size_t)(c == '(') - (size_t)(c == ')' && brackets);
        is_class |= !brackets && (is(word, "struct") || is(word, "class"));
        declaration.is_kernel |=
            is(word, "__global__") ||
            (is_name(word) && memmem(word.start, (size_t)(word.end - word.start), "KERNEL", 6));
    }
    for (size_t i = 0; i < names.count; i++) {
        size_t place = map_intern(&parameters->templates, names.items[i]);
        if (place == parameters->declarations.count)
            LIST_ADD(parameters->declarations)->count = 0;
        *LIST_ADD(parameters->declarations.items[place]) = declaration;
    }
}

static void read_header(Parameters *parameters, const char *path, const char *name,
                        Buffer *content) {
    buffer_clear(content);
    int error = file_read(path, LARGEST_HEADER, content);
    if (error)
        diag_fatal(NOWHERE, "cannot read %s: %s", path, strerror(error));
    const char *at = buffer_text(content);
    if (strlen(at) < content->length) /* UTF-16 or UTF-32 */
        at = source_decode(path, at, content->length)->text;
    for (Word word; *(word = next_token(&at)).start;) {
        const char *rest = at;
        Declaration declaration = {.header = name};
        if (is(word, "template") && is(next_token(&rest), "<") && read_list(&rest, &declaration)) {
            read_declared(parameters, rest, declaration);
            at = rest;
        }
    }
}

static void read_folder(Parameters *parameters, const char *folder, const char *inside,
                        Buffer *content) {
    Strings names = file_list(folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = file_join(folder, name),
                   *dot = strrchr(name, '.');
        if (os_stat_link(path).kind == OS_FOLDER && *name != '.')
            read_folder(parameters, path, arena_format("%s%s/", inside, name), content);
        else if (dot && text_is_among(dot, SUFFIXES) && os_stat(path).kind == OS_FILE)
            read_header(parameters, path, arena_format("%s%s", inside, name), content);
    }
}

void parameters_read(Parameters *parameters, const char *path) {
    Buffer content = {0};
    if (os_stat(path).kind == OS_FOLDER)
        read_folder(parameters, path, "", &content);
    else
        read_header(parameters, path, file_name(path), &content);
}

const char *parameters_name(Declaration declaration, size_t position) {
    return position < declaration.names.count ? declaration.names.items[position] : "";
}

/* Namespaces are not known, so a name counts only where all the kernels that fit agree, or failing
 * those all the templates. */
Declaration parameters_find(const Parameters *parameters, const char *name, size_t count) {
    const char *colon = strrchr(name, ':');
    size_t place = map_find(&parameters->templates, colon ? colon + 1 : name);
    Declarations all =
        place == NOT_FOUND ? (Declarations){0} : parameters->declarations.items[place];
    Declaration agreed = {0};
    for (size_t i = 0; i < all.count; i++) {
        const Declaration *found = &all.items[i];
        bool fits = found->has_pack ? count + 1 >= found->names.count : count == found->names.count;
        if (!fits || (agreed.is_kernel && !found->is_kernel))
            continue;
        if (!agreed.header || found->is_kernel != agreed.is_kernel) {
            agreed = (Declaration){.header = found->header, .is_kernel = found->is_kernel};
            text_append(&agreed.names, found->names);
        }
        for (size_t p = 0; p < agreed.names.count; p++)
            if (*parameters_name(*found, p) &&
                !text_equal(agreed.names.items[p], found->names.items[p]))
                agreed.names.items[p] = "";
    }
    return agreed;
}
