/* Helps the commands build their JSON with Jansson. Values live in the arena, as base/json.c has
 * arranged by the time that a spec is read. */
#ifndef INSTGEN_REPORT_JSON_OUTPUT_H
#define INSTGEN_REPORT_JSON_OUTPUT_H

#include "base/arena.h"

#include <jansson.h>

/* A string, or NULL for NULL. Use it for all of the user's text. A path or a compiler's message
 * need not be UTF-8, which json_pack's "s" would refuse; this keeps its bytes as they are. */
json_t *json_output_text(const char *text);
/* A list of such strings. */
json_t *json_output_texts(Strings texts);
/* A number, rounded to this many decimals. */
json_t *json_output_real(double value, int decimals);
/* A value's text, on one line. */
const char *json_output_line(const json_t *value);
/* Prints a document, indented. */
void json_output_print(const json_t *document);

#endif
