/* The names of templates' parameters, from headers. They are read as text, so no flags are needed,
 * and a declaration that a macro makes is not seen. */
#ifndef INSTGEN_AUDIT_REPORT_PARAMETERS_H
#define INSTGEN_AUDIT_REPORT_PARAMETERS_H

#include "base/map.h"

typedef struct {
    Strings names;      /* "" for a parameter that has none, or on which declarations disagree */
    const char *header; /* as an #include would name it; NULL if there is no declaration */
    bool is_kernel, has_pack;
} Declaration;

typedef LIST(Declaration) Declarations;

/* Empty when zeroed. */
typedef struct {
    Map templates; /* by their names without namespaces */
    LIST(Declarations) declarations;
} Parameters;

/* Reads a file, or the headers and CUDA sources under a folder. */
void parameters_read(Parameters *parameters, const char *path);
/* What is known of the template with this name that takes so many arguments. */
Declaration parameters_find(const Parameters *parameters, const char *name, size_t count);
/* The name of one parameter, from 0; "" if it is not known. */
const char *parameters_name(Declaration declaration, size_t position);

#endif
