/* libiberty's demangler, with limits, and with what Clang adds to symbols from version 18 on. */
#ifndef INSTGEN_AUDIT_READ_DEMANGLING_H
#define INSTGEN_AUDIT_READ_DEMANGLING_H

/* The name of a symbol, or NULL if it cannot be read. A long one needs a deep stack. */
char *demangling_name(const char *symbol);
/* The name and the parameters, or NULL if the symbol cannot be read on an ordinary stack. */
char *demangling_signature(const char *symbol);

#endif
