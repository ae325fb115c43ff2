/* Makes a binary's names and paths safe for JSON and terminals. */
#ifndef INSTGEN_AUDIT_READ_PRINTABLE_H
#define INSTGEN_AUDIT_READ_PRINTABLE_H

/* `text` as valid UTF-8 without control characters; other bytes become \xNN. */
const char *printable_text(const char *text);

#endif
