#include "cost/ptx.h"

#include "base/map.h"
#include "base/text.h"
#include "binary/kernel_names.h"

#include <stdlib.h>
#include <string.h>

#define CONSTANT "\n.const .align 1 .u8 "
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
    Strings constants = {0};
    for (const char *at = ptx; (at = strstr(at, CONSTANT)); at += strlen(CONSTANT))
        *LIST_ADD(constants) = name_at(at + strlen(CONSTANT));
    SlotList slots = kernel_names_read(constants, &names);
    double *weights = NEW(double, count);
    size_t found = 0;
    for (size_t i = 0; i < slots.count; i++) {
        if (!text_starts_with(slots.items[i].symbol, PTX_SAMPLE_SLOT))
            continue;
        size_t row = strtoul(slots.items[i].symbol + strlen(PTX_SAMPLE_SLOT), NULL, 10);
        size_t kernel = map_find(&names, slots.items[i].kernel);
        if (row < count && kernel < lines.count && weights[row] == 0) {
            weights[row] = (double)(lines.items[kernel] + OVERHEAD);
            found++;
        }
    }
    return found == count ? weights : NULL;
}
