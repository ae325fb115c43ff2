#include "formats/ninja_log.h"

#include "base/file.h"
#include "base/map.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define HEADER "# ninja log v"
#define OLDEST_VERSION 5
#define NEWEST_VERSION 7
#define LARGEST_FILE ((size_t)1 << 30)
/* A smaller file time is not in nanoseconds since 1970. */
#define SMALLEST_DATE_NS INT64_C(100000000000000000)
/* How far two commands of one run may disagree on when that run began. */
#define RUN_SLACK_MS 1000

enum { START, END, MTIME, OUTPUT, HASH, FIELDS };

/* A line of the log. */
typedef struct {
    int64_t start, end, mtime;
    const char *output, *hash;
    size_t line;    /* its place among the records */
    int64_t origin; /* orders the runs, and is nearly equal within one */
    uint32_t run;
} Record;

typedef LIST(Record) Records;

static int read_version(const Source *source) {
    Position at = {.source = source};
    int64_t version = 0;
    const char *line = text_trim(arena_copy(source->text, strcspn(source->text, "\n")));
    if (!text_starts_with(line, HEADER) || !text_to_integer(line + strlen(HEADER), &version) ||
        version < 1 || version > INT32_MAX)
        diag_fatal(at, "this is not a Ninja log: it does not begin with '" HEADER "N'");
    if (version < OLDEST_VERSION || version > NEWEST_VERSION)
        diag_warn(at, "version %d of Ninja's log is unknown; reading it as version %d",
                  (int)version, NEWEST_VERSION);
    return (int)version;
}

static Record read_record(const char *line, Position at) {
    Strings fields = text_split(line, "\t");
    Record record = {0};
    if (fields.count != FIELDS || !text_to_integer(fields.items[START], &record.start) ||
        !text_to_integer(fields.items[END], &record.end) ||
        !text_to_integer(fields.items[MTIME], &record.mtime))
        diag_fatal(at, "expected a start, an end, a file time, an output and a hash, with tabs "
                       "between them");
    if (record.start < 0 || record.end < record.start || record.end > UINT32_MAX)
        diag_fatal(at, "the start and end of this command are not possible times");
    record.output = fields.items[OUTPUT];
    record.hash = fields.items[HASH];
    return record;
}

/* Keeps the last record of each output. Ninja appends a record as its command ends, so an end that
 * steps back, or an output that comes again, begins another run. */
static Records read_records(const Source *source) {
    Records records = {0};
    Map outputs = {0};
    int64_t last_end = 0, origin = 0;
    size_t count = 0;
    for (const char *line = source->text, *end; (end = strchr(line, '\n')); line = end + 1) {
        size_t length = (size_t)(end - line) - (end > line && end[-1] == '\r');
        if (!length || *line == '#')
            continue;
        Position at = {.source = source, .offset = (size_t)(line - source->text)};
        Record record = read_record(arena_copy(line, length), at);
        size_t index = map_intern(&outputs, record.output);
        if (record.end < last_end ||
            (index < records.count && records.items[index].origin == origin))
            origin += RUN_SLACK_MS + 1;
        last_end = record.end;
        record.origin = origin;
        record.line = count++;
        *(index < records.count ? &records.items[index] : LIST_ADD(records)) = record;
    }
    return records;
}

static int order(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int compare_origins(const void *a, const void *b) {
    return order(((const Record *)a)->origin, ((const Record *)b)->origin);
}

/* Numbers the runs by the records' origins, and returns how many there are. A command may go on
 * after it wrote its output, so an origin that comes from its end `may_be_early`, by as much as the
 * command took. No other run can have begun in that time. */
static uint32_t number_runs(Records records, bool may_be_early) {
    qsort(records.items, records.count, sizeof(Record), compare_origins);
    uint32_t run = 0;
    int64_t latest = records.items[0].origin; /* the last origin that still fits this run */
    for (Record *record = records.items; record < records.items + records.count; record++) {
        run += record->origin > latest;
        record->run = run;
        int64_t early = may_be_early ? record->end - record->start - RUN_SLACK_MS : 0;
        int64_t reach = record->origin + (early > RUN_SLACK_MS ? early : RUN_SLACK_MS);
        latest = reach > latest ? reach : latest;
    }
    return run + 1;
}

static uint32_t number_runs_by_date(Records records, bool dated_at_start) {
    for (Record *record = records.items; record < records.items + records.count; record++)
        record->origin = (record->mtime / 1000000) - (dated_at_start ? record->start : record->end);
    return number_runs(records, false);
}

/* Compaction shuffles the lines, so file times are the better guide where there are any. They date
 * a command's end up to Ninja 1.11, and its start after that. */
static uint32_t find_runs(Records records) {
    bool dated = true, varied = false;
    for (size_t i = 0; i < records.count; i++) {
        dated &= !records.items[i].mtime || records.items[i].mtime >= SMALLEST_DATE_NS;
        varied |= records.items[i].mtime != records.items[0].mtime;
    }
    if (!dated || !varied)
        return number_runs(records, false);
    uint32_t by_start = number_runs_by_date(records, true);
    if (by_start < number_runs_by_date(records, false))
        return number_runs_by_date(records, true);
    return number_runs(records, true);
}

/* Zero for two outputs of one command. */
static int compare_commands(const Record *a, const Record *b) {
    int result = order(a->start, b->start);
    result = result ? result : order(a->end, b->end);
    return result ? result : strcmp(a->hash, b->hash);
}

static int compare_records(const void *first, const void *second) {
    const Record *a = first, *b = second;
    int result = order(a->run, b->run);
    result = result ? result : compare_commands(a, b);
    return result ? result : order((int64_t)a->line, (int64_t)b->line);
}

const NinjaLog *ninja_log_parse(const Source *source) {
    NinjaLog *log = NEW(NinjaLog, 1);
    log->version = read_version(source);
    Records records = read_records(source);
    if (!records.count)
        return log;
    log->runs = find_runs(records);
    qsort(records.items, records.count, sizeof(Record), compare_records);
    for (const Record *record = records.items; record < records.items + records.count; record++) {
        if (record == records.items || record[-1].run != record->run ||
            compare_commands(record - 1, record))
            *LIST_ADD(log->commands) = (NinjaCommand){.start_ms = (uint64_t)record->start,
                                                      .end_ms = (uint64_t)record->end,
                                                      .run = record->run};
        NinjaCommand *command = &log->commands.items[log->commands.count - 1];
        *LIST_ADD(command->outputs) = record->output;
    }
    return log;
}

const NinjaLog *ninja_log_load(const char *folder) {
    const char *path = file_join(folder, ".ninja_log");
    Buffer text = {0};
    int error = file_read(path, LARGEST_FILE, &text);
    if (error == ENOENT || (!error && !text.length))
        return NULL;
    if (error)
        diag_fatal(NOWHERE, "cannot read %s: %s", path, strerror(error));
    Source *source = NEW(Source, 1);
    *source = (Source){path, buffer_text(&text), text.length};
    return ninja_log_parse(source);
}
