#include "binary/dynamic.h"

#include "base/diag.h"

OsFunction dynamic_function(const DynamicLibrary *library, const char *name, DynamicSlot *slot) {
    OsFunction function = *slot;
    if (function)
        return function;
    OsLibrary *opened = os_library_open(library->file);
    function = opened ? os_symbol(opened, name) : NULL;
    if (!function)
        diag_fatal(NOWHERE, "instgen needs %s (Debian: %s) to %s: %s", library->file,
                   library->package, library->purpose, os_library_error());
    *slot = function;
    return function;
}
