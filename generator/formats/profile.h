/* A profile: one JSON object a line, each with a spec's name, a row's labels and a count of calls.
 * runtime/table/record.h appends such lines; lines for the same row add up. */
#ifndef INSTGEN_FORMATS_PROFILE_H
#define INSTGEN_FORMATS_PROFILE_H

#include "base/buffer.h"
#include "base/diag.h"
#include "base/map.h"

/* The calls for one row. */
typedef struct {
    const char *spec;
    Strings axes;   /* in the order of the first line that named the row */
    Strings labels; /* per axis; NULL where the program passed no value of that axis */
    uint64_t calls;
} ProfileRow;

/* Empty when zeroed. */
typedef struct {
    LIST(ProfileRow) rows; /* each once */
    Map keys;              /* of the rows */
} Profile;

/* Adds the lines of a text. One that was cut short is skipped with a warning; any other fault is
 * fatal. */
void profile_parse(Profile *profile, const Source *source);
/* The sum of some files. */
Profile profile_read(Strings paths);
/* A text that is equal for equal rows, whatever the order of their axes. */
const char *profile_key(const ProfileRow *row);
/* For each key of one spec's rows, whether the profile has it, on the axes that both name. */
const bool *profile_match(const Profile *profile, const char *spec, const char *const *keys,
                          size_t count);
/* "IdxT=int64_t, PqBits=8". */
const char *profile_row_name(const ProfileRow *row);
/* The rows by spec, and then by falling calls. */
const ProfileRow **profile_ordered(const Profile *profile);
/* Appends a line for each row. */
void profile_write(const Profile *profile, Buffer *out);

#endif
