#include "link/rewrite.h"

#include "base/hash.h"
#include "base/text.h"
#include "formats/deferred_unit.h"
#include "link/toolkit_check.h"
#include "runtime/link/calls.h"

#define NAME_OF(name, parameters, arguments, kernel) " " #name
#define KERNEL_CALLS INSTGEN_KERNEL_CALLS(NAME_OF) INSTGEN_LAUNCH_CALLS

#define REGISTER_UNIT INSTGEN_DEFER_PREFIX "register_unit"
/* The undocumented calls that keep their meaning in a deferred unit, or that it never reaches. */
#define HARMLESS_CALLS                                                                             \
    " __cudaPushCallConfiguration __cudaPopCallConfiguration __cudaInitModule "                    \
    "__cudaUnregisterFatBinary "

static bool is_undefined(const HostSymbol *symbol) {
    return symbol->entry.st_shndx == SHN_UNDEF && *symbol->name;
}

/* The function of runtime/link/redirect.h that stands for a call of registration, or NULL. */
static const char *own_registration(const char *name) {
    if (text_starts_with(name, "__cudaRegisterLinkedBinary"))
        return REGISTER_UNIT;
    if (text_equal(name, "__cudaRegisterFunction"))
        return INSTGEN_DEFER_PREFIX "register_kernel";
    return text_equal(name, "__cudaRegisterVar") ? INSTGEN_DEFER_PREFIX "register_variable" : NULL;
}

static void set_linkage(HostSymbol *symbol, int binding) {
    symbol->entry.st_info =
        (unsigned char)ELF64_ST_INFO(binding, ELF64_ST_TYPE(symbol->entry.st_info));
    symbol->entry.st_other = (unsigned char)((symbol->entry.st_other & ~3) | STV_HIDDEN);
}

/* Hidden, so that a shared library without the runtime fails to link, and not to load. */
static void redirect(HostObject *object, HostSymbol *symbol, const char *name) {
    host_object_rename_symbol(object, symbol, name);
    set_linkage(symbol, STB_GLOBAL);
}

bool rewrite_calls(HostObject *object) {
    HostSymbol *symbols = object->symbols.items;
    for (size_t i = 0; i < object->symbols.count; i++)
        if (!is_undefined(&symbols[i]) && text_equal(symbols[i].name, REGISTER_UNIT))
            return false; /* it is the runtime, whose calls must reach CUDA's */
    bool any = false;
    for (size_t i = 0; i < object->symbols.count; i++) {
        if (is_undefined(&symbols[i]) && text_is_among(symbols[i].name, KERNEL_CALLS)) {
            redirect(object, &symbols[i], arena_format(INSTGEN_DEFER_PREFIX "%s", symbols[i].name));
            any = true;
        }
    }
    return any;
}

bool rewrite_is_hidden_by_lto(Region file) {
    const HostObject *object = host_object_read(file);
    if (object ? !host_object_section(object, ".gnu.lto_")
               : !region_starts_with(file, "BC\xc0\xde"))
        return false;
    Strings calls = text_split(KERNEL_CALLS, " ");
    for (size_t i = 0; i < calls.count; i++)
        if (memmem(file.bytes, file.size, calls.items[i], strlen(calls.items[i])))
            return true;
    return false;
}

const char *rewrite_obstacle(const HostObject *object, const NvccSteps *steps) {
    if (!object || !host_object_section(object, IR_SECTION) ||
        host_object_section(object, ".gnu.lto_"))
        return "its object is not plain 64-bit ELF, as under the host compiler's -flto";
    Strings others = {0};
    const char *by_symbol = NULL;
    bool has_variables = false;
    for (size_t i = 0; i < object->symbols.count; i++) {
        const char *name = object->symbols.items[i].name;
        if (!is_undefined(&object->symbols.items[i]) || text_is_among(name, KERNEL_CALLS))
            continue;
        has_variables |= text_equal(name, "__cudaRegisterVar");
        if (text_starts_with(name, "__cuda") && !own_registration(name) &&
            !text_is_among(name, HARMLESS_CALLS))
            return arena_format("it calls %s, which this instgen cannot stand in for", name);
        if (text_starts_with(name, "cuda"))
            *LIST_ADD(others) = name;
        if (text_starts_with(name, "cuda") && strstr(name, "Symbol"))
            by_symbol = name;
    }
    if (has_variables && by_symbol)
        return arena_format("it has device variables, and may reach one with %s", by_symbol);
    const char *unknown = toolkit_check_takes_kernel(steps, others);
    return unknown
               ? arena_format("it passes a kernel to %s, which this instgen does not know", unknown)
               : NULL;
}

/* Whether the symbol stands for a device variable. A listing also names what the host defines for
 * itself, such as virtual tables; those are weak, and no registration spells their names. */
static bool is_device_variable(const HostObject *object, const DeviceCode *code,
                               const HostSymbol *symbol) {
    if (map_find(&code->variables, symbol->name) == NOT_FOUND)
        return false;
    bool found = ELF64_ST_BIND(symbol->entry.st_info) == STB_GLOBAL;
    for (size_t i = 0; !found && i < object->sections.count; i++) {
        const HostSection *section = &object->sections.items[i];
        found = text_starts_with(section->name, ".rodata") && section->content.size &&
                memmem(section->content.bytes, section->content.size, symbol->name,
                       strlen(symbol->name) + 1);
    }
    return found;
}

void rewrite_as_deferred(HostObject *object, const DeviceCode *code, Buffer record,
                         const char *path) {
    const char *unique = arena_format("%s%s", hash_hex(record.text, record.length), path);
    unique = hash_hex(unique, strlen(unique));
    for (size_t i = 0; i < object->symbols.count; i++) {
        HostSymbol *symbol = &object->symbols.items[i];
        const char *own = is_undefined(symbol) ? own_registration(symbol->name) : NULL;
        if (own)
            redirect(object, symbol, own);
        if (is_undefined(symbol) || ELF64_ST_BIND(symbol->entry.st_info) == STB_LOCAL)
            continue;
        /* Only -rdc makes these global. They must not meet another unit's, or a host variable. */
        if (text_starts_with(symbol->name, "__fatbinwrap") ||
            is_device_variable(object, code, symbol)) {
            host_object_rename_symbol(object, symbol, arena_format("%s.%s", symbol->name, unique));
            set_linkage(symbol, ELF64_ST_BIND(symbol->entry.st_info));
        }
    }
    /* Under these names, a device link of other units passes this one by. */
    HostSection *ir = host_object_section(object, IR_SECTION);
    host_object_set_content(object, ir, record);
    host_object_rename_section(object, ir, DEFERRED_SECTION);
    Buffer no_names = {0};
    buffer_add_char(&no_names, '\0');
    for (size_t i = 0; i < object->sections.count; i++) {
        HostSection *section = &object->sections.items[i];
        if (text_starts_with(section->name, ".nvHR")) /* for that link, the kernels' names again */
            host_object_set_content(object, section, no_names);
        if (text_equal(section->name, ".nvFatBinSegment"))
            host_object_rename_section(object, section, ".data.instgen_deferred");
    }
    rewrite_calls(object);
}
