#include "bundle/gather.h"

#include "base/file.h"
#include "base/source.h"
#include "base/text.h"
#include "bundle/directives.h"
#include "bundle/inclusions.h"
#include "bundle/standard.h"
#include "runtime/nvrtc/mend.h"
#include "toolchain/toolkit.h"

#include <stdlib.h>
#include <string.h>

/* Keeps the names of gathered files apart from those that the toolkit's headers ask for. */
#define PREFIX "bundle/"
#define LARGEST_HEADER ((size_t)256 << 20)
#define TO_MEND                                                                                    \
    "cuda/std/cstdint __cuda/cstdint_prelude.h cuda_pipeline_helpers.h cuda_awbarrier_helpers.h"

typedef enum {
    HEADER_GATHERED, /* a file that goes into the bundle */
    HEADER_STANDARD, /* instgen's stand-in */
    HEADER_TOOLKIT   /* stays on disk; it is read only for the standard headers that it needs */
} HeaderKind;

typedef struct {
    HeaderKind kind;
    const char *name; /* for NVRTC */
    const char *path; /* as it was first found; NULL for a source or a stand-in */
    const char *file; /* with links resolved; "" for a source or a stand-in */
    const char *text;
    Directives directives;
    const char **targets; /* per directive: the name that it is rewritten to, or NULL */
    size_t visit;         /* the number of the last source that reached it */
    bool needs_mending;   /* see runtime/nvrtc/mend.h */
} Header;

struct Gatherer {
    const ProbeOptions *options;
    const char *toolkit;
    bool with_toolkit, with_clang;
    Map keys; /* of the headers: a file, or the name of a stand-in */
    LIST(Header *) headers;
    Map names;
    Map computed;            /* the names that macros give */
    Strings computed_target; /* for each of those */
    Map toolkit_headers;
    Map asked;             /* paths that toolkit_name was given */
    Strings toolkit_names; /* its answer for each of those */
    Map warned;            /* files */
    Map links;             /* paths that reach a gathered file through a link */
    /* For the current source. */
    size_t visit;
    Strings quote_folders; /* of -iquote */
    Strings folders;       /* in search order */
    size_t own_count;      /* how many of them the user named */
    Inclusions inclusions;
    Map places;          /* "file:line" of the inclusions */
    LIST(size_t) first;  /* per place: an inclusion + 1 */
    LIST(size_t) others; /* per inclusion: another at its place + 1, or 0 */
    LIST(Header *) pending;
};

Gatherer *gather_begin(const ProbeOptions *options, const char *toolkit, bool with_toolkit,
                       bool with_clang) {
    Gatherer *gatherer = NEW(Gatherer, 1);
    *gatherer = (Gatherer){.options = options,
                           .toolkit = toolkit,
                           .with_toolkit = with_toolkit,
                           .with_clang = with_clang};
    return gatherer;
}

static void depend(const Gatherer *gatherer, const char *path) {
    map_add(gatherer->options->inputs, path);
}

/* A name without ".", "..", or what could end an #include. */
static const char *plain_name(const char *name) {
    Strings parts = text_split(name, "/"), kept = {0};
    for (size_t i = 0; i < parts.count; i++) {
        if (text_equal(parts.items[i], ".."))
            kept.count -= kept.count > 0;
        else if (!text_equal(parts.items[i], "."))
            *LIST_ADD(kept) = text_join(text_split(parts.items[i], "<>\"\\"), "_");
    }
    return text_join(kept, "/");
}

/* toolkit_header_name, remembered: it follows many links, and is asked thousands of times. */
static const char *toolkit_name(Gatherer *gatherer, const char *path) {
    size_t index = map_intern(&gatherer->asked, path);
    if (index == gatherer->toolkit_names.count)
        *LIST_ADD(gatherer->toolkit_names) = toolkit_header_name(gatherer->toolkit, path);
    return gatherer->toolkit_names.items[index];
}

static bool is_of_cccl(const char *name) {
    return text_starts_with(name, "cuda/") || text_starts_with(name, "cub/") ||
           text_starts_with(name, "thrust/");
}

static void set_text(Header *header, const char *text) {
    header->text = text;
    header->directives = directives_find(text);
    header->targets = NEW(const char *, header->directives.count);
}

static const char *read_header(const char *path) {
    Buffer content = {0};
    int error = file_read(path, LARGEST_HEADER, &content);
    const char *text = buffer_text(&content);
    if (error || strlen(text) != content.length)
        diag_fatal(NOWHERE, "cannot bundle %s: %s", path,
                   error ? strerror(error) : "it holds a NUL byte");
    return text + (text_starts_with(text, SOURCE_UTF8_MARK) ? strlen(SOURCE_UTF8_MARK) : 0);
}

/* The header with this key; a new one has no text yet. It is visited once for each source. */
static Header *reach(Gatherer *gatherer, const char *key) {
    size_t index = map_intern(&gatherer->keys, key);
    if (index == gatherer->headers.count)
        *LIST_ADD(gatherer->headers) = NEW(Header, 1);
    Header *header = gatherer->headers.items[index];
    if (header->visit != gatherer->visit)
        *LIST_ADD(gatherer->pending) = header;
    header->visit = gatherer->visit;
    return header;
}

static Header *reach_standard(Gatherer *gatherer, const char *name) {
    const char *text = standard_header(name);
    Header *header = text ? reach(gatherer, name) : NULL;
    if (header && !header->text) {
        *header = (Header){HEADER_STANDARD, name, .file = "", .visit = header->visit};
        set_text(header, text);
    }
    return header;
}

/* Whether NVRTC needs a header changed. That holds for a project's own copy of libcu++ too. */
static bool needs_mending(const char *file) {
    Strings names = text_split(TO_MEND, " ");
    for (size_t i = 0; i < names.count; i++)
        if (text_ends_with(file, arena_format("/%s", names.items[i])))
            return true;
    return false;
}

/* A link that is pointed elsewhere changes the bundle, though no file in it has changed. */
static void watch_link(Gatherer *gatherer, const Header *header, const char *path) {
    const char *here = *path == '/' ? NULL : file_resolve(".");
    path = here ? file_join(here, path) : path;
    if (header->kind != HEADER_GATHERED || text_equal(plain_name(path), plain_name(header->file)))
        return;
    depend(gatherer, path);
    map_add(&gatherer->links, path);
}

/* `wanted` is the name that it gets, unless another file has it. */
static void open_file(Gatherer *gatherer, Header *header, const char *path, const char *file,
                      const char *wanted) {
    const char *in_toolkit = toolkit_name(gatherer, path);
    *header = (Header){HEADER_TOOLKIT, in_toolkit, path, file, .visit = header->visit};
    if (!in_toolkit || gatherer->with_toolkit) {
        wanted = plain_name(in_toolkit ? in_toolkit : wanted);
        header->kind = HEADER_GATHERED;
        header->name = arena_format(PREFIX "%s", wanted);
        for (size_t copy = 2; !map_add(&gatherer->names, header->name); copy++)
            header->name = arena_format(PREFIX "%zu/%s", copy, wanted);
    }
    header->needs_mending = needs_mending(file);
    if (header->kind == HEADER_TOOLKIT)
        map_add(&gatherer->toolkit_headers,
                is_of_cccl(in_toolkit) ? INSTGEN_CCCL_VERSION : in_toolkit);
    depend(gatherer, file);
    set_text(header, read_header(path));
}

static Header *reach_file(Gatherer *gatherer, const char *path, const char *wanted) {
    const char *file = file_resolve(path);
    if (!file)
        return NULL;
    Header *header = reach(gatherer, file);
    if (!header->text)
        open_file(gatherer, header, path, file, wanted);
    watch_link(gatherer, header, path);
    return header;
}

/* The file that a folder has under this name, or NULL. */
static const char *look_in(const Gatherer *gatherer, const char *folder, const char *name,
                           bool may_appear) {
    const char *path = file_join(folder, name);
    if (file_exists(path))
        return file_exists(file_join(path, ".")) ? NULL : path;
    if (may_appear)
        depend(gatherer, path);
    return NULL;
}

/* Where #include_next goes on: after the nearest of the folders that hold the file. */
static size_t folder_after(const Gatherer *gatherer, const char *path) {
    size_t next = 0, longest = 0;
    for (size_t i = 0; i < gatherer->folders.count; i++) {
        const char *prefix = file_join(gatherer->folders.items[i], "");
        if (text_starts_with(path, prefix) && strlen(prefix) > longest) {
            longest = strlen(prefix);
            next = i + 1;
        }
    }
    return next;
}

/* Searches as the preprocessor does, in the first `count` folders. */
static const char *search(const Gatherer *gatherer, const Header *from, const Directive *directive,
                          size_t count) {
    const char *path = NULL;
    bool may_change = from->kind == HEADER_GATHERED;
    if (!directive->is_angled && !directive->is_next && from->path)
        path = look_in(gatherer, file_folder(from->path), directive->name, may_change);
    Strings quoted =
        directive->is_angled || directive->is_next ? (Strings){0} : gatherer->quote_folders;
    for (size_t i = 0; i < quoted.count && !path; i++)
        path = look_in(gatherer, quoted.items[i], directive->name, may_change);
    size_t first = directive->is_next && from->path ? folder_after(gatherer, from->path) : 0;
    for (size_t i = first; i < count && !path; i++)
        path = look_in(gatherer, gatherer->folders.items[i], directive->name,
                       may_change && i < gatherer->own_count);
    return path;
}

/* The folder in which `name` was found as `path`. */
static const char *found_in(const char *path, const char *name) {
    return text_ends_with(path, arena_format("/%s", name))
               ? arena_copy(path, strlen(path) - strlen(name) - 1)
               : file_folder(path);
}

/* The header that a directive reaches, or NULL. `taken` is libclang's answer, or NULL. */
static Header *resolve(Gatherer *gatherer, const Header *from, const Directive *directive,
                       const char *taken) {
    const char *name = directive->name;
    bool is_standard = standard_header(name) != NULL;
    const char *path = is_standard && from->kind != HEADER_GATHERED ? NULL
                       : is_standard ? search(gatherer, from, directive, gatherer->own_count)
                       : taken       ? taken
                                     : search(gatherer, from, directive, gatherer->folders.count);
    if (!path || standard_is_hosts(found_in(path, name), name))
        return reach_standard(gatherer, name);
    if (from->kind == HEADER_TOOLKIT && !toolkit_name(gatherer, path))
        return NULL;
    bool is_beside = from->path && from->kind == HEADER_GATHERED && !directive->is_angled &&
                     file_exists(file_join(file_folder(from->path), name));
    return reach_file(gatherer, path,
                      *name == '/' ? file_name(name)
                      : is_beside  ? file_join(file_folder(from->name + strlen(PREFIX)), name)
                                   : name);
}

static void note_target(Gatherer *gatherer, const Header *from, const Directive *directive,
                        const Header *target, const char **slot) {
    if (!target || from->kind == HEADER_TOOLKIT)
        return;
    if (*slot && !text_equal(*slot, target->name))
        diag_fatal(
            NOWHERE,
            "%s:%u: '%s' means two files, %s and %s, and a bundle can hold only one meaning; "
            "include them by different names",
            from->file, directive->line, directive->name, *slot, target->name);
    *slot = target->name;
    if (target->kind == HEADER_TOOLKIT)
        map_add(&gatherer->toolkit_headers, target->name);
}

/* An #include MACRO cannot be rewritten, so the bundle gets a header of the name that the macro
 * gives, which includes the gathered one. */
static void follow_computed(Gatherer *gatherer, const Header *from, Directive directive,
                            const Inclusion *inclusion) {
    directive.name = inclusion->name;
    const Header *target = resolve(gatherer, from, &directive, inclusion->path);
    size_t index = map_intern(&gatherer->computed, directive.name);
    if (index == gatherer->computed_target.count)
        *LIST_ADD(gatherer->computed_target) = NULL;
    note_target(gatherer, from, &directive, target, &gatherer->computed_target.items[index]);
}

static void follow(Gatherer *gatherer, Header *header) {
    if (header->needs_mending)
        reach_standard(gatherer, "stdint.h");
    const Directive *computed_test = NULL;
    bool has_computed = false;
    for (size_t d = 0; d < header->directives.count; d++) {
        const Directive *directive = &header->directives.items[d];
        /* If __has_include found a stand-in, the toolkit's headers would assume a host library. */
        if (directive->is_wrapped &&
            (header->kind == HEADER_TOOLKIT || standard_header(directive->name)))
            continue;
        size_t place =
            header->kind == HEADER_STANDARD || directive->is_test
                ? NOT_FOUND
                : map_find(&gatherer->places, arena_format("%s:%u", header->file, directive->line));
        size_t taken = place == NOT_FOUND ? 0 : gatherer->first.items[place];
        if (directive->name)
            note_target(gatherer, header, directive,
                        resolve(gatherer, header, directive,
                                taken ? gatherer->inclusions.items[taken - 1].path : NULL),
                        &header->targets[d]);
        if (!directive->name && directive->is_test)
            computed_test = directive;
        has_computed |= !directive->name && !directive->is_test && gatherer->with_clang;
        for (; !directive->name && taken; taken = gatherer->others.items[taken - 1])
            follow_computed(gatherer, header, *directive, &gatherer->inclusions.items[taken - 1]);
    }
    if (computed_test && !has_computed && !toolkit_name(gatherer, header->file) &&
        map_add(&gatherer->warned, header->file))
        diag_warn(NOWHERE,
                  "%s:%u: a macro gives the name in this __has_include, so a row that is compiled "
                  "at run time may not find a header that a built row finds; write the name out",
                  header->file, computed_test->line);
}

static const char *rewrite(const Header *header) {
    Buffer text = {0};
    size_t done = 0;
    for (size_t d = 0; d < header->directives.count; d++) {
        const Directive *directive = &header->directives.items[d];
        const char *target = header->targets[d];
        /* NVRTC would look for a missing "name" below the folder that the program runs in. */
        if (!target && !directive->is_angled && !directive->is_next && !directive->is_wrapped)
            target = directive->name;
        if (!target)
            continue;
        buffer_add_bytes(&text, header->text + done, directive->start - done);
        if (!directive->is_wrapped)
            buffer_add(&text, directive->is_test ? "__has_include(" : "include ");
        for (size_t i = directive->start; i < directive->end; i++)
            buffer_add(&text, header->text[i] == '\n' ? "\\\n" : ""); /* lines keep their numbers */
        /* A macro's argument is expanded, unless it is a string. */
        buffer_format(&text, directive->is_wrapped ? "\"%s\"" : "<%s>", target);
        done = directive->end;
    }
    buffer_add(&text, header->text + done);
    return buffer_text(&text);
}

static void index_inclusions(Gatherer *gatherer, Map *folders) {
    gatherer->places = (Map){0};
    gatherer->first.count = gatherer->others.count = 0;
    for (size_t i = 0; i < gatherer->inclusions.count; i++) {
        const Inclusion *inclusion = &gatherer->inclusions.items[i];
        size_t place =
            map_intern(&gatherer->places, arena_format("%s:%u", inclusion->from, inclusion->line));
        if (place == gatherer->first.count)
            *LIST_ADD(gatherer->first) = 0;
        *LIST_ADD(gatherer->others) = gatherer->first.items[place];
        gatherer->first.items[place] = i + 1;
        /* Where clang found a header, others may lie that only an untaken #if branch includes. */
        if (!file_exists(file_join(file_folder(inclusion->from), inclusion->name)))
            map_add(folders, found_in(inclusion->path, inclusion->name));
    }
}

static void add_folders(Map *folders, Strings more) {
    for (size_t i = 0; i < more.count; i++)
        map_add(folders, more.items[i]);
}

const char *gather_source(Gatherer *gatherer, const Context *context, Strings quote_folders,
                          Strings own_folders, const char *source) {
    const char *cpath = getenv("CPATH");
    Map folders = {0};
    gatherer->quote_folders = quote_folders;
    add_folders(&folders, own_folders);
    add_folders(&folders, text_split(cpath ? cpath : "", ":"));
    gatherer->own_count = folders.keys.count;
    const char *toolkit_include = file_resolve(file_join(gatherer->toolkit, "include"));
    map_add(&folders, file_join(toolkit_include, "cccl"));
    map_add(&folders, toolkit_include);
    if (gatherer->with_clang)
        gatherer->inclusions = inclusions_find(gatherer->options, context, source);
    index_inclusions(gatherer, &folders);
    add_folders(&folders, text_split("/usr/local/include /usr/include", " "));
    gatherer->folders = folders.keys;
    gatherer->visit++;

    Header main = {HEADER_GATHERED, .file = ""};
    set_text(&main, source);
    gatherer->pending.count = 0;
    follow(gatherer, &main);
    for (size_t i = 0; i < gatherer->pending.count; i++)
        follow(gatherer, gatherer->pending.items[i]);
    return rewrite(&main);
}

Gathered gather_end(const Gatherer *gatherer) {
    Gathered gathered = {.toolkit_headers = gatherer->toolkit_headers.keys};
    for (size_t i = 0; i < gatherer->headers.count; i++) {
        const Header *header = gatherer->headers.items[i];
        bool stays = header->kind == HEADER_TOOLKIT;
        if (stays && !header->needs_mending)
            continue;
        const char *text = stays ? "" : rewrite(header);
        *LIST_ADD(gathered.names) = header->name;
        *LIST_ADD(gathered.texts) =
            header->needs_mending ? arena_format("%c%s", INSTGEN_MEND_MARK, text) : text;
        if (header->path && !stays)
            *LIST_ADD(gathered.files) = header->file;
    }
    text_append(&gathered.files, gatherer->links.keys);
    for (size_t i = 0; i < gatherer->computed.keys.count; i++) {
        const char *name = gatherer->computed.keys.items[i];
        const char *target = gatherer->computed_target.items[i];
        if (!target || text_equal(name, target))
            continue;
        *LIST_ADD(gathered.names) = name;
        *LIST_ADD(gathered.texts) = arena_format("#include <%s>\n", target);
    }
    return gathered;
}
