#include "spec/spec.h"

#include "base/file.h"
#include "base/json.h"
#include "base/source.h"
#include "base/text.h"
#include "spec/axes.h"
#include "spec/blocks.h"
#include "spec/instance.h"
#include "spec/lets.h"
#include "spec/links.h"
#include "spec/names.h"
#include "spec/pattern.h"
#include "spec/rules.h"

#define SPEC_VERSION 1
/* In the order of Kind. */
#define KINDS "kernel function class text"

const char *spec_kind_name(Kind kind) {
    return text_split(KINDS, " ").items[kind];
}

Pattern spec_read_pattern(Spec *spec, const Node *member, bool may_be_file) {
    const char *text;
    Position at;
    if (may_be_file && member->kind == NODE_OBJECT) {
        node_check_keys(member, "file");
        const Node *file = node_require(member, "file", NODE_STRING);
        const char *path = file_join(file_folder(spec->path), file->string);
        at = (Position){source_read(path, MAX_SPEC_BYTES, file->at), 0, false};
        text = at.source->text;
        *LIST_ADD(spec->files) = path;
    } else {
        text = node_expect(member, NODE_STRING)->string;
        at = node_text_start(member);
    }
    if (!*text_trim(text))
        diag_fatal(member->at, "'%s' is empty", member->key);
    return pattern_parse(spec, text, at);
}

/* A pattern that only the kinds in `kinds` may have. */
static Pattern read_extra(Spec *spec, const Node *root, const char *key, const char *kinds) {
    const Node *member = node_get(root, key);
    if (!member)
        return (Pattern){0};
    Strings allowed = text_split(kinds, " ");
    if (text_index(allowed, spec_kind_name(spec->kind)) == NOT_FOUND)
        diag_fatal(member->key_at, "'%s' goes with '%s', not with '%s'", key,
                   text_join(allowed, "' or '"), spec_kind_name(spec->kind));
    return spec_read_pattern(spec, member, text_equal(key, "declare"));
}

static void read_language(Spec *spec, const Node *root, const char *instead) {
    const Node *language = node_optional(root, "language", NODE_STRING);
    if (language && text_index(text_split(SPEC_LANGUAGES, " "), language->string) == NOT_FOUND)
        diag_fatal(language->at, "expected the language \"cuda\", \"hip\" or \"c++\", saw '%s'",
                   language->string);
    const char *name = instead ? instead : language ? language->string : "cuda";
    spec->is_cuda = text_equal(name, "cuda");
    spec->is_hip = text_equal(name, "hip");
}

const char *spec_language(const Spec *spec) {
    return spec->is_cuda ? "cuda" : spec->is_hip ? "hip" : "c++";
}

const char *spec_extension(const Spec *spec) {
    return spec->is_cuda ? "cu" : spec->is_hip ? "hip" : "cpp";
}

Patterns spec_patterns(const Spec *spec) {
    Patterns all = {0};
    *LIST_ADD(all) = spec->instance;
    *LIST_ADD(all) = spec->signature;
    *LIST_ADD(all) = spec->declare;
    *LIST_ADD(all) = spec->entry;
    for (size_t i = 0; i < spec->includes.count; i++)
        *LIST_ADD(all) = spec->includes.items[i];
    for (size_t r = 0; r < spec->rules.count; r++)
        for (size_t i = 0; i < spec->rules.items[r].texts.count; i++)
            *LIST_ADD(all) = spec->rules.items[r].texts.items[i];
    for (size_t i = 0; i < spec->links.count; i++)
        *LIST_ADD(all) = spec->links.items[i].definition;
    return all;
}

uint32_t spec_field_count(const Spec *spec) {
    return spec_field_place(spec, spec->axis_count);
}

uint32_t spec_field_place(const Spec *spec, uint32_t axis) {
    size_t count = 0;
    for (uint32_t a = 0; a < axis; a++)
        count += spec->axes[a].keys.count ? spec->axes[a].keys.count : 1;
    return (uint32_t)count;
}

bool spec_has_extern_header(const Spec *spec) {
    return spec->kind == KIND_TEXT ? pattern_exists(&spec->declare) : spec->kind != KIND_KERNEL;
}

bool spec_falls_back(const Spec *spec) {
    for (uint32_t a = 0; a < spec->axis_count; a++)
        if (spec->axes[a].fallback)
            return true;
    return false;
}

bool spec_has_hole(const Spec *spec, const Variable *variable, HoleFit fit) {
    Patterns patterns = spec_patterns(spec);
    for (size_t i = 0; i < patterns.count; i++)
        for (size_t p = 0; p < patterns.items[i].pieces.count; p++)
            if (patterns.items[i].pieces.items[p].variable == variable &&
                patterns.items[i].pieces.items[p].fit == fit)
                return true;
    return false;
}

static void check_axes_are_used(const Spec *spec) {
    Patterns patterns = spec_patterns(spec);
    uint32_t used = 0;
    for (size_t i = 0; i < patterns.count; i++)
        used |= patterns.items[i].axes;
    for (size_t i = 0; i < spec->links.count; i++) /* its `when` may be all that an axis does */
        used |= (uint32_t)(spec->links.items[i].when != NULL) << spec->links.items[i].axis;
    for (uint32_t a = 0; a < spec->axis_count; a++)
        if (!(used >> a & 1) && !spec->axes[a].unused)
            diag_fatal(spec->axes[a].at,
                       "the axis %s reaches no hole; add one, or mark the axis \"unused\": true",
                       spec->axes[a].name);
}

/* The units include these too, so the compiler sees whether they agree with the definitions. */
static void read_declarations(Spec *spec, const Node *member) {
    Patterns patterns = rules_read_patterns(spec, member);
    if (spec->is_hip && patterns.count)
        *LIST_ADD(spec->declarations) = HIP_HEADER;
    for (const Pattern *pattern = patterns.items; pattern < patterns.items + patterns.count;
         pattern++) {
        if (pattern->pieces.count > 1)
            diag_fatal(pattern->at,
                       "a header in 'declarations' is for all rows, so it has no hole");
        *LIST_ADD(spec->declarations) = instance_header(pattern, pattern->pieces.items[0].text);
        *LIST_ADD(spec->includes) = *pattern;
    }
}

Spec *spec_parse_as(const Source *source, const char *language) {
    const Node *root = node_expect(node_parse(source), NODE_OBJECT);
    if (node_get(root, "version")) /* before the keys: a later version may have others */
        node_check_version(root, "this spec", SPEC_VERSION);
    node_check_keys(root, "version name include declarations language " KINDS
                          " signature declare entry axes "
                          "let blocks rules prune_static_asserts $schema description");
    node_require(root, "version", NODE_INTEGER);

    Spec *spec = NEW(Spec, 1);
    const Node *name = node_require(root, "name", NODE_STRING);
    names_check_spec(name->string, name->at);
    spec->name = name->string;
    spec->path = source->name;
    spec->at = root->at;
    *LIST_ADD(spec->files) = source->name;
    read_language(spec, root, language);
    spec->prune_static_asserts = node_flag(root, "prune_static_asserts");
    const Node *instance = node_one_of(root, "a spec", KINDS);
    spec->kind = (Kind)text_index(text_split(KINDS, " "), instance->key);
    if (spec->kind == KIND_KERNEL && !spec->is_cuda && !spec->is_hip)
        diag_fatal(instance->key_at,
                   "a kernel needs the language \"cuda\" or \"hip\"; for C++ use 'function'");

    axes_load(spec, node_require(root, "axes", NODE_ARRAY));
    names_check_constants(spec);
    const Node *lets = node_optional(root, "let", NODE_OBJECT);
    if (lets)
        lets_load(spec, lets);
    const Node *blocks = node_optional(root, "blocks", NODE_OBJECT);
    if (blocks)
        blocks_load(spec, blocks);
    spec->instance = spec_read_pattern(spec, instance, spec->kind == KIND_TEXT);
    spec->signature = read_extra(spec, root, "signature", "kernel function");
    spec->declare = read_extra(spec, root, "declare", "text");
    spec->entry = read_extra(spec, root, "entry", "class text");
    const Node *includes = node_get(root, "include");
    if (includes)
        spec->includes = rules_read_patterns(spec, includes);
    const Node *declarations = node_get(root, "declarations");
    if (declarations)
        read_declarations(spec, declarations);
    const Node *rules = node_optional(root, "rules", NODE_ARRAY);
    if (rules)
        rules_load(spec, rules);
    links_load(spec);
    check_axes_are_used(spec);
    return spec;
}

Spec *spec_parse(const Source *source) {
    return spec_parse_as(source, NULL);
}

Spec *spec_load_as(const char *path, const char *language) {
    return spec_parse_as(source_read(path, MAX_SPEC_BYTES, NOWHERE), language);
}

Spec *spec_load(const char *path) {
    return spec_load_as(path, NULL);
}
