#include "bundle/directives.h"

#include "base/buffer.h"
#include "base/text.h"
#include "base/tokens.h"

#include <string.h>

/* The value of a condition. `&&` takes the lesser and `||` the greater. */
typedef enum { NEVER, MAYBE, ALWAYS } Truth;

/* An open #if. */
typedef struct {
    bool in_dead; /* the whole of it */
    bool settled; /* an earlier branch is always taken */
} Choice;

typedef struct {
    const char *text, *at;
    const char *counted; /* line ends before this are in `line` */
    unsigned line;
    LIST(Choice) choices;
    bool dead;
    Directives found;
} Scanner;

/* condition: term (("&&" | "||") term)*, without white space, up to a ")" or the end */
static Truth read_condition(const char **at, int depth);

/* term: "!"* (known | "(" condition ")" | anything else) */
static Truth read_term(const char **at, int depth) {
    enum { DEEPEST = 32 };
    bool negated = false;
    while (tokens_take(at, "!"))
        negated = !negated;
    Truth truth = MAYBE;
    if (tokens_take(at, "defined(__CUDACC_RTC__)") || tokens_take(at, "defined__CUDACC_RTC__") ||
        tokens_take(at, "_CCCL_COMPILER(NVRTC)") || tokens_take(at, "defined(__CUDA_ARCH__)") ||
        tokens_take(at, "defined(__CUDACC__)") || tokens_take(at, "1")) {
        truth = ALWAYS;
    } else if (tokens_take(at, "0")) {
        truth = NEVER;
    } else if (depth < DEEPEST && tokens_take(at, "(")) {
        truth = read_condition(at, depth + 1);
        tokens_take(at, ")");
    }
    const char *known_end = *at;
    for (int open = 0; **at && (open || (**at != ')' && !text_starts_with(*at, "&&") &&
                                         !text_starts_with(*at, "||")));
         ++*at)
        open += (**at == '(') - (**at == ')');
    return *at != known_end ? MAYBE : negated ? ALWAYS - truth : truth;
}

static Truth read_condition(const char **at, int depth) {
    Truth any = NEVER;
    do {
        Truth all = ALWAYS;
        do {
            Truth term = read_term(at, depth);
            all = term < all ? term : all;
        } while (tokens_take(at, "&&"));
        any = all > any ? all : any;
    } while (tokens_take(at, "||"));
    return any;
}

static Truth evaluate(const char *word, const char *rest) {
    const char *condition = text_ends_with(word, "ndef")  ? arena_format("!defined(%s)", rest)
                            : text_ends_with(word, "def") ? arena_format("defined(%s)", rest)
                                                          : rest;
    return text_equal(word, "else") ? ALWAYS
           : strchr(condition, '?') ? MAYBE
                                    : read_condition(&condition, 0);
}

static void follow_branch(Scanner *scanner, const char *word, const char *rest) {
    if (text_starts_with(word, "if"))
        *LIST_ADD(scanner->choices) = (Choice){scanner->dead, false};
    if (!scanner->choices.count)
        return;
    Choice *choice = &scanner->choices.items[scanner->choices.count - 1];
    if (text_equal(word, "endif")) {
        scanner->dead = choice->in_dead;
        scanner->choices.count--;
    } else if (text_starts_with(word, "if") || text_starts_with(word, "elif") ||
               text_equal(word, "else")) {
        Truth truth = evaluate(word, rest);
        scanner->dead = choice->in_dead || choice->settled || truth == NEVER;
        choice->settled |= truth == ALWAYS;
    }
}

/* Reads the name after the word that began at `start`, in the directive `within`. */
static void read_name(Scanner *scanner, const char *start, const char *word, const char *within) {
    bool is_test = !text_starts_with(within, "include");
    Directive directive = {.is_next = text_ends_with(word, "_next"),
                           .is_test = is_test,
                           .is_wrapped = is_test && !text_starts_with(word, "__has_include")};
    const char *name = scanner->at;
    tokens_skip_blanks(&name);
    if (directive.is_test && !tokens_take(&name, "("))
        return;
    tokens_skip_blanks(&name);
    start = directive.is_wrapped ? name : start;
    directive.start = (size_t)(start - scanner->text);
    directive.is_angled = *name == '<';
    if (directive.is_angled || *name == '"') {
        size_t length = strcspn(++name, directive.is_angled ? ">\n" : "\"\n");
        if (!name[length] || name[length] == '\n')
            return;
        directive.name = arena_copy(name, length);
        scanner->at = name + length + 1;
    } else if (directive.is_wrapped || text_equal(within, "define") ||
               (scanner->dead && text_equal(within, "if"))) {
        return;
    }
    for (; scanner->counted < start; scanner->counted++)
        scanner->line += *scanner->counted == '\n';
    directive.line = scanner->line;
    directive.end = (size_t)(scanner->at - scanner->text);
    if (!scanner->dead || directive.is_test) /* an #elif is tested after a dead branch */
        *LIST_ADD(scanner->found) = directive;
}

/* __has_include, or a macro such as MY_HAS_INCLUDE. */
static bool is_named_as_test(const char *word, size_t length) {
    return memmem(word, length, "has_include", strlen("has_include")) ||
           memmem(word, length, "HAS_INCLUDE", strlen("HAS_INCLUDE"));
}

static void read_directive(Scanner *scanner) {
    tokens_skip_blanks(&scanner->at);
    const char *start = scanner->at, *word = arena_copy(start, text_word_length(start));
    scanner->at += strlen(word);
    if (text_equal(word, "include") || text_equal(word, "include_next"))
        read_name(scanner, start, word, word);
    bool is_condition = text_equal(word, "if") || text_equal(word, "elif");
    Buffer rest = {0};
    for (tokens_skip_blanks(&scanner->at); *scanner->at && *scanner->at != '\n';
         tokens_skip_blanks(&scanner->at)) {
        start = scanner->at;
        tokens_skip(&scanner->at);
        size_t length = (size_t)(scanner->at - start);
        if (*word == 'i' || *word == 'e')
            buffer_add_bytes(&rest, start, length);
        /* In a condition, only a macro that tests for a header takes what looks like one. */
        if (text_is_word_char(*start) && (is_condition || is_named_as_test(start, length)))
            read_name(scanner, start, arena_copy(start, length), word);
        if (scanner->at != start + length) /* the bracket went with the name */
            buffer_add_char(&rest, '(');
    }
    follow_branch(scanner, word, buffer_text(&rest));
}

Directives directives_find(const char *text) {
    Scanner scanner = {.text = text, .at = text, .counted = text, .line = 1};
    bool starts_line = true;
    for (tokens_skip_blanks(&scanner.at); *scanner.at; tokens_skip_blanks(&scanner.at)) {
        bool ends_line = *scanner.at == '\n';
        if (starts_line && tokens_take(&scanner.at, "#"))
            read_directive(&scanner);
        else
            tokens_skip(&scanner.at);
        starts_line = ends_line;
    }
    return scanner.found;
}
