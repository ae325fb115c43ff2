#include "link/to_ir.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/os.h"
#include "base/text.h"
#include "binary/fatbin.h"
#include "formats/deferred_unit.h"
#include "link/rewrite.h"
#include "link/toolkit_check.h"
#include "runtime/link/fatbin.h"

#define LARGEST_LISTING ((size_t)2 << 30)

/* What nvcc kept of a compile. */
typedef struct {
    DeviceCode code;
    size_t listing_count;
    const char *module; /* nvcc's ID of the unit */
    const char *fault;  /* that a listing shows */
} Kept;

Strings to_ir_flags(Strings ir_names, bool static_stubs) {
    /* With the legacy launch, <<<>>> passes the stub to cudaLaunchKernel each time. Otherwise a
     * stub would keep its first answer, even a failure, and a profile could not count its launches.
     */
    Strings words = text_split("-rdc=true -U__CUDACC_RDC__ -Xcompiler=-D__NV_LEGACY_LAUNCH", " ");
    if (static_stubs)
        text_append(&words,
                    text_split("-Xcudafe --static-host-stub -Xcicc --static-host-stub", " "));
    for (size_t i = 0; i < ir_names.count; i++)
        *LIST_ADD(words) = arena_format("-gencode=arch=compute_%s,code=lto_%s", ir_names.items[i],
                                        ir_names.items[i]);
    return words;
}

const char *to_ir_obstacle(Flags flags, const NvccSteps *steps) {
    if (!steps->only_compiles || steps->source_count != 1)
        return "the command does not compile one file to an object, with -c";
    if (steps->is_relocatable)
        return "its device code is relocatable (-rdc), so other units may share its functions and "
               "variables";
    for (const Flag *flag = flags.items; flag < flags.items + flags.count; flag++)
        if (flag->kind->traits & FLAG_FORBIDS_DEFERRING)
            return arena_format("%s needs an ordinary build", flag->kind->name);
    if (!steps->images.count)
        return "nvcc names no machine code or PTX for it";
    return toolkit_check_entry_points(steps);
}

static Strings ir_command(Strings program, Flags flags, const NvccSteps *steps,
                          const char *folder) {
    Strings words = {0};
    text_append(&words, program);
    text_append(&words, to_ir_flags(steps->ir_names.keys, steps->static_stubs));
    /* Without a seed, the names of static kernels hold a process ID, and no two builds share a
     * cache. */
    if (steps->major >= 13 && !flags_value(flags, "-frandom-seed"))
        *LIST_ADD(words) =
            arena_format("-frandom-seed=x%s", hash_hex(steps->object, strlen(steps->object)));
    flags = flags_without(flags, FLAG_SETS_ARCHITECTURE | FLAG_NEEDS_DEVICE_LINK | FLAG_SETS_PHASE);
    for (const Flag *flag = flags.items; flag < flags.items + flags.count; flag++)
        if (!text_is_among(flag->kind->name, " -static-global-template-stub -keep-dir "))
            text_append(&words, flag->words);
    const char *last[] = {"-c", "--keep", "--keep-dir", folder};
    text_append(&words, (Strings){last, COUNT_OF(last), 0});
    return words;
}

static Kept read_kept(const char *folder) {
    Kept kept = {0};
    Strings names = file_list(folder);
    for (size_t i = 0; i < names.count && !kept.fault; i++) {
        bool is_listing = text_ends_with(names.items[i], ".cudafe1.gpu");
        Buffer text = {0};
        if ((!is_listing && !text_ends_with(names.items[i], ".module_id")) ||
            file_read(file_join(folder, names.items[i]), LARGEST_LISTING, &text))
            continue;
        if (is_listing)
            kept.fault = listing_read(&kept.code, buffer_text(&text));
        else
            kept.module = text_trim(buffer_text(&text));
        kept.listing_count += is_listing;
    }
    return kept;
}

const unsigned char *to_ir_fatbin(FatbinEntries entries, const char *ir_name) {
    for (const FatbinEntry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        if (entry->kind != FATBIN_LTO ||
            !text_equal(ir_name, arena_format("%u%.1s", entry->architecture, &entry->suffix)))
            continue;
        instgen_binary fatbin = {0};
        if (!instgen_add_entries(&fatbin, entry->stored.bytes, entry->stored.size))
            diag_out_of_memory();
        const char *copy = arena_copy(fatbin.bytes, fatbin.size);
        free(fatbin.bytes);
        return (const unsigned char *)copy;
    }
    return NULL;
}

/* False if some architecture has no IR. */
static bool set_images(instgen_unit *unit, const NvccSteps *steps, FatbinEntries entries) {
    unit->image_count = (uint32_t)steps->images.count;
    unit->images = NEW(instgen_ir, unit->image_count);
    for (uint32_t i = 0; i < unit->image_count; i++) {
        const NvccImage *image = &steps->images.items[i];
        bool is_shared = i && text_equal(image->ir_name, image[-1].ir_name);
        const unsigned char *fatbin =
            is_shared ? unit->images[i - 1].fatbin : to_ir_fatbin(entries, image->ir_name);
        if (!fatbin)
            return false;
        unit->images[i] = (instgen_ir){{.real = image->real},
                                       image->ir_name,
                                       image->code_name,
                                       hash_hex(fatbin, instgen_fatbin_size(fatbin)),
                                       fatbin};
    }
    return true;
}

static const char *write_deferred(Flags flags, const NvccSteps *steps, const Kept *kept) {
    HostObject *object = host_object_read(region_map(steps->object));
    const char *obstacle = rewrite_obstacle(object, steps);
    if (obstacle)
        return obstacle;
    Strings symbols = kept->code.kernels.keys;
    instgen_unit unit = {.source = file_name(steps->source),
                         .major = steps->major,
                         .minor = steps->minor,
                         .options = text_join(flags_for(READER_NVJITLINK, flags), "\n"),
                         .kernel_count = (uint32_t)symbols.count,
                         .kernels = NEW(instgen_deferred, symbols.count)};
    if (!set_images(&unit, steps, fatbin_entries(host_object_section(object, IR_SECTION)->content)))
        return "nvcc left no LTO-IR for one of its architectures";
    for (size_t i = 0; i < symbols.count; i++) {
        unit.kernels[i].symbol = symbols.items[i];
        unit.kernels[i].name = listing_stable_name(symbols.items[i], kept->module);
    }
    for (uint32_t i = 0; !symbols.count && i < unit.image_count; i++)
        unit.images[i].fatbin = NULL; /* nothing will be linked */
    rewrite_as_deferred(object, &kept->code, deferred_unit_write(&unit), steps->object);
    file_write_all(&(File){steps->object, host_object_write(object)}, 1);
    return NULL;
}

const char *to_ir_compile(Strings program, Flags flags, const NvccSteps *steps) {
    /* Beside the object, so that the next build clears what an interrupted one left. fatbinary
     * takes no comma in a path. */
    const char *folder = strchr(steps->object, ',') ? os_make_scratch() : NULL;
    folder = folder ? folder : arena_format("%s.defer", steps->object);
    file_remove_folder(folder);
    int error = file_make_folder(folder);
    if (error)
        diag_fatal(NOWHERE, "cannot create %s: %s", folder, strerror(error));
    Buffer output = {0};
    OsExit ended = os_spawn(
        &(OsCommand){.words = ir_command(program, flags, steps, folder),
                     .variables = text_split("NVCC_PREPEND_FLAGS= NVCC_APPEND_FLAGS=", " "),
                     .errors = &output});
    Kept kept = ended.status ? (Kept){0} : read_kept(folder);
    file_remove_folder(folder);
    const char *fault = kept.fault;
    if (ended.status)
        fault = arena_format("nvcc cannot compile it to LTO-IR: %.*s",
                             (int)strcspn(buffer_text(&output), "\n"), buffer_text(&output));
    else if (!fault && (kept.listing_count != steps->ir_names.keys.count || !kept.module))
        fault = "nvcc kept no listing of its device code; instgen can defer through ccache, but "
                "through no other cache";
    fault = fault ? fault : write_deferred(flags, steps, &kept);
    if (fault)
        os_remove(steps->object); /* if the whole compile is interrupted, no build may take it */
    else
        fputs(buffer_text(&output), stderr);
    return fault;
}
