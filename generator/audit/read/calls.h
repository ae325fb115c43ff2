/* What the functions and variables of one host binary refer to. Relocations say some of it. The
 * rest is found in the machine code of x86-64 and AArch64, as addresses at which a symbol starts.
 */
#ifndef INSTGEN_AUDIT_READ_CALLS_H
#define INSTGEN_AUDIT_READ_CALLS_H

#include "binary/region.h"

typedef struct Calls Calls;
/* Numbers of symbols. */
typedef LIST(size_t) CallList;

/* Reads the symbols and the relocations. The file must stay mapped. */
Calls *calls_read(Region file);
/* How many symbols there are. */
size_t calls_count(const Calls *calls);
/* The name of one. */
const char *calls_symbol(const Calls *calls, size_t number);
/* The symbol that starts at a HostFunction's place, or NOT_FOUND. */
size_t calls_find(const Calls *calls, uint64_t place);
/* The symbols that one refers to. */
CallList calls_from(Calls *calls, size_t number);
/* The mangled names among the strings that a function refers to, in the order of its code. */
Strings calls_names_in(const Calls *calls, size_t number);

#endif
