#include "audit/read/launchers.h"

#include "base/text.h"

#include <string.h>

void launchers_add(Launchers *launchers, const Name *kernel) {
    if (!map_add(&launchers->keys, kernel->key))
        return;
    map_add(&launchers->groups, kernel->group);
    *LIST_ADD(launchers->names) = kernel;
}

bool launchers_include(const Launchers *launchers, const Name *function) {
    if (strstr(function->group, "__device_stub_") || text_starts_with(function->group, "__nv_") ||
        text_starts_with(function->group, "__cuda") ||
        text_equal(function->group, "cudaLaunchKernel"))
        return true;
    if (map_find(&launchers->groups, function->group) == NOT_FOUND)
        return false;
    /* A launcher has its kernel's symbol, but for the marks of a file. On the host a device lambda
     * has another type altogether. */
    if (text_starts_with(function->key, "_Z") &&
        map_find(&launchers->keys, function->key) != NOT_FOUND)
        return true;
    if (strstr(function->full, "__nv_dl_wrapper_t<") ||
        strstr(function->full, "__nv_hdl_wrapper_t<"))
        return true;
    for (size_t i = 0; i < launchers->names.count; i++)
        if (text_equal(launchers->names.items[i]->full, function->full) &&
            !name_parameters_differ(launchers->names.items[i], function))
            return true;
    return false;
}
