#include "binary/dynamic.h"

#include "base/diag.h"

#include <dlfcn.h>
#include <string.h>

DynamicFunction dynamic_function(const DynamicLibrary *library, const char *name,
                                 DynamicSlot *slot) {
    DynamicFunction function = *slot;
    if (function)
        return function;
    void *handle = dlopen(library->file, RTLD_LAZY | RTLD_LOCAL);
    void *symbol = handle ? dlsym(handle, name) : NULL;
    if (!symbol)
        diag_fatal(NOWHERE, "instgen needs %s (Debian: %s) to %s: %s", library->file,
                   library->package, library->purpose, dlerror());
    memcpy((void *)&function, (const void *)&symbol, sizeof function);
    *slot = function;
    return function;
}
