#include "spec/instance.h"

#include "base/text.h"
#include "spec/pattern.h"
#include "spec/row.h"

#include <inttypes.h>
#include <string.h>

/* A backslash at the end, or its trigraph, gets an empty line to join in place of a generated one.
 */
static const char *expand(const Spec *spec, const Pattern *pattern, const Row *row, Map *aliases) {
    pattern_aliases(pattern, row, aliases);
    if (!pattern_exists(pattern))
        return NULL;
    const char *text = text_trim(pattern_expand(spec, pattern, row));
    bool joins = text_ends_with(text, "\\") || text_ends_with(text, "?\?/");
    return joins ? arena_format("%s\n", text) : text;
}

static const char *on_one_line(const char *text) {
    return strpbrk(text, "\r\n") ? text_join(text_split(text, "\r\n"), " ") : text;
}

Spelling instance_spell(const Spec *spec, uint32_t row_number) {
    Row row = row_at(spec, row_number);
    Map aliases = {0};
    Spelling spelling = {0};
    spelling.text = expand(spec, &spec->instance, &row, &aliases);
    if (spec->kind != KIND_TEXT)
        spelling.text = spelling.name = on_one_line(spelling.text);
    spelling.signature = expand(spec, &spec->signature, &row, &aliases);
    spelling.declare = expand(spec, &spec->declare, &row, &aliases);
    spelling.address = expand(spec, &spec->entry, &row, &aliases);
    spelling.aliases = aliases.keys;
    if (spec->kind == KIND_TEXT)
        spelling.name = on_one_line(spelling.address ? spelling.address + (*spelling.address == '&')
                                                     : row_name(spec, row_number));
    else if (spelling.signature)
        spelling.address =
            arena_format("static_cast<__typeof__(%s) *>(&%s)", spelling.signature, spelling.text);
    else if (spec->kind != KIND_CLASS)
        spelling.address = arena_format("&%s", spelling.text);
    return spelling;
}

const char *instance_declarator(const Spec *spec, const Spelling *spelling,
                                const char *attributes) {
    /* A leading :: would continue the type before it. */
    const char *name = spelling->text + (text_starts_with(spelling->text, "::") ? 2 : 0);
    if (spec->kind == KIND_CLASS)
        return arena_format("struct %s%s", attributes, name);
    if (spelling->signature)
        return arena_format("%s__typeof__(%s) %s", attributes, spelling->signature, name);
    return arena_format("%sdecltype(%s) %s", attributes, name, name);
}

const char *instance_header(const Pattern *pattern, const char *expanded) {
    size_t length = strlen(expanded);
    bool marked = length > 2 && ((expanded[0] == '<' && expanded[length - 1] == '>') ||
                                 (expanded[0] == '"' && expanded[length - 1] == '"'));
    const char *path = marked ? arena_copy(expanded + 1, length - 2) : expanded;
    if (strpbrk(path, "\"<>\r\n"))
        diag_fatal(pattern->at, "'%s' is not the name of a header", expanded);
    return marked ? expanded : arena_format("\"%s\"", path);
}

const char *instance_integer(int64_t value) {
    return value == INT64_MIN ? "(-9223372036854775807 - 1)" : arena_format("%" PRId64, value);
}
