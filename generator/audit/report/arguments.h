/* A template's cost by the position of its arguments. */
#ifndef INSTGEN_AUDIT_REPORT_ARGUMENTS_H
#define INSTGEN_AUDIT_REPORT_ARGUMENTS_H

#include "audit/report/document.h"
#include "audit/report/parameters.h"

/* The breakdown by "argument 1", "argument 2"... An argument that is always one class template with
 * several arguments, as traits are, is opened into "argument 1.1", "argument 1.2"... Each has a
 * "parameter" if the headers name it. */
json_t *arguments_breakdown(const Inventory *inventory, const Family *family,
                            const Parameters *parameters);

#endif
