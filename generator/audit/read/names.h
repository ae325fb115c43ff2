/* From a symbol to its template and arguments. */
#ifndef INSTGEN_AUDIT_READ_NAMES_H
#define INSTGEN_AUDIT_READ_NAMES_H

#include "binary/region.h"

/* With -rdc, nvcc writes __nv_static_N_, N characters that name the file, and _ before the symbol
 * of a static kernel. */
#define STATIC_PREFIX "__nv_static_"

typedef struct {
    const char *full;  /* "ns::outer<int>::run<4>": no return type and no parameters */
    const char *group; /* "ns::outer::run" */
    Strings arguments; /* "int", "4" */
    /* Equal for one entity wherever it is compiled, though nvcc marks local ones by file. */
    const char *key;
    const char *symbol; /* NULL unless it was demangled */
    bool is_local;      /* another file may use the name for something else */
} Name;

/* Demangles a symbol. One that is not mangled, or cannot be read, is its own full name. A very long
 * one needs a deep stack: see workers.h. */
Name name_of_symbol(const char *symbol);
/* Takes apart a name that is written in C++. */
Name name_of_text(const char *text);
/* The source that nvcc names in the symbols of what is local to it, with _ for any punctuation
 * before ".cu"; NULL if the table of strings has no such symbol. */
const char *name_of_source(Region strings);
/* Whether a template is part of the CUDA toolkit, and so not the user's to edit. */
bool name_is_toolkit(const char *group);
/* Whether two functions are known to take different parameters, as overloads do. */
bool name_parameters_differ(const Name *a, const Name *b);

#endif
