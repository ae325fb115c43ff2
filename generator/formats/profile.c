#include "formats/profile.h"

#include "base/file.h"
#include "base/source.h"
#include "base/text.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define VERSION 1
#define LARGEST_FILE ((size_t)2 << 30)
#define MOST_LABELS 32
/* How the recorder starts a line. */
#define OPENING "{\"version\": 1, \"spec\""

const char *profile_key(const ProfileRow *row) {
    Strings pairs = {0};
    for (size_t a = 0; a < row->axes.count; a++) {
        Buffer pair = {0};
        buffer_add_json_string(&pair, row->axes.items[a]);
        buffer_add_char(&pair, '\t');
        if (row->labels.items[a])
            buffer_add_json_string(&pair, row->labels.items[a]);
        *LIST_ADD(pairs) = pair.text;
    }
    text_sort(pairs);
    return arena_format("%s\n%s", row->spec, text_join(pairs, "\n"));
}

/* The lines of a key whose axes another key has too. JSON escapes the tabs and line ends. */
static const char *shared_part(const char *key, const char *other) {
    Buffer part = {0};
    for (const char *line = key; (line = strchr(line, '\n')); line++)
        if (memmem(other, strlen(other), line, strcspn(line, "\t")))
            buffer_add_bytes(&part, line, strcspn(line + 1, "\n") + 1);
    return buffer_text(&part);
}

const bool *profile_match(const Profile *profile, const char *spec, const char *const *keys,
                          size_t count) {
    Map shapes = {0}, called = {0}; /* a shape is the first key, cut to some set of axes */
    for (size_t i = 0; count && i < profile->rows.count; i++) {
        const char *key = profile->keys.keys.items[i], *shape = shared_part(*keys, key);
        if (*shape && text_equal(profile->rows.items[i].spec, spec)) {
            map_add(&shapes, shape);
            map_add(&called, shared_part(key, shape));
        }
    }
    bool *matches = NEW(bool, count);
    for (size_t s = 0; s < shapes.keys.count; s++)
        for (size_t i = 0; i < count; i++)
            matches[i] |=
                map_find(&called, shared_part(keys[i], shapes.keys.items[s])) != NOT_FOUND;
    return matches;
}

static const char *copy(const char *text) {
    return text ? arena_copy(text, strlen(text)) : NULL;
}

/* Returns what is wrong with a line's object, or NULL. */
static const char *read_row(json_t *line, ProfileRow *row) {
    json_t *version = json_object_get(line, "version"), *calls = json_object_get(line, "calls");
    json_t *labels = json_object_get(line, "row");
    if (!json_is_integer(version))
        return "it has no \"version\"";
    if (json_integer_value(version) != VERSION)
        return arena_format("it has version %lld, and this instgen reads version %d",
                            (long long)json_integer_value(version), VERSION);
    row->spec = copy(json_string_value(json_object_get(line, "spec")));
    if (!row->spec || !text_is_identifier(row->spec))
        return "\"spec\" must be the name of a spec";
    if (!json_is_integer(calls) || json_integer_value(calls) < 1)
        return "\"calls\" must be a positive integer";
    row->calls = (uint64_t)json_integer_value(calls);
    if (!json_is_object(labels) || json_object_size(labels) > MOST_LABELS)
        return "\"row\" must be an object with a label for each axis";
    for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at)) {
        json_t *label = json_object_iter_value(at);
        if (!json_is_string(label) && !json_is_null(label))
            return arena_format("the label of %s must be a string", json_object_iter_key(at));
        *LIST_ADD(row->axes) = copy(json_object_iter_key(at));
        *LIST_ADD(row->labels) = copy(json_string_value(label));
    }
    return NULL;
}

static void add_row(Profile *profile, ProfileRow row) {
    size_t index = map_intern(&profile->keys, profile_key(&row));
    if (index == profile->rows.count) {
        *LIST_ADD(profile->rows) = row;
        return;
    }
    uint64_t *calls = &profile->rows.items[index].calls;
    *calls = *calls + row.calls > INT64_MAX ? INT64_MAX : *calls + row.calls;
}

/* Whether the text is the start of a line that the recorder wrote, and no more. */
static bool is_cut_short(const char *text, size_t length, const json_error_t *error) {
    size_t common = length < strlen(OPENING) ? length : strlen(OPENING);
    enum json_error_code code = json_error_code(error);
    return memcmp(text, OPENING, common) == 0 && code != json_error_end_of_input_expected &&
           (text[length - 1] != '}' || code == json_error_premature_end_of_input) &&
           (length < 2 || memcmp(text + length - 2, "}}", 2) != 0);
}

static void parse_line(Profile *profile, Position at, size_t length) {
    const char *text = at.source->text + at.offset;
    json_error_t error;
    json_t *line = json_loadb(text, length, JSON_REJECT_DUPLICATES, &error);
    if (!line && is_cut_short(text, length, &error)) {
        diag_warn(NOWHERE, "%s: the line at byte %zu was cut short, and is skipped",
                  at.source->name, at.offset);
        return;
    }
    ProfileRow row = {0};
    const char *fault = line ? read_row(line, &row) : error.text;
    json_decref(line);
    if (fault)
        diag_fatal(at, "this is no line of a profile: %s", fault);
    add_row(profile, row);
}

void profile_parse(Profile *profile, const Source *source) {
    const char *text = source->text, *end = text + source->length;
    for (const char *line = text; line < end;) {
        /* A crash of the machine can leave zeros where lines were. */
        if (strchr(" \t\r\n", *line)) {
            line++;
            continue;
        }
        /* After `cat`, an editor's mark may start any line. */
        if (text_starts_with(line, SOURCE_UTF8_MARK)) {
            line += strlen(SOURCE_UTF8_MARK);
            continue;
        }
        size_t length = strcspn(line, "\r\n");
        /* `cat` joins a line that was cut short to the first of the next file. */
        const char *next = memmem(line + 1, length - 1, OPENING, strlen(OPENING));
        length = next ? (size_t)(next - line) : length;
        parse_line(profile, (Position){source, (size_t)(line - text), false}, length);
        line += length;
    }
}

Profile profile_read(Strings paths) {
    Profile profile = {0};
    for (size_t i = 0; i < paths.count; i++) {
        Buffer content = {0};
        int error = file_read(paths.items[i], LARGEST_FILE, &content);
        if (error)
            diag_fatal(NOWHERE, "cannot read the profile %s: %s", paths.items[i], strerror(error));
        /* What the recorder wrote is not decoded, since a crash may tear a character. */
        Source raw = {paths.items[i], buffer_text(&content), content.length};
        profile_parse(&profile, source_is_utf8(raw.text, raw.length)
                                    ? &raw
                                    : source_decode(raw.name, raw.text, raw.length));
    }
    return profile;
}

const char *profile_row_name(const ProfileRow *row) {
    Buffer name = {0};
    for (size_t a = 0; a < row->axes.count; a++)
        buffer_add_item(&name, ", ",
                        arena_format("%s=%s", row->axes.items[a],
                                     row->labels.items[a] ? row->labels.items[a] : "?"));
    return buffer_text(&name);
}

static int compare_rows(const void *first, const void *second) {
    const ProfileRow *a = *(const ProfileRow *const *)first,
                     *b = *(const ProfileRow *const *)second;
    int order = strcmp(a->spec, b->spec);
    if (!order)
        order = (a->calls < b->calls) - (a->calls > b->calls);
    return order ? order : (a > b) - (a < b);
}

const ProfileRow **profile_ordered(const Profile *profile) {
    /* Ties go by key, so that the order of the lines does not matter. */
    size_t count = profile->rows.count;
    Strings keys = {0};
    for (size_t i = 0; i < count; i++)
        *LIST_ADD(keys) = profile->keys.keys.items[i];
    text_sort(keys);
    ProfileRow *rows = NEW(ProfileRow, count);
    const ProfileRow **ordered = NEW(const ProfileRow *, count);
    for (size_t i = 0; i < count; i++) {
        rows[i] = profile->rows.items[map_find(&profile->keys, keys.items[i])];
        ordered[i] = &rows[i];
    }
    qsort((void *)ordered, count, sizeof *ordered, compare_rows);
    return ordered;
}

void profile_write(const Profile *profile, Buffer *out) {
    const ProfileRow **ordered = profile_ordered(profile);
    for (size_t i = 0; i < profile->rows.count; i++) {
        const ProfileRow *row = ordered[i];
        buffer_format(out, OPENING ": \"%s\", \"calls\": %" PRIu64 ", \"row\": {", row->spec,
                      row->calls);
        for (size_t a = 0; a < row->axes.count; a++) {
            buffer_add(out, a ? ", " : "");
            buffer_add_json_string(out, row->axes.items[a]);
            buffer_add(out, row->labels.items[a] ? ": " : ": null");
            if (row->labels.items[a])
                buffer_add_json_string(out, row->labels.items[a]);
        }
        buffer_add(out, "}}\n");
    }
}
