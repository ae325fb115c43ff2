#include "cost/ptx.h"

#include "base/map.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define VARIABLE " instgen_sample_"
#define ENTRY ".entry "
/* What a kernel costs before its first instruction, in lines. */
#define OVERHEAD 50

static const char *name_at(const char *text) {
    return arena_copy(text, strcspn(text, "(;, \t\n"));
}

/* The lines of the body that follows an entry's name; 0 if this is only a declaration. */
static size_t body_lines(const char *entry) {
    const char *c = entry + strcspn(entry, "{;");
    size_t lines = 0;
    for (size_t depth = *c == '{'; depth && *++c;) {
        depth = *c == '{' ? depth + 1 : *c == '}' ? depth - 1 : depth;
        lines += *c == '\n';
    }
    return lines;
}

double *ptx_weights(const char *ptx, size_t count) {
    Map names = {0};
    LIST(size_t) lines = {0};
    for (const char *at = ptx; (at = strstr(at, ENTRY)); at += strlen(ENTRY)) {
        size_t length = body_lines(at);
        if (length && map_add(&names, name_at(at + strlen(ENTRY))))
            *LIST_ADD(lines) = length;
    }
    double *weights = NEW(double, count);
    size_t found = 0;
    for (const char *at = ptx; (at = strstr(at, VARIABLE)); at += strlen(VARIABLE)) {
        char *end;
        size_t row = strtoul(at + strlen(VARIABLE), &end, 10);
        size_t kernel =
            text_starts_with(end, " = ") ? map_find(&names, name_at(end + 3)) : NOT_FOUND;
        if (row < count && kernel < lines.count && weights[row] == 0) {
            weights[row] = (double)(lines.items[kernel] + OVERHEAD);
            found++;
        }
    }
    return found == count ? weights : NULL;
}
