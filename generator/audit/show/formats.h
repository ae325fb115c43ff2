/* The report's layouts. In each, a name is only ever text. */
#ifndef INSTGEN_AUDIT_SHOW_FORMATS_H
#define INSTGEN_AUDIT_SHOW_FORMATS_H

#include "audit/show/tables.h"

/* Aligned columns for a terminal. */
void show_terminal(Buffer *out, const json_t *report, Extent extent);
/* GitHub's Markdown. */
void show_markdown(Buffer *out, const json_t *report, Extent extent);
/* Every row of every table, under one header. */
void show_csv(Buffer *out, const json_t *report, Extent extent);
/* One page that needs no other file. */
void show_html(Buffer *out, const json_t *report, Extent extent);

#endif
