#include "diff/diff_report.h"

#include "base/text.h"
#include "report/report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LINES_SHOWN 20
#define MOST_COLUMNS 5

typedef struct {
    const char *cells[MOST_COLUMNS];
} Line;

typedef struct {
    const char *title;     /* or NULL */
    const char *alignment; /* 'l' or 'r' for each column */
    LIST(Line) lines;      /* the headings first */
    size_t hidden;         /* lines that were left out */
} Table;

typedef struct {
    bool markdown;
    size_t most; /* lines of a table */
} Style;

static Table table_new(const char *title, const char *alignment, Line headings) {
    Table table = {title, alignment, {0}, 0};
    *LIST_ADD(table.lines) = headings;
    return table;
}

/* Whether the table has room for another line. If not, that line is counted. */
static bool has_room(Table *table, Style style) {
    table->hidden += table->lines.count > style.most;
    return !table->hidden;
}

/* Users' text on one line, and in Markdown with no markup. */
static const char *plain(const char *text, Style style) {
    Buffer out = {0};
    for (const char *c = text; *c; c++) {
        bool in_word = *c == '_' && c > text && c[-1] != '_' && c[1] != '_' &&
                       text_is_word_char(c[-1]) && text_is_word_char(c[1]);
        if (style.markdown && strchr("\\`*_[]<>|&~$#@!", *c) && !in_word)
            buffer_add_char(&out, '\\');
        buffer_add_char(&out, (char)((unsigned char)*c < ' ' ? ' ' : *c));
    }
    return buffer_text(&out);
}

static void print_markdown(const Table *table, Style style) {
    if (table->title)
        printf("\n<details><summary>%s</summary>\n", table->title);
    for (size_t l = 0; l < table->lines.count; l++) {
        for (size_t c = 0; table->alignment[c]; c++)
            printf("%s| %s ", c ? "" : "\n", plain(table->lines.items[l].cells[c], style));
        putchar('|');
        for (size_t c = 0; !l && table->alignment[c]; c++)
            printf("%s%s|", c ? "" : "\n|", table->alignment[c] == 'r' ? "--:" : "---");
    }
    putchar('\n');
    if (table->hidden)
        printf("\nAnd %s more.\n", text_count(table->hidden));
    if (table->title)
        puts("\n</details>");
}

/* A column with no text under its heading is left out. */
static void print_text(const Table *table, Style style) {
    int widths[MOST_COLUMNS] = {0};
    for (size_t c = 0; table->alignment[c]; c++) {
        for (size_t l = table->lines.count; l-- > 0;) {
            int width = (int)strlen(table->lines.items[l].cells[c]);
            widths[c] = width > widths[c] && (l || widths[c]) ? width : widths[c];
        }
    }
    printf("\n%s%s", table->title ? table->title : "", table->title ? "\n" : "");
    for (size_t l = 0; l < table->lines.count; l++) {
        Buffer line = {0};
        for (size_t c = 0; table->alignment[c]; c++)
            if (widths[c])
                buffer_format(&line, "  %*s", table->alignment[c] == 'r' ? widths[c] : -widths[c],
                              plain(table->lines.items[l].cells[c], style));
        while (line.length && line.text[line.length - 1] == ' ')
            line.length--;
        printf("%.*s\n", (int)line.length, buffer_text(&line));
    }
    if (table->hidden)
        printf("  and %s more; --rows lists them\n", text_count(table->hidden));
}

static void print_table(const Table *table, Style style) {
    if (table->lines.count > 1)
        (style.markdown ? print_markdown : print_text)(table, style);
}

static const char *count_text(int64_t count) {
    return count < 0 ? "-" : text_count((uint64_t)count);
}

static Line count_line(CountChange count) {
    int64_t change = (count.after < 0 ? 0 : count.after) - (count.before < 0 ? 0 : count.before);
    const char *size = text_count((uint64_t)(change < 0 ? -change : change));
    return (Line){{count.name, count_text(count.before), count_text(count.after),
                   change ? arena_format("%c%s", change < 0 ? '-' : '+', size) : ""}};
}

static const char *signed_time(double seconds) {
    if (fabs(seconds) < 0.005)
        return "";
    return arena_format("%c%s", seconds < 0 ? '-' : '+', report_time(fabs(seconds)));
}

static Line time_line(const char *name, double before, double after) {
    return (Line){{name, report_time(before), report_time(after), signed_time(after - before)}};
}

static void print_totals(const Diff *diff, Style style) {
    Table table = table_new(NULL, "lrrr", (Line){{"", "before", "after", "change"}});
    Forecast before = diff->clean_before, after = diff->clean_after;
    for (size_t i = 0; i < diff->counts.count; i++)
        if (diff->counts.items[i].before > 0 || diff->counts.items[i].after > 0)
            *LIST_ADD(table.lines) = count_line(diff->counts.items[i]);
    *LIST_ADD(table.lines) = count_line((CountChange){"units", before.units, after.units});
    *LIST_ADD(table.lines) = time_line("clean build, CPU", before.cpu, after.cpu);
    *LIST_ADD(table.lines) = time_line("clean build, wall", before.wall, after.wall);
    *LIST_ADD(table.lines) = time_line("longest unit", before.longest, after.longest);
    print_table(&table, style);
}

static void print_spec_changes(const Diff *diff, Style style) {
    Table axes = table_new("Axes", "lll", (Line){{"axis", "added", "dropped"}});
    for (size_t i = 0; i < diff->axes.count; i++) {
        const AxisChange *axis = &diff->axes.items[i];
        const char *name =
            axis->change == CHANGE_CHANGED
                ? axis->name
                : arena_format("%s (%s)", axis->name, diff_change_name(axis->change));
        *LIST_ADD(axes.lines) = (Line){{name, text_list(axis->added), text_list(axis->dropped)}};
    }
    print_table(&axes, style);
    Table rules = table_new("Rows that each rule takes", "lrrr",
                            (Line){{"rule", "before", "after", "change"}});
    for (size_t i = 0; i < diff->rules.count; i++)
        *LIST_ADD(rules.lines) = count_line(diff->rules.items[i]);
    print_table(&rules, style);
}

static void print_rows(const Diff *diff, Change change, Style style) {
    RowChanges rows = diff->rows[change];
    Table table = table_new(NULL, "lrl", (Line){{"row", "CPU", "note"}});
    double seconds = 0;
    for (const RowChange *row = rows.items; row < rows.items + rows.count; row++) {
        seconds += row->seconds;
        if (has_room(&table, style))
            *LIST_ADD(table.lines) =
                (Line){{row->after ? diff_row_name(diff->after.manifest, row->after)
                                   : diff_row_name(diff->before.manifest, row->before),
                        signed_time(row->seconds), row->note}};
    }
    const char *cost = signed_time(seconds);
    table.title = arena_format("%s %s%s", text_plural(rows.count, "built row"),
                               diff_change_name(change), *cost ? arena_format(": %s", cost) : "");
    print_table(&table, style);
}

static void print_units(const Diff *diff, Style style) {
    Table table = table_new(arena_format("%s affected", text_plural(diff->units.count, "unit")),
                            "llrrr", (Line){{"unit", "change", "rows before", "after", "CPU"}});
    for (size_t i = 0; i < diff->units.count; i++) {
        const UnitChange *unit = &diff->units.items[i];
        if (has_room(&table, style))
            *LIST_ADD(table.lines) =
                (Line){{unit->file, diff_change_name(unit->change), text_count(unit->rows_before),
                        text_count(unit->rows_after),
                        unit->change == CHANGE_DROPPED ? "" : report_time(unit->seconds)}};
    }
    print_table(&table, style);
}

void diff_report(const Diff *diff, const Packing *packing, bool markdown, bool whole) {
    Style style = {markdown, whole ? SIZE_MAX : LINES_SHOWN};
    Buffer summary = {0};
    for (Change change = 0; change < CHANGES; change++) {
        size_t count = diff->rows[change].count;
        if (count)
            buffer_add_item(
                &summary, ", ",
                arena_format("%s %s",
                             summary.length ? text_count(count) : text_plural(count, "built row"),
                             diff_change_name(change)));
    }
    printf("%s%s: %s\n", markdown ? "### " : "", plain(diff->after.manifest->name, style),
           summary.length        ? summary.text
           : diff_is_empty(diff) ? "the same counts, built rows and units"
                                 : "the same built rows");
    if (diff_is_empty(diff))
        return;
    print_totals(diff, style);
    printf("\nA rebuild compiles %s and the table: %s of CPU, %s on %s.\nTimes are %s.\n",
           text_plural(diff->rebuild.units, "unit"), report_time(diff->rebuild.cpu),
           report_time(diff->rebuild.wall), text_plural(pack_limits(&packing->options).jobs, "job"),
           packing->costs_path ? "predicted from measured costs"
                               : "a guess; instgen calibrate measures the costs");
    print_spec_changes(diff, style);
    for (Change change = 0; change < CHANGES; change++)
        print_rows(diff, change, style);
    print_units(diff, style);
}
