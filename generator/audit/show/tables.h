/* The report as tables, which each format then lays out in its own way. */
#ifndef INSTGEN_AUDIT_SHOW_TABLES_H
#define INSTGEN_AUDIT_SHOW_TABLES_H

#include "audit/report/document.h"

typedef enum {
    CELL_TEXT,
    CELL_COUNT,
    CELL_BYTES,
    CELL_SHARE,
    CELL_FACTOR,
    CELL_TIME,
    CELL_COUNT_CHANGE,
    CELL_BYTES_CHANGE
} CellKind;

typedef struct {
    const char *key; /* in each row; NULL ends a list */
    const char *heading;
    CellKind kind;
    bool is_optional; /* left out where no row has more than 0 */
} Column;

typedef struct {
    const char *key;   /* what CSV calls this kind of table */
    const char *group; /* the template, spec or log that it is about, or "" */
    const char *title;
    const Column *columns;
    json_t *rows;
    size_t more; /* rows that were left out */
} Table;

typedef LIST(Table) Tables;

/* How much to show. */
typedef struct {
    size_t rows;        /* of each ranking */
    size_t templates;   /* whose arguments are listed */
    const char *filter; /* those templates' names contain this; or NULL */
    size_t unfolded;    /* a ranking's rows after these are marked as "folded" */
} Extent;

/* The tables that have rows. */
Tables tables_of(const json_t *report, Extent extent);
/* A number as people read it. */
const char *tables_number(double number, CellKind kind);
/* A cell as people read it, with a long name shortened. */
const char *tables_cell(const json_t *row, const Column *column);
/* Lines that belong under a row: a finding's message, rule, and first sources and items. */
Strings tables_details(const json_t *row);

#endif
